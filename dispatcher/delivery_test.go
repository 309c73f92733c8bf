package dispatcher_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
)

func TestEventDataIsDeliveredVerbatim(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	n.Subscribe(object{"url": receiver.URL})
	requireDelivered := func(published, expected string) {
		id := n.Publish("acme", "pet.adopted", published)
		request := receiver.NextRequest()
		require.Equal(t, id, request.ID())
		require.True(t, bytes.HasSuffix(request.Body, []byte(`"data":`+expected+`}`)), "%.200s", request.Body)
	}
	for _, data := range []string{
		`{"b":1,"a":2}`, `{"n":9007199254740993,"price":10.50,"e":1E+3}`, `{"html":"<b>&</b>"}`, `{"s":"a\u0000b"}`,
		`[]`, `"text"`, `null`, `{"a":1,"a":2}`, `"\ud800 \/ Nguyễn"`, `"` + strings.Repeat("x", 1<<20-2) + `"`,
	} {
		requireDelivered(data, data)
	}
	requireDelivered("{ \"a\" :\r\n\t[1, \"b \\\" c\"] }", `{"a":[1,"b \" c"]}`)

	payloads, err := os.ReadFile("../../shared/payloads/github.jsonl")
	if err != nil {
		t.Log("skipping the GitHub payloads: cannot read github.jsonl")
		return
	}
	for line := range strings.Lines(string(payloads)) {
		requireDelivered(line, strings.TrimSpace(line))
	}
	require.Len(t, receiver.GetRequests(), 11+111)
}

func TestFailedDeliveryIsRetriedThenDeadLetteredThenRedelivered(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	receiver.SetStatus(500)
	n.Subscribe(object{"url": receiver.URL, "retrySchedule": []string{"100ms", "400ms"}})
	id := n.Publish("acme", "pet.adopted", `1`)
	delivery := n.WaitForDeliveries("status=failed", 1)[0]["id"].(string)

	requests := receiver.GetRequests()
	require.Len(t, requests, 3)
	require.GreaterOrEqual(t, requests[1].At.Sub(requests[0].At), 80*time.Millisecond)
	require.GreaterOrEqual(t, requests[2].At.Sub(requests[1].At), 320*time.Millisecond)
	deadLetters := n.List("/v1/dead-letters")
	require.Equal(t, "exhausted", deadLetters[0]["reason"])
	require.Contains(t, deadLetters[0]["lastError"], "500")

	// A redelivery restarts the retry schedule, and can be repeated after it fails.
	n.Do("POST", "/v1/deliveries/"+delivery+"/redeliver", nil).RequireStatus(202)
	receiver.WaitForRequests(6)
	n.WaitForDeliveries("status=failed", 1)
	receiver.SetStatus(204)
	n.Do("POST", "/v1/events/"+id+"/redeliver", nil).RequireStatus(202)
	require.EqualValues(t, 7, n.WaitForDeliveries("status=succeeded", 1)[0]["attempts"])
	for i, request := range receiver.GetRequests() {
		require.Equal(t, id, request.ID())
		require.Equal(t, fmt.Sprint(i+1), request.Header.Get("X-Webhook-Attempt"))
	}
	require.Empty(t, n.List("/v1/dead-letters"))
	require.Len(t, n.List("/v1/deliveries/"+delivery+"/attempts"), 7)
}

func TestResponseStatusDeterminesOutcome(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	for status, expected := range map[int]struct {
		attempts int
		reason   string
	}{
		200: {1, ""}, 204: {1, ""}, 299: {1, ""}, 301: {1, "rejected"}, 302: {1, "rejected"}, 400: {1, "rejected"}, 404: {1, "rejected"},
		410: {1, "rejected"}, 408: {2, "exhausted"}, 429: {2, "exhausted"}, 500: {2, "exhausted"}, 503: {2, "exhausted"},
	} {
		receiver := testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			_, _ = w.Write([]byte("<html>\x00\xff"))
		})
		customer := fmt.Sprint("c", status)
		id := n.Subscribe(object{"customer": customer, "url": receiver.URL, "retrySchedule": []string{"1ms"}}).ID
		n.Publish(customer, "pet.adopted", `1`)
		n.WaitForDeliveries("status=pending", 0)
		require.Len(t, receiver.GetRequests(), expected.attempts, status)
		deadLetters := n.List("/v1/dead-letters?customer=" + customer)
		if expected.reason == "" {
			require.Empty(t, deadLetters, status)
		} else {
			require.Equal(t, expected.reason, deadLetters[0]["reason"], status)
		}
		subscription := n.Do("GET", "/v1/subscriptions/"+id, nil).Object()
		require.Equal(t, status == 410, subscription["status"] == "disabled", status)
		require.Equal(t, expected.reason != "", subscription["failingSince"] != nil, status)
	}
}

