package dispatcher

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func drawLatencyClass(t *rapid.T) latencyClass {
	return rapid.SampledFrom([]latencyClass{latencyUnknown, latencyFast, latencySlow, latencyTimedOut}).Draw(t, "latencyClass")
}

func TestHungDestinationsLeaveSlotsForHealthySubscription(t *testing.T) {
	admission := newTestAdmission(nil)
	for i := range 2000 { // these hang, but none has timed out yet
		admitForNewSubscription(admission, fmt.Sprint(i), latencyUnknown, 50, 1)
	}
	require.Len(t, admitForNewSubscription(admission, "healthy", latencyFast, initialConcurrencyLimit, 1), initialConcurrencyLimit)

	admission = newTestAdmission(nil)
	for i := range 200 { // each with a payload of 1 MiB
		admitForNewSubscription(admission, fmt.Sprint(i), latencyUnknown, 1, maxSmallWeight)
	}
	admitted := admitForNewSubscription(admission, "healthy", latencyFast, initialConcurrencyLimit, maxSmallWeight)
	require.Len(t, admitted, initialConcurrencyLimit)

	admission = newTestAdmission(nil)
	for i := range 20_000 {
		admitForNewSubscription(admission, fmt.Sprint(i), latencyTimedOut, 2, 1)
	}
	require.Equal(t, nodeSlots/4, admission.slots.used.sum())
}

func TestSlotUsageIsBoundedAndFullyReleased(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		admission := newTestAdmission(nil)
		var tasks []*task
		for range rapid.IntRange(1, 30).Draw(t, "subscriptionCount") {
			customer := fmt.Sprint(rapid.IntRange(0, 5).Draw(t, "customer"))
			deliveryCount := rapid.IntRange(1, 100).Draw(t, "deliveryCount")
			weight := rapid.IntRange(1, maxSmallWeight).Draw(t, "weight")
			tasks = append(tasks, admitForNewSubscription(admission, customer, drawLatencyClass(t), deliveryCount, weight)...)
			require.LessOrEqual(t, admission.slots.used.sum(), nodeSlots)
			require.LessOrEqual(t, admission.timedOutSlots, nodeSlots/4)
		}
		admission.releaseTasks(tasks, nil)
		require.Zero(t, admission.slots.used.sum())
		require.Zero(t, admission.timedOutSlots)
		require.Empty(t, admission.slots.usedByCustomer)
		for _, state := range admission.subscriptions.states {
			require.Zero(t, state.admittedCount)
			require.Zero(t, state.waitingCount)
		}
	})
}

func TestRateLimitedSubscriptionIsAdmittedOnlyFromBacklog(t *testing.T) {
	admission := newTestAdmission(nil)
	state := addSubscription(admission.subscriptions, "acme", latencyFast)
	state.subscription.RateLimit = 40
	refs := newRefs(state.id, 100, 1)

	tasks, toBacklog, _ := admission.admitRequests([]*dispatchRequest{{refs: refs}})
	require.Empty(t, tasks)
	require.Len(t, toBacklog, len(refs))

	tasks, toBacklog, _ = admission.admitRequests([]*dispatchRequest{{refs: refs, fromBacklog: true}})
	require.Len(t, tasks, 11, "the starts of a quarter of a second, plus one")
	require.Empty(t, toBacklog)
}
