package api_test

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

type redeliveryProgress struct {
	ID, Status               string
	Matched, Queued, Skipped int
}

func startRedelivery(c *testkit.Client, request testkit.Object) (r redeliveryProgress) {
	c.Do("POST", "/v1/redeliveries", request).RequireStatus(http.StatusAccepted).Decode(&r)
	return r
}

func waitForRedelivery(t *testing.T, c *testkit.Client, id string, condition func(redeliveryProgress) bool) (r redeliveryProgress) {
	t.Helper()
	testkit.WaitUntil(t, "a redelivery's progress", func() bool {
		c.Do("GET", "/v1/redeliveries/"+id, nil).RequireStatus(200).Decode(&r)
		return condition(r)
	})
	return r
}

func isDone(r redeliveryProgress) bool { return r.Status == "done" }

func collectEventIDs(requests []testkit.Request) (ids []string) {
	for _, request := range requests {
		ids = append(ids, request.ID())
	}
	return ids
}

func TestRedeliveryOfDeadLetters(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	endpoint := testkit.NewReceiver(t, nil)
	endpoint.SetStatus(400)
	sub := n.Subscribe(testkit.Object{"url": endpoint.URL})
	old := seedDeliveries(t, n, sub.ID, time.Now().Add(-time.Hour), model.DeliveryFailed, 40)
	seedDeliveries(t, n, sub.ID, time.Now().Add(-time.Hour), model.DeliverySucceeded, 5)
	var ordered []string
	for i := range 25 {
		ordered = append(ordered, n.Publish("acme", "order.paid", fmt.Sprint(i), testkit.Object{"orderingKey": "k"}))
	}
	n.WaitForDeliveries("status=failed", 65)

	for expected, request := range map[int]testkit.Object{
		65: {}, 25: {"event": "order.*"}, 40: {"deadLetterReason": "exhausted", "lastError": "seeded"}, 2: {"ids": old[:2]},
		1: {"eventId": ordered[0]}, 0: {"customer": "globex"},
	} {
		request["dryRun"] = true
		require.Equal(t, redeliveryProgress{Status: "done", Matched: expected}, startRedelivery(n.Client, request), request)
	}
	require.Empty(t, n.List("/v1/redeliveries"))

	// A delivery that fails again is not selected a second time.
	r := startRedelivery(n.Client, testkit.Object{"ids": old[:15]})
	require.Equal(t, 15, waitForRedelivery(t, n.Client, r.ID, isDone).Queued)
	n.WaitForDeliveries("status=failed", 65)
	require.Len(t, endpoint.GetRequests(), 40)

	endpoint.SetStatus(200)
	r = startRedelivery(newRoleClient(n, "support", ""), testkit.Object{"event": "order.paid", "reason": "ticket 12"})
	require.Equal(t, redeliveryProgress{ID: r.ID, Status: "done", Matched: 25, Queued: 25},
		waitForRedelivery(t, n.Client, r.ID, isDone))
	require.Equal(t, ordered, collectEventIDs(endpoint.WaitForRequests(65)[40:]))
	require.Len(t, n.List("/v1/dead-letters"), 40)
	require.Subset(t, n.List("/v1/audit-log?subject=" + r.ID)[0], testkit.Object{
		"action": "redelivery.started", "reason": "ticket 12", "customer": "acme",
	})

	owner, otherCustomer := newRoleClient(n, "customer", "acme"), newRoleClient(n, "customer", "globex")
	require.Equal(t, r.ID, owner.List("/v1/redeliveries")[0]["id"])
	require.NotContains(t, owner.List("/v1/redeliveries")[0], "reason")
	require.Empty(t, otherCustomer.List("/v1/redeliveries"))
	otherCustomer.Do("POST", "/v1/redeliveries/"+r.ID+"/cancel", nil).RequireStatus(404)
	otherCustomer.Do("POST", "/v1/redeliveries", testkit.Object{"subscription": sub.ID}).RequireStatus(404)
	require.Zero(t, startRedelivery(otherCustomer, testkit.Object{"ids": old}).Matched)
}

