package dispatcher

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/store/queue"
)

// A fakeLeaseTable is an in-memory table of leases that several nodes can share.
type fakeLeaseTable struct {
	mu        sync.Mutex
	lastID    queue.LeaseID
	renewedAt map[queue.LeaseID]time.Time
}

func newFakeLeaseTable() *fakeLeaseTable {
	return &fakeLeaseTable{renewedAt: map[queue.LeaseID]time.Time{}}
}

// getRenewalTime returns the zero time if the lease has been deleted.
func (f *fakeLeaseTable) getRenewalTime(id queue.LeaseID) time.Time {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.renewedAt[id]
}

func (f *fakeLeaseTable) hasLease(id queue.LeaseID) bool { return !f.getRenewalTime(id).IsZero() }

// A fakeNode is a leaseManager and its connection to a fakeLeaseTable.
type fakeNode struct {
	*leaseManager
	table          *fakeLeaseTable
	isDisconnected atomic.Bool // makes every operation fail
}

// newFakeNode returns a node that is closed when the test ends.
func newFakeNode(t *testing.T, table *fakeLeaseTable) *fakeNode {
	n := &fakeNode{table: table}
	n.leaseManager = newLeaseManager(t.Context(), leaseStore{
		createLease: n.createLease, renewLease: n.renewLease, deleteLease: n.deleteLease, listExpiredLeases: n.listExpiredLeases,
	}, discardLogger)
	t.Cleanup(n.close)
	return n
}

// acquireUntilCleanup acquires a reference that is released when the test ends.
func (n *fakeNode) acquireUntilCleanup(t *testing.T) *lease {
	lease, err := n.acquire(t.Context())
	require.NoError(t, err)
	t.Cleanup(lease.release)
	return lease
}

func (n *fakeNode) startExpiryTask(t *testing.T) {
	go n.newExpiryTask().Repeat(t.Context(), discardLogger, nil)
}

// runStatement runs statement under the table's lock, unless the node is disconnected.
func (n *fakeNode) runStatement(statement func()) error {
	if n.isDisconnected.Load() {
		return io.EOF
	}
	n.table.mu.Lock()
	defer n.table.mu.Unlock()
	statement()
	return nil
}

func (n *fakeNode) createLease(context.Context) (id queue.LeaseID, err error) {
	err = n.runStatement(func() {
		n.table.lastID++
		id = n.table.lastID
		n.table.renewedAt[id] = time.Now()
	})
	return id, err
}

func (n *fakeNode) renewLease(_ context.Context, id queue.LeaseID) error {
	var exists bool
	err := n.runStatement(func() {
		_, exists = n.table.renewedAt[id]
		if exists {
			n.table.renewedAt[id] = time.Now()
		}
	})
	if err == nil && !exists {
		return queue.ErrLeaseLost
	}
	return err
}

func (n *fakeNode) deleteLease(_ context.Context, id queue.LeaseID) error {
	return n.runStatement(func() { delete(n.table.renewedAt, id) })
}

func (n *fakeNode) listExpiredLeases(_ context.Context, ttl time.Duration) (expired []queue.LeaseID, err error) {
	err = n.runStatement(func() {
		for id, renewedAt := range n.table.renewedAt {
			if time.Since(renewedAt) > ttl {
				expired = append(expired, id)
			}
		}
	})
	return expired, err
}

func TestLeaseIsRenewedAtEveryInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table := newFakeLeaseTable()
		node := newFakeNode(t, table)
		node.startExpiryTask(t)
		lease := node.acquireUntilCleanup(t)
		for range 20 {
			synctest.Sleep(leaseRenewalInterval)
			require.Equal(t, time.Now(), table.getRenewalTime(lease.id))
			require.True(t, lease.isValid())
		}
		require.Same(t, lease, node.acquireUntilCleanup(t))
	})
}

