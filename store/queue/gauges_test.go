package queue_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/telemetry"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store/queue"
)

func waitForGauges(t testing.TB, n *testkit.Node) (gauges telemetry.Gauges) {
	testkit.WaitUntil(t, "the queues to be measured", func() bool {
		var err error
		gauges, err = queue.ReadGauges(t.Context(), n.DB)
		require.NoError(t, err)
		return gauges.QueueGauges != nil
	})
	return gauges
}

func TestQueueGaugesAreOmittedAfterStatementTimeout(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, testkit.WithAPIOnly)
	waitForGauges(t, n)
	testdb.ExecOn(t, testdb.Dial(t, n.DatabaseURL), `BEGIN; LOCK hookline.outbox`)
	gauges, err := queue.ReadGauges(t.Context(), n.DB)
	require.NoError(t, err)
	require.Nil(t, gauges.QueueGauges)
}

func TestGaugesAttributeBacklogToItsWaitCause(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, testkit.WithAPIOnly)
	failingEndpoint, release := testkit.NewReceiver(t, nil), make(chan struct{})
	defer close(release)
	blockingEndpoint := testkit.NewReceiver(t, func(http.ResponseWriter, *http.Request) { <-release })
	failingEndpoint.SetStatus(http.StatusInternalServerError)
	n.Subscribe(testkit.Object{"url": failingEndpoint.URL, "retrySchedule": []string{"1h"}})
	n.Subscribe(testkit.Object{"url": blockingEndpoint.URL, "timeout": "30s"})
	n.Subscribe(testkit.Object{"url": blockingEndpoint.URL, "timeout": "30s", "rateLimit": 1})
	n.Do("POST", "/v1/subscriptions/"+n.Subscribe(testkit.Object{"url": blockingEndpoint.URL}).ID+"/pause", nil).RequireStatus(http.StatusOK)
	for range 100 {
		n.Publish("acme", "a", "1")
	}
	gauges := waitForGauges(t, n)
	require.Equal(t, map[string]int64{"hookline": 200, "endpoint": 100, "pause": 100}, gauges.Backlog)
	require.Positive(t, gauges.OldestDueAge["hookline"])
	require.Zero(t, gauges.DispatcherCount)

	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
	testkit.WaitUntil(t, "no delivery to wait for Hookline", func() bool {
		gauges = waitForGauges(t, n)
		return gauges.OpenCircuits == 1 && gauges.Backlog["hookline"] == 0 && gauges.OldestDueAge["hookline"] == 0
	})
	require.Equal(t, []int64{1, 1, 1, 100}, []int64{gauges.FailingSubscriptions, gauges.FailingCustomers, gauges.DispatcherCount, gauges.Backlog["pause"]})
	for _, cause := range []string{"endpoint", "schedule", "answer"} {
		require.Positive(t, gauges.Backlog[cause], cause)
	}
}

// startNodeWithBacklog returns a node whose only subscription has deliveryCount deliveries that have been due for an hour.
func startNodeWithBacklog(t testing.TB, deliveryCount int) *testkit.Node {
	n := testkit.StartNode(t, testkit.WithAPIOnly)
	n.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})
	testdb.Exec(t, n.DatabaseURL, `INSERT INTO hookline.pending_deliveries (id, event_id, subscription, due_at, weight)
		SELECT lpad(to_hex(i), 32, '0')::uuid, id, id, now() - interval '1 hour', 1
		FROM hookline.subscriptions, generate_series(1, $1::int) i`, deliveryCount)
	return n
}

func TestGaugesEstimateLargeBacklog(t *testing.T) {
	t.Parallel()
	gauges := waitForGauges(t, startNodeWithBacklog(t, 60_000))
	require.InEpsilon(t, 60_000, gauges.Backlog["hookline"], 0.15)
	require.GreaterOrEqual(t, gauges.OldestDueAge["hookline"], time.Hour)
}

func BenchmarkGaugesWithMillionDeliveries(b *testing.B) {
	n := startNodeWithBacklog(b, 1_000_000)
	for b.Loop() {
		b.ReportMetric(float64(waitForGauges(b, n).Backlog["hookline"]), "counted")
	}
}
