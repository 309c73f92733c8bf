package dispatcher_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

// The two payloads have the same size, so only an attempt distinguishes them.
const poisonData, healthyData = "poisoned", "accepted"

// rejectPoison is the handler of an endpoint that responds with 500 to poisonData.
func rejectPoison(w http.ResponseWriter, r *http.Request) {
	if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), poisonData) {
		w.WriteHeader(http.StatusInternalServerError)
	}
}

// publishCopies publishes eventCount events with the same type and data.
func publishCopies(n *testkit.Node, eventCount int, eventType, data string) {
	events := slices.Repeat([]object{{"customer": "acme", "event": eventType, "data": data}}, eventCount)
	for chunk := range slices.Chunk(events, 1000) {
		n.Do("POST", "/v1/events/batch", object{"events": chunk}).RequireStatus(http.StatusAccepted)
	}
}

// waitForOpenCircuit waits until the only subscription's circuit is open and no attempt is in flight.
func waitForOpenCircuit(t *testing.T, n *testkit.Node) {
	t.Helper()
	waitForRowCount(t, n, "subscriptions WHERE circuit_opened_at IS NOT NULL", 1)
	waitForRowCount(t, n, "pending_deliveries WHERE claimed_by IS NOT NULL", 0)
}

// simulateLongOutage makes the open circuit and its backlog an hour old, and postpones the next probe beyond testkit.WaitTimeout.
func simulateLongOutage(t *testing.T, n *testkit.Node) {
	t.Helper()
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.subscriptions SET circuit_opened_at = now() - interval '1 hour';
		UPDATE hookline.pending_deliveries SET due_at = due_at - interval '1 hour' WHERE retries = 0;
		UPDATE hookline.backlogs SET oldest = oldest - interval '1 hour'`)
	waitForRowCount(t, n, "subscriptions WHERE probe_at > now() + interval '45 seconds'", 1)
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.subscriptions SET probe_at = now() + interval '1 hour';
		UPDATE hookline.backlogs SET due_at = now() + interval '1 hour'`)
}

func TestHealthyEventsOvertakePoisonEvents(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, rejectPoison)
	n.Subscribe(object{"url": receiver.URL, "retrySchedule": []string{"1ms", "1h"}})
	const poisonCount = 3000
	publishCopies(n, poisonCount, "pet.adopted", poisonData)
	waitForOpenCircuit(t, n)

	publishCopies(n, 200, "pet.adopted", healthyData)
	waitForRowCount(t, n, "finished_deliveries WHERE status = 'succeeded' AND attempts = 1", 200)
	lastHealthyIndex := 0
	for index, body := range getBodies(receiver.GetRequests()) {
		if strings.Contains(body, healthyData) {
			lastHealthyIndex = index
		}
	}
	require.Less(t, lastHealthyIndex, poisonCount, "the healthy events must not wait for an attempt of every poison event")
}

func TestNewEventDoesNotWaitForProbeBackoff(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, rejectPoison)
	n.Subscribe(object{"url": receiver.URL, "retrySchedule": []string{"1h"}, "format": "raw"})
	publishCopies(n, 100, "pet.adopted", poisonData)
	waitForOpenCircuit(t, n)
	simulateLongOutage(t, n)

	publishCopies(n, 1, "pet.adopted", healthyData)
	waitForRowCount(t, n, "finished_deliveries WHERE status = 'succeeded'", 1)
}

func TestProbeFindsDissimilarEventBetweenPoisonEvents(t *testing.T) {
	t.Parallel()
	for name, healthy := range map[string]struct{ eventType, data string }{
		"event type":   {eventType: "pet.lost", data: healthyData},
		"payload size": {eventType: "pet.adopted", data: "ok"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n, receiver := testkit.StartNode(t, testkit.WithAPIOnly), testkit.NewReceiver(t, rejectPoison)
			n.Subscribe(object{"url": receiver.URL, "retrySchedule": []string{"1h"}, "format": "raw"})
			publishCopies(n, 500, "pet.adopted", poisonData)
			publishCopies(n, 1, healthy.eventType, healthy.data)
			publishCopies(n, 500, "pet.adopted", poisonData)
			testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.subscriptions SET failing_since = now(), failures = 10, retryable_run = 10,
				run_deliveries = ARRAY(SELECT id FROM hookline.pending_deliveries ORDER BY id LIMIT 5),
				circuit_opened_at = now(), probe_at = now() + interval '50 seconds'`)

			testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
			require.Contains(t, getBodies(receiver.WaitForRequests(2)[:2]), `"`+healthy.data+`"`)
		})
	}
}

func TestDeadEndpointGetsFewProbesWhileEventsArrive(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, rejectPoison)
	n.Subscribe(object{"url": receiver.URL, "retrySchedule": []string{"1h"}, "format": "raw"})
	publishCopies(n, 100, "pet.adopted", poisonData)
	waitForOpenCircuit(t, n)
	simulateLongOutage(t, n)

	previousCount := len(receiver.GetRequests())
	testkit.WaitUntil(t, "two more probes", func() bool {
		publishCopies(n, 5, "pet.adopted", poisonData)
		return len(receiver.GetRequests()) >= previousCount+2
	})
	requests := receiver.GetRequests()
	for i := previousCount; i < len(requests); i++ {
		require.GreaterOrEqual(t, requests[i].At.Sub(requests[i-1].At), 2*time.Second)
	}
}

func TestNewEventDoesNotAdvanceProbeBeforeRetryAfter(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, rejectPoison)
	n.Subscribe(object{"url": receiver.URL, "retrySchedule": []string{"1h"}, "format": "raw"})
	publishCopies(n, 100, "pet.adopted", poisonData)
	waitForOpenCircuit(t, n)
	simulateLongOutage(t, n)
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.subscriptions SET retry_after = now() + interval '30 seconds'`)

	publishCopies(n, 1, "pet.adopted", healthyData)
	waitForRowCount(t, n, "subscriptions WHERE probe_at < retry_after", 1)
	waitForRowCount(t, n, "backlogs WHERE claimed_by IS NULL AND due_at >= (SELECT retry_after FROM hookline.subscriptions)", 1)
	require.Zero(t, countRows(t, n, "finished_deliveries"))
}

func TestOrderingKeysKeepTheirOrderAmongPoisonEvents(t *testing.T) {
	t.Parallel()
	const keyCount = 5
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, rejectPoison)
	n.Subscribe(object{"url": receiver.URL, "retrySchedule": []string{"1h"}, "format": "raw", "ordered": true})
	n.Publish("acme", "pet.adopted", `"`+poisonData+`"`, object{"orderingKey": "blocked"})
	publishCopies(n, 200, "pet.adopted", poisonData)
	waitForOpenCircuit(t, n)

	publishEvents(n, 50, func(i int) object { return object{"orderingKey": fmt.Sprint(i % keyCount)} })
	n.Publish("acme", "pet.adopted", `"`+healthyData+`"`, object{"orderingKey": "blocked"})
	waitForRowCount(t, n, "finished_deliveries", 50)
	require.Equal(t, 1, countRows(t, n, "pending_deliveries WHERE held"))
	isPoison := func(request testkit.Request) bool { return strings.Contains(string(request.Body), poisonData) }
	requireOrderedByKey(t, slices.DeleteFunc(slices.Clone(receiver.GetRequests()), isPoison), keyCount)
}
