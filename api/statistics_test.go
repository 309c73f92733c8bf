package api_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store/history"
)

func TestStatisticsAggregateAttemptsAndBacklog(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	healthy, failing := testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	failing.SetStatus(500)
	healthySub := n.Subscribe(testkit.Object{"url": healthy.URL})
	failingSub := n.Subscribe(testkit.Object{"url": failing.URL, "customer": "globex", "retrySchedule": []string{"1ms"}})
	for range 3 {
		n.Publish("acme", "a", `1`)
	}
	n.WaitForDeliveries("status=succeeded", 3)
	testkit.WaitUntil(t, "the first flush, so that the next adds to its rows", func() bool {
		return n.Do("GET", "/v1/stats", nil).Object()["succeeded"] == 3.0
	})
	for range 3 {
		n.Publish("acme", "a", `1`)
	}
	n.Publish("globex", "a", `1`)
	n.WaitForDeliveries("status=succeeded", 6)
	n.WaitForDeliveries("status=failed", 1)
	n.Publish("acme", "a", `1`, testkit.Object{"deliverAt": time.Now().Add(time.Hour)})
	n.Stop() // flushes the buffered statistics

	// The dispatcher samples the backlog at arbitrary times, so replace its samples with one taken here.
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.statistics SET backlog = 0`)
	n = testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL), func(c *node.Config) { c.Role = node.RoleAPI })
	require.NoError(t, history.SampleBacklog(t.Context(), n.DB))
	require.Positive(t, countRows(t, n.DatabaseURL, "statistics WHERE backlog = 1"))
	for ago, step := range map[time.Duration]string{time.Hour: "1m", 6 * time.Hour: "5m", 24 * time.Hour: "1h", 30 * 24 * time.Hour: "6h"} {
		response := n.Do("GET", "/v1/stats?since="+time.Now().Add(-ago).UTC().Format(time.RFC3339), nil).RequireStatus(200)
		require.Subset(t, response.Object(), testkit.Object{
			"step": step, "succeeded": 6.0, "failed": 2.0, "retries": 1.0, "newDeadLetters": 1.0, "successRate": 0.75, "pending": 1.0, "deadLetters": 1.0,
		})
		var stats struct {
			LatencyMs struct{ P50, P99 float64 }
			Points    []struct{ Succeeded, Backlog int }
			Worst     []testkit.Object
		}
		response.Decode(&stats)
		require.Positive(t, stats.LatencyMs.P50)
		require.GreaterOrEqual(t, stats.LatencyMs.P99, stats.LatencyMs.P50)
		succeeded, backlog := 0, 0
		for _, point := range stats.Points {
			succeeded, backlog = succeeded+point.Succeeded, max(backlog, point.Backlog)
		}
		require.Equal(t, []int{6, 1}, []int{succeeded, backlog})
		require.Len(t, stats.Worst, 1)
		require.Subset(t, stats.Worst[0], testkit.Object{"subscription": failingSub.ID, "failed": 2.0, "successRate": 0.0, "deadLetters": 1.0})
	}
	expectedForCustomer := testkit.Object{"succeeded": 6.0, "failed": 0.0, "pending": 1.0, "deadLetters": 0.0, "worst": []any{}}
	require.Subset(t, n.Do("GET", "/v1/stats?subscription="+healthySub.ID, nil).RequireStatus(200).Object(), expectedForCustomer)
	expectedForCustomer["pending"] = 0.0 // the pending delivery is scheduled, so its customer does not see it
	require.Subset(t, newRoleClient(n, "customer", "acme").Do("GET", "/v1/stats", nil).RequireStatus(200).Object(), expectedForCustomer)
	require.NotContains(t, n.Do("GET", "/v1/stats?customer=nobody", nil).RequireStatus(200).Object(), "successRate")
	require.Subset(t, n.Do("GET", "/v1/stats?until=9999-12-31T23:59:59Z", nil).RequireStatus(200).Object(), testkit.Object{"succeeded": 6.0})
	requireProblem(t, n.Do("GET", "/v1/stats?since=2001-01-01T00:00:00Z", nil), 422, "since")
}