func TestTimeoutIsRetried(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, blockUntilCancelled)
	n.Subscribe(object{"url": receiver.URL, "timeout": "100ms", "retrySchedule": []string{"1ms"}})
	n.Publish("acme", "pet.adopted", `1`)
	require.EqualValues(t, 2, n.WaitForDeliveries("status=failed", 1)[0]["attempts"])
}

func TestAddressIsCheckedAtDialTime(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t, withRole(node.RoleAPI)), testkit.NewReceiver(t, nil)
	n.Subscribe(object{"url": receiver.URL})
	n.Publish("acme", "pet.adopted", `1`)
	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL), func(c *node.Config) { c.Egress.AllowNetworks = nil })
	n.WaitForDeliveries("status=failed", 1)
	require.Equal(t, "blocked", n.List("/v1/dead-letters")[0]["reason"])
	require.Empty(t, receiver.GetRequests())
}

func TestSubscriptionsRetryIndependently(t *testing.T) {
	t.Parallel()
	n, oneRetry, threeRetries := testkit.StartNode(t), testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	oneRetry.SetStatus(500)
	threeRetries.SetStatus(500)
	n.Subscribe(object{"url": oneRetry.URL, "retrySchedule": []string{"1ms"}})
	n.Subscribe(object{"url": threeRetries.URL, "retrySchedule": []string{"1ms", "1ms", "1ms"}})
	n.Publish("acme", "pet.adopted", `1`)
	n.WaitForDeliveries("status=failed", 2)
	require.Len(t, oneRetry.GetRequests(), 2)
	require.Len(t, threeRetries.GetRequests(), 4)
}

func TestRedeliveringPendingDeliverySendsItImmediatelyAndOnce(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	receiver.SetStatus(500)
	n.Subscribe(object{"url": receiver.URL, "retrySchedule": []string{"1h", "1h"}})
	id := n.Publish("acme", "pet.adopted", `1`, object{"externalId": "order-7"})
	waitForRowCount(t, n, "attempts", 1)
	receiver.SetStatus(200)
	n.Do("POST", "/v1/events/order-7/redeliver", nil).RequireStatus(202)
	n.WaitForDeliveries("status=succeeded&eventId="+id, 1)
	require.Len(t, receiver.GetRequests(), 2)
	require.Equal(t, "order-7", receiver.GetRequests()[1].ID())
}

func TestDeliveryIsNotSentBeforeDeliverAt(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	n.Subscribe(object{"url": receiver.URL})
	deliverAt := time.Now().Add(time.Second).Truncate(time.Millisecond)
	n.Publish("acme", "pet.adopted", `1`, object{"deliverAt": deliverAt})
	require.False(t, receiver.NextRequest().At.Before(deliverAt))
}

func TestFilterSelectsEventsAndFilterErrorCreatesDeadLetter(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	n.Subscribe(object{"url": receiver.URL, "filter": "data.total > 100"})
	n.Publish("acme", "order.paid", `{"total":5}`)
	n.Publish("acme", "order.paid", `{}`)
	n.Publish("acme", "order.paid", `{"total":"many"}`)
	id := n.Publish("acme", "order.paid", `{"total":100.5}`)
	require.Equal(t, id, receiver.NextRequest().ID())
	require.Len(t, n.List("/v1/deliveries"), 2)
	require.Equal(t, "filter", n.List("/v1/dead-letters")[0]["reason"])
}

func TestEveryDeliveryIsSentOnceAcrossThreeNodes(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL), withRole(node.RoleDispatcher))
	n.Subscribe(object{"url": receiver.URL})
	publishEvents(n, 3000, nil)
	waitForRowCount(t, n, "finished_deliveries", 3000)
	receivedIDs := map[string]bool{}
	for _, request := range receiver.GetRequests() {
		receivedIDs[request.ID()] = true
	}
	require.Len(t, receivedIDs, 3000)
	require.Len(t, receiver.GetRequests(), 3000)
	waitForRowCount(t, n, "backlogs", 0)
}
