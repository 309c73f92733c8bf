package service

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/hookline/internal/model"
)

// readQueueTimeout is how long an expensive read waits for a slot. It absorbs a burst, such as several page loads,
// and is less than the timeout of an API request.
const readQueueTimeout = 3 * time.Second

var (
	errTooManyReads = model.Errorf(model.CodeRateLimited, "",
		"too many lists, searches, statistics or redelivery counts are running for this customer or key; try again shortly")
	errReadsOverloaded = model.Errorf(model.CodeUnavailable, "",
		"this node is overloaded with lists, searches, statistics or redelivery counts; try again shortly")
)

// A readLimiter limits the concurrency of the reads whose cost grows with the stored data, for each caller and for
// the node. Each such read uses one connection at a time, so the general pool keeps some for other requests.
type readLimiter struct {
	queueTimeout        time.Duration
	maxQueriesPerCaller int64
	nodeReads           *semaphore.Weighted // queries and scans
	nodeScans           *semaphore.Weighted

	mu      sync.Mutex
	callers map[readCaller]*callerSlots // only those with a running or waiting read
}

// A readCaller is the unit that a readLimiter limits. A customer's keys and portal sessions are one caller. The
// operator's reads of that customer are another, so that the customer cannot block them.
type readCaller struct {
	customerID string // empty for a read of all customers
	isCustomer bool
	actorName  string // set only for a read of all customers
	isScan     bool
}

type callerSlots struct {
	*semaphore.Weighted
	referenceCount int // guarded by readLimiter.mu
}

// newReadLimiter returns the limiter for a general pool of poolSize connections.
func newReadLimiter(poolSize int64) *readLimiter {
	maxReads := max(1, poolSize*4/5)
	halfOfReads := max(1, maxReads/2)
	return &readLimiter{
		queueTimeout: readQueueTimeout, maxQueriesPerCaller: halfOfReads,
		nodeReads: semaphore.NewWeighted(maxReads), nodeScans: semaphore.NewWeighted(halfOfReads),
		callers: map[readCaller]*callerSlots{},
	}
}

// acquireQuerySlot waits until actor may run a list, search or statistics query on scope. The caller must call release.
func (l *readLimiter) acquireQuerySlot(ctx context.Context, actor model.Actor, scope model.Scope) (release func(), err error) {
	return l.acquireSlots(ctx, newReadCaller(actor, scope), l.maxQueriesPerCaller, l.nodeReads)
}

// acquireScanSlot is acquireQuerySlot for counting a redelivery's matches, which may read every payload in scope.
// Scans have lower limits of their own, so that pages load while they run.
func (l *readLimiter) acquireScanSlot(ctx context.Context, actor model.Actor, scope model.Scope) (release func(), err error) {
	caller := newReadCaller(actor, scope)
	caller.isScan = true
	return l.acquireSlots(ctx, caller, 1, l.nodeScans, l.nodeReads)
}

func newReadCaller(actor model.Actor, scope model.Scope) readCaller {
	if customerID := scope.CustomerID(); customerID != nil {
		return readCaller{customerID: *customerID, isCustomer: actor.Role == model.RoleCustomer}
	}
	return readCaller{actorName: actor.Name}
}

// acquireSlots acquires one of the caller's callerLimit slots, and then one of each of nodeLimits. In that order, a
// caller has at most callerLimit reads in the node's FIFO queues, however many it sends.
func (l *readLimiter) acquireSlots(
	ctx context.Context, caller readCaller, callerLimit int64, nodeLimits ...*semaphore.Weighted,
) (release func(), err error) {
	waitCtx, cancel := context.WithTimeout(ctx, l.queueTimeout)
	defer cancel()
	slots := l.referenceCaller(caller, callerLimit)
	var acquired []*semaphore.Weighted
	release = func() {
		for _, limit := range acquired {
			limit.Release(1)
		}
		l.dereferenceCaller(caller)
	}
	for _, limit := range append([]*semaphore.Weighted{slots.Weighted}, nodeLimits...) {
		if limit.Acquire(waitCtx, 1) != nil {
			release()
			if len(acquired) == 0 {
				return nil, errTooManyReads
			}
			return nil, errReadsOverloaded
		}
		acquired = append(acquired, limit)
	}
	return release, nil
}

func (l *readLimiter) referenceCaller(caller readCaller, callerLimit int64) *callerSlots {
	l.mu.Lock()
	defer l.mu.Unlock()
	slots := l.callers[caller]
	if slots == nil {
		slots = &callerSlots{Weighted: semaphore.NewWeighted(callerLimit)}
		l.callers[caller] = slots
	}
	slots.referenceCount++
	return slots
}

func (l *readLimiter) dereferenceCaller(caller readCaller) {
	l.mu.Lock()
	defer l.mu.Unlock()
	slots := l.callers[caller]
	if slots.referenceCount--; slots.referenceCount == 0 {
		delete(l.callers, caller)
	}
}
