package dispatcher

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/store/queue"
)

// admitFromBacklog requests deliveryCount deliveries of the subscription as a drain would, and returns the admitted tasks.
func admitFromBacklog(admission *admissionController, state *subscriptionState, deliveryCount, weight int) []*task {
	return admitTasks(admission, &dispatchRequest{refs: newRefs(state.id, deliveryCount, weight), fromBacklog: true})
}

// occupyNode admits as many deliveries of the weight as it can for ten unresponsive subscriptions of each customer.
func occupyNode(admission *admissionController, customerCount int, latency latencyClass, weight int) {
	for i := range 10 * customerCount {
		state := addSubscription(admission.subscriptions, fmt.Sprint("busy", i/10), latency)
		state.lastDuration = 10 * time.Second
		admitFromBacklog(admission, state, 2*initialConcurrencyLimit, weight)
	}
}

func TestNewOrResponsiveSubscriptionStartsWhateverOthersOccupy(t *testing.T) {
	smallWeights := []int{1, 2, 13, maxSmallWeight}
	for _, busy := range []struct {
		latency       latencyClass
		customerCount int
	}{
		{latency: latencyUnknown, customerCount: 8},
		{latency: latencySlow, customerCount: 30},
		{latency: latencyTimedOut, customerCount: 30},
	} {
		for _, busyWeight := range smallWeights {
			admission := newTestAdmission(nil)
			occupyNode(admission, busy.customerCount, busy.latency, busyWeight)
			planner := newBacklogPlanner(admission.subscriptions, admission)
			for _, latency := range []latencyClass{latencyUnknown, latencyFast, latencySlow} {
				for _, weight := range append(smallWeights, queue.MaxWeight) {
					description := fmt.Sprintf("busy %+v with weight %d; latency %d, weight %d", busy, busyWeight, latency, weight)
					state := addSubscription(admission.subscriptions, "healthy", latency)
					plan := planner.planRound(map[model.SubscriptionID]*subscriptionState{state.id: state})
					require.Len(t, plan.fetchLimits, 1, description)
					tasks := admitFromBacklog(admission, state, 1, weight)
					require.Len(t, tasks, 1, description)
					require.LessOrEqual(t, admission.slots.used.sum(), nodeSlots)
					admission.releaseTasks(tasks, nil)
				}
			}
		}
	}
}

func TestLargeDeliveryStartsWhileOtherCustomersOccupyLargeBudget(t *testing.T) {
	admission := newTestAdmission(nil)
	occupyNode(admission, 1, latencyUnknown, queue.MaxWeight)
	occupyNode(admission, 20, latencySlow, queue.MaxWeight)
	occupyNode(admission, 20, latencyTimedOut, queue.MaxWeight)
	var tasks []*task
	for _, latency := range []latencyClass{latencyUnknown, latencyFast} {
		admitted := admitFromBacklog(admission, addSubscription(admission.subscriptions, fmt.Sprint(latency), latency), 2, queue.MaxWeight)
		require.Len(t, admitted, 1)
		require.Empty(t, admitFromBacklog(admission, addSubscription(admission.subscriptions, "next", latency), 1, queue.MaxWeight),
			"a reserve must be bounded")
		tasks = append(tasks, admitted...)
	}
	admission.releaseTasks(tasks, nil)
	require.Zero(t, admission.large.newReserve.used+admission.large.responsiveReserve.used)
	require.Equal(t, map[string]int{"busy0": 2 * queue.MaxWeight}, admission.large.weightByCustomer)
}

func TestCustomerWithManyHungSubscriptionsLeavesCapacityForOthers(t *testing.T) {
	admission := newTestAdmission(nil)
	for range 2 * nodeSlots {
		admitForNewSubscription(admission, "hung", latencyUnknown, 1, 1)
	}
	require.Less(t, admission.slots.used.sum(), nodeSlots/4)
	require.Len(t, admitForNewSubscription(admission, "other", latencyUnknown, initialConcurrencyLimit, 1), initialConcurrencyLimit)
	require.Len(t, admitForNewSubscription(admission, "hung", latencyFast, 1, maxSmallWeight), 1)
}

func TestUncachedSubscriptionsCountAgainstCustomerQuota(t *testing.T) {
	const weight = 10
	admission := newTestAdmission(nil)
	var subscriptions []*model.Subscription
	var tasks []*task
	for range 20 {
		subscription := newActiveSubscription("acme")
		subscriptions = append(subscriptions, subscription)
		tasks = append(tasks, admitTasks(admission, &dispatchRequest{refs: newRefs(subscription.ID, 20, weight)})...)
	}
	require.Equal(t, nodeSlots/2, admission.slots.used.sum())
	for _, subscription := range subscriptions {
		cacheSubscription(admission.subscriptions, subscription)
	}
	for _, task := range tasks {
		task.Weight = weight
	}

	confirmed, revoked := admission.confirmGrantsLocked(tasks)
	usage := admission.slots.usedByCustomer["acme"]
	require.Equal(t, nodeSlots/4, usage[sharedTier])
	require.Equal(t, usage, admission.slots.used)
	require.Len(t, confirmed, usage.sum()/weight)
	require.Len(t, revoked, 400-len(confirmed))

	admission.releaseTasks(append(confirmed, revoked...), nil)
	requireNoUsage(t, admission)
}

func requireNoUsage(t *testing.T, admission *admissionController) {
	t.Helper()
	admission.evictIdleHosts()
	require.Empty(t, admission.requests.hosts)
	for _, pool := range []*capacityPool{admission.slots, admission.requests.node} {
		require.Zero(t, pool.used)
		require.Empty(t, pool.usedByCustomer)
	}
}