func TestInvalidRedeliveriesAreRejected(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	gone := testkit.NewReceiver(t, nil)
	gone.SetStatus(http.StatusGone)
	disabled := n.Subscribe(testkit.Object{"url": gone.URL})
	n.Publish("acme", "a", `1`)
	n.WaitForDeliveries("status=failed", 1)
	requireProblem(t, n.Do("POST", "/v1/redeliveries", testkit.Object{"subscription": disabled.ID}), 409, "subscription")
	requireProblem(t, n.Do("POST", "/v1/redeliveries", testkit.Object{"customer": "acme"}), 409, "")

	sub := n.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})
	seedDeliveries(t, n, sub.ID, time.Now().Add(-time.Minute), model.DeliveryFailed, 2)
	r := startRedelivery(n.Client, testkit.Object{})
	require.Equal(t, redeliveryProgress{ID: r.ID, Status: "done", Matched: 2, Queued: 2, Skipped: 1},
		waitForRedelivery(t, n.Client, r.ID, isDone))

	for field, request := range map[string]testkit.Object{
		"subscription": {"select": "backfill", "since": time.Now()}, "since": {"select": "all", "subscription": sub.ID},
		"select": {"status": "succeeded"}, "status": {"status": "pending"}, "ids": {"ids": []string{}}, "event": {"event": "*.paid"},
	} {
		requireProblem(t, n.Do("POST", "/v1/redeliveries", request), 422, field)
	}
	requireProblem(t, n.Do("POST", "/v1/redeliveries", testkit.Object{"subscription": sub.ID, "customer": "globex"}), 404, "subscription")
}

func TestRedeliverySelectsBackfillOrAll(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	since := time.Now().Add(-time.Minute)
	endpoint := testkit.NewReceiver(t, nil)
	sub := n.Subscribe(testkit.Object{"url": endpoint.URL, "events": []string{"order.paid"}})
	var expected []string
	for i := range 40 {
		id := n.Publish("acme", [...]string{"order.paid", "order.sent", "pet.adopted", "order.sent"}[i%4], fmt.Sprint(i),
			testkit.Object{"orderingKey": "k"})
		if i%4 == 0 || i%4 != 2 && i != 5 {
			expected = append(expected, id)
		}
	}
	n.Publish("globex", "order.sent", `1`)
	n.WaitForDeliveries("status=succeeded", 10)
	request := func(kind string, dryRun bool) redeliveryProgress {
		return startRedelivery(n.Client, testkit.Object{"select": kind, "subscription": sub.ID, "since": since, "dryRun": dryRun})
	}
	require.Zero(t, request("backfill", true).Matched)
	n.Do("PATCH", "/v1/subscriptions/"+sub.ID, testkit.Object{"events": []string{"order.*"}}).RequireStatus(200)
	require.Equal(t, 20, request("backfill", true).Matched)
	n.Do("PATCH", "/v1/subscriptions/"+sub.ID, testkit.Object{"filter": "data != 5"}).RequireStatus(200)
	require.Equal(t, 19, request("backfill", true).Matched)

	r := request("all", false)
	require.Equal(t, redeliveryProgress{ID: r.ID, Status: "done", Matched: 29, Queued: 29},
		waitForRedelivery(t, n.Client, r.ID, isDone))
	require.Equal(t, expected, collectEventIDs(endpoint.WaitForRequests(39)[10:]),
		"redelivered and backfilled events must follow their ordering key")

	n.Do("PATCH", "/v1/subscriptions/"+sub.ID, testkit.Object{"filter": nil, "events": []string{"*"}}).RequireStatus(200)
	r = request("backfill", false)
	require.Equal(t, redeliveryProgress{ID: r.ID, Status: "done", Matched: 11, Queued: 11},
		waitForRedelivery(t, n.Client, r.ID, isDone))
	n.WaitForDeliveries("status=succeeded", 40)
	require.Len(t, endpoint.GetRequests(), 50)
}

