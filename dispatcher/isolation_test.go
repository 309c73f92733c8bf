package dispatcher_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestHungEndpointDoesNotDelayOtherSubscriptions(t *testing.T) {
	t.Parallel()
	n, hung, healthy := testkit.StartNode(t), testkit.NewReceiver(t, blockUntilCancelled), testkit.NewReceiver(t, nil)
	for range 10 {
		n.Subscribe(object{"url": hung.URL, "timeout": "30s"})
	}
	n.Subscribe(object{"url": healthy.URL})
	publishEvents(n, 1000, nil)
	healthy.WaitForRequests(1000)
	require.Zero(t, countRows(t, n, "attempts WHERE status_code = 0"),
		"the healthy endpoint must receive every event before a hung request times out")
	require.LessOrEqual(t, len(hung.GetRequests()), 10*16)
}

func TestUndecryptableRowDoesNotBlockOtherDeliveries(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t, withRole(node.RoleAPI)), testkit.NewReceiver(t, nil)
	n.Subscribe(object{"url": receiver.URL})
	n.Subscribe(object{"url": receiver.URL, "customer": "globex"})
	n.Publish("globex", "pet.adopted", `1`)
	n.Publish("acme", "pet.lost", `2`)
	publishEvents(n, 50, nil)
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.events SET data = data || '!' WHERE event = 'pet.lost';
		UPDATE hookline.subscriptions SET credentials = credentials || '!' WHERE customer = 'globex'`)

	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
	waitForRowCount(t, n, "finished_deliveries WHERE status = 'succeeded'", 50)
	waitForRowCount(t, n, "pending_deliveries WHERE attempts = 0 AND due_at > now()", 2)
	require.Len(t, receiver.GetRequests(), 50)
}

func TestOpenCircuitConsumesNoAttemptsAndRecovers(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	receiver.SetStatus(500)
	n.Subscribe(object{"url": receiver.URL, "retrySchedule": []string{"1ms", "1ms", "1ms", "1ms", "1ms"}})
	publishEvents(n, 1000, nil)
	waitForRowCount(t, n, "subscriptions WHERE circuit_opened_at IS NOT NULL", 1)
	waitForRowCount(t, n, "pending_deliveries WHERE claimed_by IS NOT NULL", 0)
	countBeforeProbes := len(receiver.GetRequests())
	require.Less(t, countBeforeProbes, 100)

	probes := receiver.WaitForRequests(countBeforeProbes + 2)[countBeforeProbes:]
	require.GreaterOrEqual(t, probes[1].At.Sub(probes[0].At), time.Second)
	require.Zero(t, countRows(t, n, "dead_letters"))

	receiver.SetStatus(200)
	waitForRowCount(t, n, "finished_deliveries", 1000)
	require.Zero(t, countRows(t, n, "subscriptions WHERE failing_since IS NOT NULL"))
}

func TestRetryAfterDelaysEveryDeliveryOfSubscription(t *testing.T) {
	t.Parallel()
	var requestCount atomic.Int32
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		if requestCount.Add(1) == 1 {
			w.Header().Set("Retry-After", "2")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
	n.Subscribe(object{"url": receiver.URL, "retrySchedule": []string{"1ms"}})
	n.Publish("acme", "pet.adopted", `1`)
	waitForRowCount(t, n, "subscriptions WHERE retry_after IS NOT NULL", 1)
	for range 5 {
		n.Publish("acme", "pet.adopted", `2`)
	}
	requests := receiver.WaitForRequests(7)
	require.GreaterOrEqual(t, requests[1].At.Sub(requests[0].At), 2*time.Second)
}

func TestRateAndConcurrencyLimitsApplyAcrossThreeNodes(t *testing.T) {
	t.Parallel()
	var inFlight, maxInFlight atomic.Int32
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, func(http.ResponseWriter, *http.Request) {
		current := inFlight.Add(1)
		defer inFlight.Add(-1)
		for {
			previous := maxInFlight.Load()
			if current <= previous || maxInFlight.CompareAndSwap(previous, current) {
				break
			}
		}
		if current < 3 { // vary the latency, so that rateLimit and maxInFlight are each the bottleneck at times
			<-time.After(70 * time.Millisecond)
		}
	})
	nodes := []*testkit.Node{n}
	for range 2 {
		nodes = append(nodes, testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL)))
	}
	n.Subscribe(object{"url": receiver.URL, "rateLimit": 50, "maxInFlight": 3})
	for i := range 150 {
		nodes[i%3].Publish("acme", "pet.adopted", `1`)
	}
	requests := receiver.WaitForRequests(150)
	require.LessOrEqual(t, maxInFlight.Load(), int32(3))
	for i := range requests[55:] {
		require.GreaterOrEqual(t, requests[i+55].At.Sub(requests[i].At), time.Second, "56 requests within a second")
	}
}

func TestBacklogUsesNewURLAndIsCancelledOnDeletion(t *testing.T) {
	t.Parallel()
	n, oldReceiver, newReceiver := testkit.StartNode(t), testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	updated, deleted := n.Subscribe(object{"url": oldReceiver.URL}), n.Subscribe(object{"url": oldReceiver.URL})
	n.Do("POST", "/v1/subscriptions/"+updated.ID+"/pause", nil).RequireStatus(200)
	n.Do("POST", "/v1/subscriptions/"+deleted.ID+"/pause", nil).RequireStatus(200)
	publishEvents(n, 200, func(i int) object { return object{"orderingKey": fmt.Sprint(i % 50)} })
	waitForRowCount(t, n, "backlogs WHERE due_at = 'infinity' AND claimed_by IS NULL", 2)

	n.Do("DELETE", "/v1/subscriptions/"+deleted.ID, nil).RequireStatus(204)
	require.Equal(t, 200, countRows(t, n, "finished_deliveries WHERE status = 'cancelled'"))
	n.Do("PATCH", "/v1/subscriptions/"+updated.ID, object{"url": newReceiver.URL}).RequireStatus(200)
	n.Do("POST", "/v1/subscriptions/"+updated.ID+"/resume", nil).RequireStatus(200)
	waitForRowCount(t, n, "pending_deliveries", 0)
	require.Len(t, newReceiver.GetRequests(), 200)
	require.Empty(t, oldReceiver.GetRequests())
	require.Equal(t, 200, countRows(t, n, "attempts"))
	require.Zero(t, countRows(t, n, "ordering_keys"))
}

func TestContinuousFailureDisablesSubscription(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, func(c *node.Config) { c.DisableAfter = model.Duration(time.Nanosecond) })
	receiver := testkit.NewReceiver(t, nil)
	receiver.SetStatus(500)
	sub := n.Subscribe(object{"url": receiver.URL, "retrySchedule": []string{"1h"}})
	publishEvents(n, 9, nil)
	waitForRowCount(t, n, "attempts", 9)
	require.Equal(t, "active", n.Do("GET", "/v1/subscriptions/"+sub.ID, nil).Object()["status"])

	n.Publish("acme", "pet.adopted", `10`)
	waitForRowCount(t, n, "dead_letters WHERE reason = 'disabled'", 10)
	id := n.Publish("acme", "pet.adopted", `11`)
	waitForRowCount(t, n, "dead_letters WHERE reason = 'disabled'", 11)
	require.Len(t, receiver.GetRequests(), 10)
	n.Do("POST", "/v1/events/"+id+"/redeliver", nil).RequireStatus(409)

	receiver.SetStatus(200)
	n.Do("POST", "/v1/subscriptions/"+sub.ID+"/resume", object{"redeliverSince": time.Now().Add(-time.Hour)}).RequireStatus(200)
	n.WaitForDeliveries("status=succeeded", 11)
}

func TestURLChangeAppliesToQueuedDeliveries(t *testing.T) {
	t.Parallel()
	respond := make(chan struct{})
	n, newReceiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	oldReceiver := testkit.NewReceiver(t, func(http.ResponseWriter, *http.Request) { <-respond })
	sub := n.Subscribe(object{"url": oldReceiver.URL, "timeout": "30s"})
	publishEvents(n, 30, nil)
	oldReceiver.WaitForRequests(16)

	apiNode := testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL), withRole(node.RoleAPI))
	apiNode.Do("PATCH", "/v1/subscriptions/"+sub.ID, object{"url": newReceiver.URL}).RequireStatus(200)
	time.AfterFunc(time.Second, func() { close(respond) }) // a change takes effect within a second
	waitForRowCount(t, n, "finished_deliveries", 30)
	require.Len(t, oldReceiver.GetRequests(), 16)
	require.Len(t, newReceiver.GetRequests(), 14)
}

func TestStoppingNodeReleasesBacklogsWhileEndpointHangs(t *testing.T) {
	t.Parallel()
	respond := make(chan struct{})
	defer close(respond)
	stopping, healthy := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	hung := testkit.NewReceiver(t, func(http.ResponseWriter, *http.Request) { <-respond })
	stopping.Subscribe(object{"customer": "hung", "url": hung.URL, "timeout": "30s", "maxInFlight": 1})
	limited := stopping.Subscribe(object{"url": healthy.URL, "rateLimit": 2})
	publishEvents(stopping, 2, func(int) object { return object{"customer": "hung"} })
	hung.NextRequest()
	publishEvents(stopping, 200, nil)
	healthy.NextRequest()

	n := testkit.StartNode(t, testkit.WithDatabase(stopping.DatabaseURL))
	ownerLeaseID := testdb.QueryValue[int](t, n.DatabaseURL, `SELECT max(claimed_by) FROM hookline.backlogs`)
	go stopping.Stop()
	waitForRowCount(t, n, fmt.Sprint("backlogs WHERE claimed_by <> ", ownerLeaseID), 1)
	n.Do("PATCH", "/v1/subscriptions/"+limited.ID, object{"rateLimit": 1000}).RequireStatus(200)
	healthy.WaitForRequests(200)
	require.Zero(t, countRows(t, n, "attempts WHERE status_code = 0"),
		"the healthy endpoint must receive every event before the hung request times out")
	require.Len(t, hung.GetRequests(), 1, "maxInFlight must apply during the takeover")
}

func TestLateGoneResponseFromOldURLDoesNotDisableSubscription(t *testing.T) {
	t.Parallel()
	respond := make(chan struct{})
	n, newReceiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	oldReceiver := testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		<-respond
		w.WriteHeader(http.StatusGone)
	})
	path := "/v1/subscriptions/" + n.Subscribe(object{"url": oldReceiver.URL, "timeout": "30s"}).ID
	n.Publish("acme", "pet.adopted", `1`)
	oldReceiver.NextRequest()
	n.Do("PATCH", path, object{"url": newReceiver.URL}).RequireStatus(200)
	close(respond)
	n.WaitForDeliveries("status=failed", 1)
	require.Equal(t, "active", n.Do("GET", path, nil).Object()["status"])
}
