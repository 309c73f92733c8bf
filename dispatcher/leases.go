package dispatcher

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"example.com/hookline/internal/periodic"
	"example.com/hookline/store"
	"example.com/hookline/store/queue"
)

const (
	leaseRenewalInterval = 3 * time.Second
	// leaseValidity is how long after the start of its last successful renewal a node may send under a
	// lease. It is less than leaseTTL, so the node stops before another can claim its deliveries.
	leaseValidity = 12 * time.Second
	// leaseTTL is how long after its last renewal any node may delete a lease.
	leaseTTL = 15 * time.Second
	// outageGracePeriod is how long after a database error a node deletes no expired lease. An outage
	// expires every lease, so running nodes first get two chances to renew theirs.
	outageGracePeriod = 2*leaseRenewalInterval + time.Second
	// leaseCreationTimeout bounds acquire, including its wait for another caller's creation of a lease.
	leaseCreationTimeout = leaseRenewalInterval
)

// A leaseStore is the database operations of a leaseManager. Package queue documents them.
type leaseStore struct {
	createLease       func(context.Context) (queue.LeaseID, error)
	renewLease        func(context.Context, queue.LeaseID) error
	deleteLease       func(context.Context, queue.LeaseID) error
	listExpiredLeases func(ctx context.Context, ttl time.Duration) ([]queue.LeaseID, error)
}

func newLeaseStore(db *store.DB) leaseStore {
	leaseDB := db.ForWorkload(store.WorkloadLeases) // not for DeleteLease, which may be slow and would delay renewals
	return leaseStore{
		createLease: func(ctx context.Context) (queue.LeaseID, error) { return queue.CreateLease(ctx, leaseDB) },
		renewLease:  func(ctx context.Context, id queue.LeaseID) error { return queue.RenewLease(ctx, leaseDB, id) },
		deleteLease: func(ctx context.Context, id queue.LeaseID) error { return queue.DeleteLease(ctx, db, id) },
		listExpiredLeases: func(ctx context.Context, ttl time.Duration) ([]queue.LeaseID, error) {
			return queue.ListExpiredLeases(ctx, leaseDB, ttl)
		},
	}
}

// A leaseManager creates and renews this node's leases, and deletes the expired leases of any node.
//
// New claims are made under one current lease. After an error that leaves the set of claims unknown,
// the caller retires that lease, and the next acquire creates another. A retired lease is deleted
// once it has no references, which releases all its remaining claims.
type leaseManager struct {
	store       leaseStore
	log         *slog.Logger
	lifetimeCtx context.Context

	creationLock chan struct{} // contains a value while a lease is being created; unlike a mutex, it can be awaited with a timeout

	mu         sync.Mutex // never held during I/O
	current    *lease     // nil until acquire is called, and after the lease is retired
	isClosed   bool
	heartbeats sync.WaitGroup

	// Used only by releaseExpiredLeases.
	lastOutageAt    time.Time // when listing the expired leases last failed
	takeoverTimeout adaptiveTimeout
}

// A lease is this node's handle on a row of the table leases.
type lease struct {
	id         queue.LeaseID
	manager    *leaseManager
	ctx        context.Context // for work on its claims; cancelled when the lease is lost
	references sync.WaitGroup
	validUntil atomicTime
	retired    chan struct{} // closed by retire
}

func newLeaseManager(lifetimeCtx context.Context, store leaseStore, log *slog.Logger) *leaseManager {
	return &leaseManager{store: store, log: log, lifetimeCtx: lifetimeCtx, creationLock: make(chan struct{}, 1)}
}