func TestRedeliveryAppliesBackpressurePerSubscription(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	endpoint := testkit.NewReceiver(t, nil)
	paused := n.Subscribe(testkit.Object{"url": endpoint.URL})
	n.Do("POST", "/v1/subscriptions/"+paused.ID+"/pause", nil).RequireStatus(200)
	limited := n.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL, "rateLimit": 1})
	healthy := n.Subscribe(testkit.Object{"url": endpoint.URL})
	for _, sub := range []testkit.Subscription{paused, limited, healthy} {
		seedDeliveries(t, n, sub.ID, time.Now().Add(-time.Hour), model.DeliveryFailed, 400)
	}
	r := startRedelivery(n.Client, testkit.Object{})
	n.WaitForDeliveries("status=succeeded&subscription="+healthy.ID, 400)
	require.LessOrEqual(t, len(n.List("/v1/deliveries?limit=500&status=pending")), 100,
		"the paused and rate-limited subscriptions must have few queued deliveries")

	n.Do("POST", "/v1/subscriptions/"+paused.ID+"/resume", nil).RequireStatus(200)
	n.WaitForDeliveries("status=succeeded&subscription="+paused.ID, 400)

	n.Do("POST", "/v1/redeliveries/"+r.ID+"/cancel", nil).RequireStatus(200).Decode(&r)
	require.Equal(t, "cancelled", r.Status)
	require.Equal(t, 1200-r.Queued, countRows(t, n.DatabaseURL, "dead_letters"))
	require.Zero(t, countRows(t, n.DatabaseURL, "redelivery_cursors"))
	n.Do("POST", "/v1/redeliveries/"+r.ID+"/cancel", nil).RequireStatus(200)
	require.Len(t, n.List("/v1/audit-log?action=redelivery.cancelled"), 1)
}

func TestRedeliveryResumesAfterProcessIsKilled(t *testing.T) {
	t.Parallel()
	total, err := strconv.Atoi(cmp.Or(os.Getenv("HOOKLINE_TEST_DEAD_LETTERS"), "8000")) // 100000 to measure
	require.NoError(t, err)
	n := testkit.StartNode(t, func(c *node.Config) { c.Role = node.RoleAPI })
	var arrived atomic.Int64
	killed := make(chan struct{})
	endpoint := testkit.NewReceiver(t, func(http.ResponseWriter, *http.Request) {
		if arrived.Add(1) > int64(total/4) { // blocks, so that the process is killed midway on a machine of any speed
			select {
			case <-killed:
			case <-t.Context().Done():
			}
		}
	})
	sub := n.Subscribe(testkit.Object{"url": endpoint.URL, "timeout": "30s", "maxInFlight": 100})
	seedDeliveries(t, n, sub.ID, time.Now().Add(-time.Hour), model.DeliveryFailed, total)
	first := testkit.StartServeProcess(t, n.DatabaseURL)
	start := time.Now()
	r := startRedelivery(n.Client, testkit.Object{})
	endpoint.WaitForRequests(total/4 + 1)
	first.Kill()
	close(killed)
	killedAt := time.Now()
	before := waitForRedelivery(t, n.Client, r.ID, func(redeliveryProgress) bool { return true })
	require.Less(t, before.Queued, total)
	require.Equal(t, total-before.Queued, countRows(t, n.DatabaseURL, "dead_letters"))

	testkit.StartServeProcess(t, n.DatabaseURL)
	require.Equal(t, total, waitForRedelivery(t, n.Client, r.ID, isDone).Queued)
	n.WaitForDeliveries("status=pending", 0)
	require.Equal(t, total, testdb.QueryValue[int](t, n.DatabaseURL,
		`SELECT count(*) FROM hookline.finished_deliveries WHERE attempts = 2`), "each was queued once")
	requests := endpoint.GetRequests()
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(collectEventIDs(requests)))), total)
	t.Logf("killed after %v with %d queued; all had arrived %v later; %d that were in flight were duplicated",
		killedAt.Sub(start), before.Queued, requests[len(requests)-1].At.Sub(killedAt), len(requests)-total)
}