func TestLeaseExpiresWhenRenewalsFail(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node := newFakeNode(t, newFakeLeaseTable())
		lease := node.acquireUntilCleanup(t)
		node.isDisconnected.Store(true)
		synctest.Sleep(leaseValidity - time.Millisecond)
		require.True(t, lease.isValid())

		synctest.Sleep(time.Millisecond)
		require.False(t, lease.isValid())
		require.Error(t, lease.ctx.Err(), "attempts in flight must be cancelled")

		node.isDisconnected.Store(false)
		synctest.Sleep(leaseRenewalInterval)
		require.False(t, lease.isValid(), "a late renewal must not make the lease valid again")
		require.NotEqual(t, lease.id, node.acquireUntilCleanup(t).id)
	})
}

func TestDeletedLeaseIsInvalidAfterNextRenewal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node := newFakeNode(t, newFakeLeaseTable())
		lease := node.acquireUntilCleanup(t)
		require.NoError(t, node.deleteLease(t.Context(), lease.id))
		synctest.Sleep(leaseRenewalInterval)
		require.False(t, lease.isValid())
		require.True(t, lease.isRetired())
	})
}

func TestRetiredLeaseIsRenewedUntilLastReferenceIsReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table := newFakeLeaseTable()
		lease, err := newFakeNode(t, table).acquire(t.Context())
		require.NoError(t, err)
		lease.retire()
		synctest.Sleep(time.Minute)
		require.True(t, lease.isValid())

		lease.release()
		synctest.Wait()
		require.False(t, table.hasLease(lease.id))
	})
}

// Deleting the lease moves its deliveries to the backlogs and enqueues a drain job, which
// TestClaimsOfSuspendedNodeAreTakenOver checks on a real database.
func TestDeadNodeIsTakenOverWithin30Seconds(t *testing.T) {
	const step = 100 * time.Millisecond
	// phase is the offset between the surviving node's checks and the other node's renewals.
	for phase := time.Duration(0); phase < leaseRenewalInterval; phase += 5 * step {
		synctest.Test(t, func(t *testing.T) {
			table := newFakeLeaseTable()
			newFakeNode(t, table).startExpiryTask(t)
			synctest.Sleep(phase)
			deadNode := newFakeNode(t, table)
			lease := deadNode.acquireUntilCleanup(t)
			synctest.Sleep(leaseRenewalInterval) // the worst case: it fails directly after a renewal
			deadNode.isDisconnected.Store(true)
			failedAt := time.Now()

			synctest.Sleep(leaseTTL)
			require.False(t, lease.isValid(), "the node must stop sending before its claims are released")
			require.True(t, table.hasLease(lease.id))
			for table.hasLease(lease.id) {
				synctest.Sleep(step)
				require.Less(t, time.Since(failedAt), 30*time.Second, "phase %s", phase)
			}
		})
	}
}

func TestExpiredLeasesAreKeptDuringGracePeriodAfterOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table := newFakeLeaseTable()
		survivor, runningNode, deadNode := newFakeNode(t, table), newFakeNode(t, table), newFakeNode(t, table)
		runningLease, deadLease := runningNode.acquireUntilCleanup(t), deadNode.acquireUntilCleanup(t)
		survivor.startExpiryTask(t)
		for _, node := range []*fakeNode{survivor, runningNode, deadNode} {
			node.isDisconnected.Store(true)
		}
		synctest.Sleep(10 * leaseRenewalInterval) // both leases expire, and the survivor's last check fails now

		survivor.isDisconnected.Store(false)
		synctest.Sleep(leaseRenewalInterval) // the survivor lists both leases as expired
		runningNode.isDisconnected.Store(false)
		synctest.Sleep(outageGracePeriod - leaseRenewalInterval)
		require.True(t, table.hasLease(runningLease.id))
		require.True(t, table.hasLease(deadLease.id))

		synctest.Sleep(leaseRenewalInterval)
		require.True(t, table.hasLease(runningLease.id))
		require.False(t, table.hasLease(deadLease.id))
	})
}
