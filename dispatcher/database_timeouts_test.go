package dispatcher

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/periodic"
	"example.com/hookline/store/queue"
)

func TestAdaptiveTimeoutDoublesAfterTimeoutsAndResetsAfterFastCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var timeout adaptiveTimeout
		measureTimeout := func() time.Duration {
			startedAt := time.Now()
			ctx, finish := timeout.start(t.Context())
			defer finish()
			<-ctx.Done()
			return time.Since(startedAt)
		}
		for _, expectedSeconds := range []int{3, 6, 12, 24, 48, 60, 60} {
			require.Equal(t, time.Duration(expectedSeconds)*time.Second, measureTimeout())
		}
		_, finish := timeout.start(t.Context())
		finish()
		require.Equal(t, minOperationTimeout, measureTimeout())
	})
}

func TestUnresponsiveLeaseCreationBlocksNoCallerBeyondItsTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node := newFakeNode(t, newFakeLeaseTable())
		previous := node.acquireUntilCleanup(t)
		previous.retire()
		node.store.createLease = func(ctx context.Context) (queue.LeaseID, error) {
			<-ctx.Done()
			return 0, ctx.Err()
		}
		startedAt := time.Now()
		results := make(chan error)
		for range 5 {
			go func() {
				_, err := node.acquire(t.Context())
				results <- err
			}()
		}
		synctest.Wait()
		previous.retire() // takes the manager's mutex
		require.Zero(t, time.Since(startedAt))

		for range 5 {
			require.ErrorIs(t, <-results, context.DeadlineExceeded)
		}
		require.Equal(t, leaseCreationTimeout, time.Since(startedAt))
		node.store.createLease = node.createLease
		require.True(t, node.acquireUntilCleanup(t).isValid())
	})
}

func TestLeaseCreatedDuringCloseIsDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node := newFakeNode(t, newFakeLeaseTable())
		node.store.createLease = func(ctx context.Context) (queue.LeaseID, error) {
			node.close()
			return node.createLease(ctx)
		}
		_, err := node.acquire(t.Context())
		require.ErrorIs(t, err, context.Canceled)
		require.Empty(t, node.table.renewedAt)
	})
}

func TestRetiredLeaseIsDeletedAsSoonAsOutageEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node := newFakeNode(t, newFakeLeaseTable())
		lease, err := node.acquire(t.Context())
		require.NoError(t, err)
		node.isDisconnected.Store(true)
		lease.retire()
		lease.release()
		synctest.Sleep(5 * time.Second)

		node.isDisconnected.Store(false)
		synctest.Sleep(commitRetryInterval)
		require.False(t, node.table.hasLease(lease.id))
	})
}

func TestRecorderRetriesSlowCommitWithLongerTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const commitDuration = minOperationTimeout + time.Second
		f := newRecorderFixture(t)
		f.recordOutcomes = func(ctx context.Context, outcomes []*queue.Outcome) ([]*queue.Outcome, queue.HealthBySubscription, error) {
			periodic.Sleep(ctx, commitDuration)
			return outcomes, nil, ctx.Err()
		}
		go f.run(t.Context())
		startedAt := time.Now()
		finished := f.submitSuccess(t, &model.Event{})
		finished.request.unrecordedTasks.Wait()
		require.Equal(t, minOperationTimeout+commitRetryInterval+commitDuration, time.Since(startedAt))
		require.False(t, finished.lease.isRetired())
	})
}
