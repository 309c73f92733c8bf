package dispatcher

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// newTestPlanner returns a planner whose cache has subscriptionCount subscriptions in the latency class.
func newTestPlanner(subscriptionCount int, latency latencyClass) *backlogPlanner {
	admission := newTestAdmission(nil)
	for i := range subscriptionCount {
		addSubscription(admission.subscriptions, fmt.Sprint(i), latency)
	}
	return newBacklogPlanner(admission.subscriptions, admission)
}

// A subscription's capacity does not predict the size of its backlog: most backlogs contain one retry.
func TestRoundReadsEveryBacklog(t *testing.T) {
	planner := newTestPlanner(300, latencyFast)
	limits := planner.planRound(planner.subscriptions.states).fetchLimits
	require.Len(t, limits, 300)
	total := 0
	for _, limit := range limits {
		require.Positive(t, limit.Deliveries)
		total += limit.Deliveries
	}
	require.LessOrEqual(t, total, maxDeliveriesPerRound)
}

func TestTimedOutDestinationsAreRetriedInSmallBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		planner := newTestPlanner(100, latencyTimedOut)
		owned := planner.subscriptions.states
		require.Equal(t, drainPollInterval, planner.getRoundInterval())
		require.Len(t, planner.planRound(owned).fetchLimits, timedOutRetryBatchSize)
		require.Equal(t, timedOutRetryInterval, planner.getRoundInterval())

		synctest.Sleep(timedOutRetryInterval - time.Millisecond)
		require.Empty(t, planner.planRound(owned).fetchLimits)
		synctest.Sleep(time.Millisecond)
		require.Len(t, planner.planRound(owned).fetchLimits, timedOutRetryBatchSize)
	})
}
