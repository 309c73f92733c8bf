package dispatcher

import (
	"context"
	"io"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/store/queue"
)

// A drainerFixture is a backlogDrainer with a fake database, in which one subscription's backlog is
// due and has no deliveries.
type drainerFixture struct {
	*backlogDrainer
	state        *subscriptionState
	isReleased   atomic.Bool
	refreshCount atomic.Int32 // how often the subscription was read
}

func newDrainerFixture(t *testing.T) *drainerFixture {
	admission := newTestAdmission(nil)
	f := &drainerFixture{state: addSubscription(admission.subscriptions, "acme", latencySlow)}
	unclaimed := []model.SubscriptionID{f.state.id}
	f.backlogDrainer = &backlogDrainer{
		leases: newFakeNode(t, newFakeLeaseTable()).leaseManager, planner: newBacklogPlanner(admission.subscriptions, admission),
		admission: admission, signals: newBacklogSignals(), acceptCtx: t.Context(), lifetimeCtx: t.Context(),
		dispatch: func(_ context.Context, _ *lease, requests ...*dispatchRequest) error {
			f.refreshCount.Add(int32(len(requests[0].subscriptionsToRefresh)))
			return nil
		},
		store: backlogStore{
			claimBacklogs: func(context.Context, queue.LeaseID, int) ([]model.SubscriptionID, error) {
				claimed := unclaimed
				unclaimed = nil
				return claimed, nil
			},
			peekBacklogs:   func(context.Context, []queue.FetchLimit) ([]queue.DeliveryRef, error) { return nil, nil },
			updateBacklogs: func(context.Context, queue.LeaseID, []model.SubscriptionID) error { return nil },
			releaseBacklogs: func(context.Context, queue.LeaseID, []model.SubscriptionID) error {
				f.isReleased.Store(true)
				return nil
			},
		},
	}
	return f
}

// admitLimitedTask gives the subscription a cluster-wide limit and one admitted task, so that its backlog cannot be released.
func (f *drainerFixture) admitLimitedTask() []*task {
	f.state.subscription.MaxInFlight = 1
	return admitTasks(f.admission, &dispatchRequest{refs: newRefs(f.state.id, 1, 1), fromBacklog: true})
}

func TestDrainReleasesEmptyBacklogAndReturnsImmediately(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newDrainerFixture(t)
		startedAt := time.Now()
		require.NoError(t, f.drainDueBacklogs(t.Context()))
		require.Zero(t, time.Since(startedAt))
		require.True(t, f.isReleased.Load())
	})
}

func TestDrainRefreshesSubscriptionWithinCacheTTLAndWakesOnSignal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newDrainerFixture(t)
		tasks := f.admitLimitedTask()
		result := make(chan error, 1)
		go func() { result <- f.drainDueBacklogs(t.Context()) }()
		synctest.Wait()
		for range 5 {
			previousCount := f.refreshCount.Load()
			synctest.Sleep(subscriptionCacheTTL - time.Millisecond)
			require.Greater(t, f.refreshCount.Load(), previousCount)
		}
		require.False(t, f.isReleased.Load())

		f.admission.releaseTasks(tasks, nil)
		signalNonBlocking(f.signals.wakeDrain)
		synctest.Wait()
		require.True(t, f.isReleased.Load())
		require.NoError(t, <-result)
	})
}

func TestInterruptedDrainReleasesLimitedBacklogAfterItsLastTask(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newDrainerFixture(t)
		tasks := f.admitLimitedTask()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.NoError(t, f.drainDueBacklogs(ctx))
		synctest.Sleep(time.Minute)
		require.False(t, f.isReleased.Load(), "another node would exceed MaxInFlight")

		f.admission.releaseTasks(tasks, nil)
		synctest.Sleep(drainPollInterval)
		require.True(t, f.isReleased.Load())
	})
}

func TestDrainRetiresLeaseAfterDatabaseError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newDrainerFixture(t)
		f.store.claimBacklogs = func(context.Context, queue.LeaseID, int) ([]model.SubscriptionID, error) { return nil, io.EOF }
		lease, err := f.leases.acquire(t.Context())
		require.NoError(t, err)
		defer lease.release()
		require.ErrorIs(t, f.drainDueBacklogs(t.Context()), io.EOF)
		require.True(t, lease.isRetired())
	})
}

func TestSchedulerRunsWhenNextBacklogIsDueOrAfterSignal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const dueDelay = 700 * time.Millisecond
		f := newDrainerFixture(t)
		startedAt := time.Now()
		runOffsets := make(chan time.Duration)
		f.store.enqueueDrainJob = func(context.Context, time.Duration) (time.Duration, error) {
			runOffsets <- time.Since(startedAt)
			return dueDelay, nil
		}
		go f.newSchedulingTask().Repeat(t.Context(), discardLogger, nil)
		require.Zero(t, <-runOffsets)
		require.Equal(t, dueDelay, <-runOffsets)
		signalNonBlocking(f.signals.wakeScheduler)
		require.Equal(t, dueDelay+drainPollInterval, <-runOffsets)
	})
}
