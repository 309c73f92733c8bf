package dispatcher

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/destination"
	"example.com/hookline/internal/model"
	"example.com/hookline/store/queue"
)

// A simulatedNode is an admission controller and a runner, with a simulated drain and recorder. Every
// subscription has an unbounded backlog. It must be used in a synctest bubble.
type simulatedNode struct {
	*runner
	lease    *lease
	finished chan *task
	jitter   time.Duration // each latency is increased by up to this, so that requests end in different rounds

	mu                 sync.Mutex
	requestsByCustomer map[string]int // in flight
	peakRequestCount   int
	requestCount       int
	startsByCustomer   map[string]int
	latencies          map[model.SubscriptionID]time.Duration
}

// A simulatedDestination succeeds after its subscription's latency.
type simulatedDestination struct {
	node         *simulatedNode
	subscription *model.Subscription
}

func (d simulatedDestination) Send(ctx context.Context, batch []destination.Item, timeout time.Duration) {
	n, customer := d.node, d.subscription.Customer
	n.mu.Lock()
	latency := n.latencies[d.subscription.ID] + n.jitter*time.Duration(n.startsByCustomer[customer]%10)/10
	n.requestCount++
	n.requestsByCustomer[customer]++
	n.startsByCustomer[customer]++
	n.peakRequestCount = max(n.peakRequestCount, n.requestCount)
	n.mu.Unlock()
	newFakeDestination(latency, model.OutcomeSucceeded).Send(ctx, batch, timeout)
	n.mu.Lock()
	n.requestCount--
	n.requestsByCustomer[customer]--
	n.mu.Unlock()
}

func newSimulatedNode(t *testing.T, maxRequests int) *simulatedNode {
	n := &simulatedNode{
		lease: newFakeNode(t, newFakeLeaseTable()).acquireUntilCleanup(t), finished: make(chan *task, nodeSlots),
		requestsByCustomer: map[string]int{}, startsByCustomer: map[string]int{}, latencies: map[model.SubscriptionID]time.Duration{},
	}
	cache := newSubscriptionCache(func(subscription *model.Subscription) destination.Destination {
		return simulatedDestination{node: n, subscription: subscription}
	})
	n.runner = &runner{
		subscriptions: cache, admission: newAdmissionController(cache, maxRequests), finished: n.finished,
		idleWorkers: make(chan *subscriptionState), isCPUSaturated: func() bool { return false },
		acceptCtx: t.Context(), lifetimeCtx: t.Context(), log: discardLogger,
	}
	t.Cleanup(func() {
		synctest.Sleep(time.Minute)
		n.stopIdleWorkers()
		n.recordFinishedTasks()
		requireNoUsage(t, n.admission)
	})
	return n
}

func (n *simulatedNode) addSubscriptions(count int, customer, host string, latency time.Duration) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for range count {
		subscription := newActiveSubscription(customer)
		subscription.URL = "https://" + host + "/" + customer
		n.latencies[subscription.ID] = latency
		cacheSubscription(n.subscriptions, subscription)
	}
}

func (n *simulatedNode) recordFinishedTasks() {
	for len(n.finished) > 0 {
		n.admission.releaseTasks([]*task{<-n.finished}, nil)
	}
}

// runFor runs a round of the drain every 50 ms. It returns at the start of the last round's attempts.
func (n *simulatedNode) runFor(duration time.Duration) {
	const roundInterval = 50 * time.Millisecond
	planner := newBacklogPlanner(n.subscriptions, n.admission)
	for range duration / roundInterval {
		synctest.Sleep(roundInterval)
		n.recordFinishedTasks()
		var refs queue.DeliveryRefs
		for _, limit := range planner.planRound(n.subscriptions.states).fetchLimits {
			refs = append(refs, newRefs(limit.Subscription, limit.Deliveries, 1)...)
		}
		tasks, _, cachedVersions := n.admission.admitRequests([]*dispatchRequest{{refs: refs, fromBacklog: true}})
		n.subscriptions.applySnapshot(cachedVersions, queue.SubscriptionSnapshot{ReadAt: time.Now()})
		for _, t := range tasks {
			t.lease, t.Event = n.lease, &model.Event{Data: []byte(`1`)}
		}
		n.enqueueTasks(slices.Collect(maps.Values(tasks)))
		synctest.Wait()
	}
}

