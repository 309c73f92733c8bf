package dispatcher

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/store/queue"
)

// Every subscription has an unbounded backlog, and one delivery finishes in each round.
func TestLargeDeliveriesAreBoundedAndNeverStarve(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		admission := newTestAdmission(nil)
		for i := range 20 { // small deliveries occupy most slots throughout
			admitForNewSubscription(admission, fmt.Sprint(i), latencySlow, 10, maxSmallWeight/2)
		}
		var backlog queue.DeliveryRefs
		for range rapid.IntRange(2, 6).Draw(t, "subscriptionCount") {
			state := cacheSubscription(admission.subscriptions, newActiveSubscription("acme"))
			state.latency = drawLatencyClass(t)
			backlog = append(backlog, newRefs(state.id, 1, rapid.IntRange(maxSmallWeight+1, queue.MaxWeight).Draw(t, "weight"))...)
		}
		var inFlight []*task
		admittedStates := map[*subscriptionState]bool{}
		for range 100 {
			inFlight = append(inFlight, admitTasks(admission, &dispatchRequest{refs: backlog, fromBacklog: true})...)
			totalWeight := 0
			for _, task := range inFlight {
				admittedStates[task.state] = true
				totalWeight += task.largeWeight
			}
			require.LessOrEqual(t, totalWeight, 3*queue.MaxWeight)
			admission.releaseTasks(inFlight[:1], nil)
			inFlight = inFlight[1:]
		}
		require.Len(t, admittedStates, len(backlog))
		admission.releaseTasks(inFlight, nil)
		require.Zero(t, admission.large.shared.used+admission.large.timedOut.used)
	})
}

func TestReservationExpiresUnlessRenewed(t *testing.T) {
	budget := largeBudget{capacity: 100, used: 50}
	heavy, light := &subscriptionState{}, &subscriptionState{}
	reservedAt := time.Now()
	require.False(t, budget.tryAcquire(heavy, 100, reservedAt))
	require.False(t, budget.tryAcquire(light, 10, reservedAt.Add(reservationTTL)))
	require.True(t, budget.tryAcquire(light, 10, reservedAt.Add(reservationTTL+time.Second)))
}

func TestEncodedWeightSaturates(t *testing.T) {
	text, err := queue.DeliveryRefs{{Weight: 1601}}.MarshalText()
	require.NoError(t, err)
	var decoded queue.DeliveryRefs
	require.NoError(t, decoded.UnmarshalText(text))
	require.Equal(t, queue.DeliveryRefs{{Weight: 255}}, decoded)
}
