package api_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store/history"
)

var defaultRetention = model.Retention{Finished: 30 * 24 * time.Hour, DeadLetters: 90 * 24 * time.Hour}

// expireUntilRowCount runs retention until table has the given number of rows. One call is not enough, because
// DeleteExpired does nothing while the node's own retention job is running.
func expireUntilRowCount(t *testing.T, n *testkit.Node, retention model.Retention, table string, rows int) {
	t.Helper()
	testkit.WaitUntil(t, fmt.Sprint(rows, " rows in ", table), func() bool {
		require.NoError(t, history.DeleteExpired(t.Context(), n.DB, retention))
		return countRows(t, n.DatabaseURL, table) == rows
	})
}

func TestRetentionPreservesReferencedEvents(t *testing.T) {
	t.Parallel()
	retention := defaultRetention
	dispatching := testkit.StartNode(t, func(c *node.Config) { c.Retention, c.DeadLetterRetention = 1<<62, 1<<62 })
	n := testkit.StartNode(t, testkit.WithDatabase(dispatching.DatabaseURL), func(c *node.Config) { c.Role = node.RoleAPI })
	endpoint := testkit.NewReceiver(t, nil)
	sub, paused := n.Subscribe(testkit.Object{"url": endpoint.URL}), n.Subscribe(testkit.Object{"url": endpoint.URL})
	n.Do("POST", "/v1/subscriptions/"+paused.ID+"/pause", nil).RequireStatus(200)
	seedDeliveries(t, n, sub.ID, daysAgo(31), model.DeliverySucceeded, 4500) // more than a batch
	seedDeliveries(t, n, sub.ID, daysAgo(91), model.DeliveryFailed, 3)
	recent := seedDeliveries(t, n, sub.ID, daysAgo(29), model.DeliverySucceeded, 1)[0]
	deadLetter := seedDeliveries(t, n, sub.ID, daysAgo(89), model.DeliveryFailed, 1)[0]
	redelivered := seedDeliveries(t, n, sub.ID, daysAgo(100), model.DeliverySucceeded, 1)[0]
	pending := seedDeliveries(t, n, paused.ID, daysAgo(200), model.DeliveryFailed, 1)[0]
	for _, id := range []string{redelivered, pending} {
		n.Do("POST", "/v1/deliveries/"+id+"/redeliver", nil).RequireStatus(202)
	}
	n.WaitForDeliveries("status=pending", 1)

	expireUntilRowCount(t, n, retention, "events", 4)
	require.Equal(t, []string{recent, deadLetter, redelivered, pending}, collectField(n.List("/v1/deliveries"), "id"))
	require.Equal(t, 5, countRows(t, n.DatabaseURL, "attempts"))
	rowVersionsQuery := `SELECT array_agg(xmin::text ORDER BY event_id)::text FROM hookline.retained_events`
	before := testdb.QueryValue[string](t, n.DatabaseURL, rowVersionsQuery)
	expireUntilRowCount(t, n, retention, "retained_events", 3)
	require.Equal(t, before, testdb.QueryValue[string](t, n.DatabaseURL, rowVersionsQuery),
		"retained events must not be rewritten by a later run")

	retention.DeadLetters = 60 * 24 * time.Hour
	expireUntilRowCount(t, n, retention, "events", 3)
	retention.Finished = time.Nanosecond
	expireUntilRowCount(t, n, retention, "events", 1)
	n.Do("POST", "/v1/subscriptions/"+paused.ID+"/resume", nil).RequireStatus(200)
	require.Equal(t, n.List("/v1/events")[0]["id"], endpoint.WaitForRequests(2)[1].ID())
	for _, table := range []string{"events", "deliveries", "attempts", "retained_events"} {
		expireUntilRowCount(t, n, retention, table, 0)
	}
}

func TestRetentionRunsPeriodically(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, func(c *node.Config) { c.Retention = model.Duration(time.Second) })
	healthy, rejecting := testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	rejecting.SetStatus(400)
	sub := n.Subscribe(testkit.Object{"url": healthy.URL})
	failing := n.Subscribe(testkit.Object{"url": rejecting.URL, "events": []string{"b"}})
	unused := n.Subscribe(testkit.Object{"url": healthy.URL, "events": []string{"c"}})
	first, retained := n.Publish("acme", "a", `1`, testkit.Object{"idempotencyKey": "k"}), n.Publish("acme", "b", `1`)
	n.Publish("nobody", "a", `1`)
	n.WaitForDeliveries("status=failed", 1)
	healthy.WaitForRequests(2)
	n.Do("DELETE", "/v1/subscriptions/"+failing.ID, nil).RequireStatus(204)
	n.Do("DELETE", "/v1/subscriptions/"+unused.ID, nil).RequireStatus(204)
	startRedelivery(n.Client, testkit.Object{"customer": "nobody"})
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.redeliveries SET finished_at = now() - interval '2 days';
		INSERT INTO hookline.statistics (subscription, minutes, start, retries) VALUES
			(gen_random_uuid(), 1, now() - interval '8 hours', 7), (gen_random_uuid(), 60, now() - interval '32 days', 7),
			(gen_random_uuid(), 60, now() - interval '29 days', 7)`)

	for table, rows := range map[string]int{
		"events": 1, "deliveries": 1, "subscriptions": 2, "redeliveries": 0, "statistics WHERE retries = 7": 1,
	} {
		testkit.WaitUntil(t, table+" to expire", func() bool { return countRows(t, n.DatabaseURL, table) == rows })
	}
	require.Equal(t, []string{retained}, collectField(n.List("/v1/dead-letters"), "eventId"))
	backfill := testkit.Object{"select": "backfill", "subscription": sub.ID, "since": daysAgo(1)}
	require.Zero(t, startRedelivery(n.Client, backfill).Matched, "the retained event was delivered, although its delivery record has expired")
	require.NotEqual(t, first, n.Publish("acme", "a", `2`, testkit.Object{"idempotencyKey": "k"}))
}

func TestConcurrentRetentionAndRedeliveryAreConsistent(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, func(c *node.Config) { c.Role = node.RoleAPI })
	sub := n.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})
	redelivered := 0
	for round := range 15 {
		ids := seedDeliveries(t, n, sub.ID, daysAgo(200-round), []model.DeliveryStatus{model.DeliverySucceeded, model.DeliveryFailed}[round%2], 6)
		var expiry sync.WaitGroup
		var err error
		expiry.Go(func() { err = history.DeleteExpired(t.Context(), n.DB, defaultRetention) })
		statuses := countConcurrentStatuses(len(ids), func(i int) testkit.Response {
			return n.Do("POST", "/v1/deliveries/"+ids[i]+"/redeliver", nil)
		})
		expiry.Wait()
		require.NoError(t, err)
		require.Equal(t, len(ids), statuses[http.StatusAccepted]+statuses[http.StatusNotFound])
		redelivered += statuses[http.StatusAccepted]
	}
	for _, table := range []string{"pending_deliveries", "deliveries", "events", "attempts"} {
		require.Equal(t, redelivered, countRows(t, n.DatabaseURL, table), table)
	}
}