func TestRequestsOfAllHostsAreBoundedByMaxRequests(t *testing.T) {
	for _, latency := range []time.Duration{fastLatencyThreshold / 2, 500 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			const maxRequests, customerCount = 128, 200
			n := newSimulatedNode(t, maxRequests)
			for i := range customerCount {
				n.addSubscriptions(1, fmt.Sprint(i), fmt.Sprintf("host%d.test", i), latency)
			}
			n.runFor(10 * latency)
			require.LessOrEqual(t, n.peakRequestCount, maxRequests)
			require.GreaterOrEqual(t, n.peakRequestCount, maxRequests*3/4)
			require.Greater(t, len(n.startsByCustomer), maxRequests, "the permits must pass to the subscriptions that wait")
		})
	}
}

func TestHostIsSharedEquallyAmongCustomers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const maxRequests, hostCapacity, latency = 640, 400, 500 * time.Millisecond
		n := newSimulatedNode(t, maxRequests)
		n.jitter = latency
		n.addSubscriptions(20, "first", "shared.test", latency)
		n.runFor(2 * time.Second)
		require.InDelta(t, hostCapacity/4, n.peakRequestCount, hostCapacity/32)

		for i := range 4 {
			n.addSubscriptions(1+5*i, fmt.Sprint("later", i), "SHARED.test:8443", latency)
		}
		n.runFor(10 * time.Second)
		require.LessOrEqual(t, n.peakRequestCount, hostCapacity)
		for customer, requestCount := range n.requestsByCustomer {
			require.InEpsilon(t, n.requestCount/5, requestCount, 0.5, customer)
		}

		n.addSubscriptions(1, "first", "other.test", latency)
		n.runFor(2 * time.Second)
		require.Greater(t, n.admission.requests.hosts["other.test"].used.sum(), initialConcurrencyLimit, "another host has its own limit")
	})
}

func TestHungPathsDoNotBlockOtherCustomersOfHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newSimulatedNode(t, 1600)
		for i := range 8 {
			n.addSubscriptions(200, fmt.Sprint("hung", i), "shared.test", 30*time.Second)
		}
		n.runFor(500 * time.Millisecond)
		n.addSubscriptions(1, "healthy", "shared.test", 40*time.Millisecond)
		n.runFor(50 * time.Millisecond)
		require.Positive(t, n.startsByCustomer["healthy"])
		n.runFor(time.Second)
		require.Greater(t, n.startsByCustomer["healthy"], 100)
	})
}

func TestManyCustomersOfOneHostGetThousandsOfRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newSimulatedNode(t, nodeSlots)
		for i := range 200 {
			n.addSubscriptions(1, fmt.Sprint(i), "shared.test", 200*time.Millisecond)
		}
		n.runFor(500 * time.Millisecond)
		require.Greater(t, n.peakRequestCount, 3000)
		require.LessOrEqual(t, n.peakRequestCount, 5000)
	})
}

func TestPermitsFollowURLChange(t *testing.T) {
	admission := newTestAdmission(nil)
	state := addSubscription(admission.subscriptions, "acme", latencySlow)
	tasks := admitFromBacklog(admission, state, 3, 1)
	changed := *state.subscription
	changed.URL, changed.Version = "https://other.test/hook", 2
	cacheSubscription(admission.subscriptions, &changed)
	tasks = append(tasks, admitFromBacklog(admission, state, 1, 1)...)
	require.Zero(t, admission.requests.hosts["127.0.0.1"].used)
	require.Equal(t, 4, admission.requests.hosts["other.test"].used.sum())
	admission.releaseTasks(tasks, nil)
	requireNoUsage(t, admission)
}

func TestLocalFailureConsumesNoAttemptAndBacksOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const taskCount = 100
		target := newFakeDestination(time.Millisecond, model.OutcomeLocalFailure)
		finished, state := startRunner(t, target, newActiveSubscription("acme"), taskCount)
		require.Equal(t, taskCount, receiveTasks(t, finished, taskCount))
		require.Equal(t, startCounts{0: initialConcurrencyLimit}, target.getStarts())

		synctest.Wait()
		state.admittedCount = 0 // as if the tasks were recorded
		synctest.Sleep(localFailureBackoff - time.Millisecond)
		require.Zero(t, state.getAvailableCapacity(time.Now(), true))
		synctest.Sleep(time.Millisecond)
		require.Positive(t, state.getAvailableCapacity(time.Now(), true))
		require.Equal(t, 1, state.getConcurrencyLimit())
	})
}