// acquire returns a reference to the current lease, which it creates if necessary. The caller must release it.
func (m *leaseManager) acquire(ctx context.Context) (*lease, error) {
	if current, err := m.acquireCurrent(ctx); current != nil || err != nil {
		return current, err
	}
	ctx, cancel := context.WithTimeout(ctx, leaseCreationTimeout)
	defer cancel()
	select {
	case m.creationLock <- struct{}{}:
		defer func() { <-m.creationLock }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if current, err := m.acquireCurrent(ctx); current != nil || err != nil {
		return current, err
	}
	return m.createCurrent(ctx)
}

// acquireCurrent returns a reference to the current lease, or nil if there is none.
func (m *leaseManager) acquireCurrent(ctx context.Context) (*lease, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.isClosed {
		return nil, context.Canceled
	}
	if m.current != nil {
		m.current.addReferences(1)
	}
	return m.current, nil
}

// createCurrent creates the current lease and returns a reference to it. The caller must hold creationLock.
func (m *leaseManager) createCurrent(ctx context.Context) (*lease, error) {
	requestedAt := time.Now()
	id, err := m.store.createLease(ctx)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	if m.isClosed {
		m.mu.Unlock()
		_ = m.store.deleteLease(ctx, id) // it has no claims, so it is harmless until it expires
		return nil, context.Canceled
	}
	defer m.mu.Unlock()
	leaseCtx, cancelLease := context.WithCancel(m.lifetimeCtx)
	created := &lease{id: id, manager: m, ctx: leaseCtx, retired: make(chan struct{})}
	created.validUntil.Store(requestedAt.Add(leaseValidity))
	created.addReferences(1)
	m.current = created
	m.heartbeats.Go(func() { m.runHeartbeat(created, cancelLease) })
	return created, nil
}

// addReferences adds count references, each of which must be released. The lease must be current or referenced.
func (l *lease) addReferences(count int) { l.references.Add(count) }

// release removes one reference.
func (l *lease) release() { l.references.Done() }

// isValid reports whether attempts may start under the lease. It checks the clock as well as ctx,
// because a process that was suspended must not send before its heartbeat detects the expiry.
func (l *lease) isValid() bool { return l.ctx.Err() == nil && time.Until(l.validUntil.Load()) > 0 }

// retire prevents acquire from returning the lease again. It is idempotent.
func (l *lease) retire() {
	l.manager.mu.Lock()
	defer l.manager.mu.Unlock()
	if l.manager.current == l {
		l.manager.current = nil
		close(l.retired)
	}
}

func (l *lease) isRetired() bool {
	select {
	case <-l.retired:
		return true
	default:
		return false
	}
}

// runHeartbeat renews the lease until it is retired and has no references, and then deletes it.
// It calls cancelLease if the lease is lost or expires.
func (m *leaseManager) runHeartbeat(l *lease, cancelLease context.CancelFunc) {
	defer cancelLease()
	inUseCtx, markUnused := context.WithCancel(m.lifetimeCtx)
	go func() {
		<-l.retired
		l.references.Wait()
		markUnused()
	}()
	nextRenewalAt := time.Now().Add(leaseRenewalInterval)
	for periodic.Sleep(inUseCtx, time.Until(nextRenewalAt)) {
		requestedAt := time.Now()
		nextRenewalAt = requestedAt.Add(leaseRenewalInterval)
		ctx, cancel := context.WithDeadline(m.lifetimeCtx, nextRenewalAt)
		err := m.store.renewLease(ctx, l.id)
		cancel()
		if errors.Is(err, queue.ErrLeaseLost) || !l.isValid() {
			cancelLease()
			l.retire()
		} else if err == nil {
			l.validUntil.Store(requestedAt.Add(leaseValidity))
		}
	}
	if err := m.deleteRetiredLease(l.id); err != nil {
		m.log.Warn("could not delete a lease; its claims will be released when it expires", "error", err)
	}
}

// deleteRetiredLease deletes one of this node's leases. A lease is usually retired because of an outage,
// so it retries for leaseTTL, after which any node can delete the lease. It does not retry after close.
func (m *leaseManager) deleteRetiredLease(id queue.LeaseID) error {
	var timeout adaptiveTimeout
	for expiresAt := time.Now().Add(leaseTTL); ; {
		ctx, finish := timeout.start(m.lifetimeCtx)
		err := m.store.deleteLease(ctx, id)
		finish()
		m.mu.Lock()
		isClosed := m.isClosed
		m.mu.Unlock()
		if err == nil || isClosed || time.Now().After(expiresAt) || !periodic.Sleep(m.lifetimeCtx, commitRetryInterval) {
			return err
		}
	}
}

// close retires the current lease, makes acquire fail, and waits until every heartbeat has ended.
func (m *leaseManager) close() {
	m.mu.Lock()
	m.isClosed = true
	current := m.current
	m.mu.Unlock()
	if current != nil {
		current.retire()
	}
	m.heartbeats.Wait()
}

// newExpiryTask returns the periodic task that takes over the work of dead nodes.
func (m *leaseManager) newExpiryTask() periodic.Task {
	return periodic.Task{Name: "release expired leases", Interval: leaseRenewalInterval, Run: m.releaseExpiredLeases}
}

// releaseExpiredLeases deletes the leases that have not been renewed for leaseTTL, except during the outageGracePeriod.
func (m *leaseManager) releaseExpiredLeases(ctx context.Context) error {
	listCtx, cancel := context.WithTimeout(ctx, leaseRenewalInterval)
	defer cancel()
	expired, err := m.store.listExpiredLeases(listCtx, leaseTTL)
	if err != nil {
		m.lastOutageAt = time.Now()
		return err
	}
	if time.Since(m.lastOutageAt) < outageGracePeriod {
		return nil
	}
	for _, id := range expired {
		m.log.Warn("releasing the claims of a node whose lease has expired", "lease", id)
		deleteCtx, finish := m.takeoverTimeout.start(ctx)
		err := m.store.deleteLease(deleteCtx, id)
		finish()
		if err != nil {
			return err
		}
	}
	return nil
}
