package api_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store/history"
)

// buildScheduledFields returns the publish fields that schedule an event 52 days ahead and make it searchable.
func buildScheduledFields() testkit.Object {
	return testkit.Object{
		"deliverAt": time.Now().Add(52 * 24 * time.Hour), "externalId": "ext-1", "orderingKey": "order-1", "idempotencyKey": "key-1",
	}
}

func TestScheduledEventIsHiddenFromCustomerUntilDue(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	endpoint := testkit.NewReceiver(t, nil)
	customer, support := newRoleClient(n, "customer", "acme"), newRoleClient(n, "support", "")
	sub := n.Subscribe(testkit.Object{"url": endpoint.URL})
	n.Subscribe(testkit.Object{"url": endpoint.URL, "filter": "int(data.price) > 0"}) // a dead letter
	deleted := n.Subscribe(testkit.Object{"url": endpoint.URL})                       // a cancelled delivery
	listener := customer.Do("POST", "/v1/listeners", testkit.Object{}).RequireStatus(201).Object()["id"].(string)
	event := n.Publish("acme", "price.raised", `{"price":"unannounced"}`, buildScheduledFields())
	n.Do("DELETE", "/v1/subscriptions/"+deleted.ID, nil).RequireStatus(204)
	n.WaitForDeliveries("status=cancelled", 1)
	deadLetter := n.WaitForDeliveries("status=failed", 1)[0]["id"].(string)
	deliveries := collectField(n.WaitForDeliveries("", 3), "id")

	listPaths := []string{
		"/v1/events", "/v1/events?externalId=ext-1", "/v1/events?orderingKey=order-1", "/v1/events?idempotencyKey=key-1", "/v1/events?event=price.*",
		"/v1/deliveries", "/v1/deliveries?eventId=ext-1", "/v1/deliveries?event=price.raised", "/v1/deliveries?subscription=" + sub.ID,
		"/v1/deliveries?status=cancelled", "/v1/dead-letters", "/v1/dead-letters/groups",
	}
	resourcePaths := []string{"/v1/events/" + event, "/v1/events/ext-1"}
	for _, id := range deliveries {
		resourcePaths = append(resourcePaths, "/v1/deliveries/"+id, "/v1/deliveries/"+id+"/attempts")
	}
	assertVisibility := func(client *testkit.Client, role string, expected bool) {
		t.Helper()
		for _, path := range listPaths {
			assert.Equal(t, expected, len(client.List(path)) > 0, "%s as %s", path, role)
		}
		for _, path := range resourcePaths {
			assert.Equal(t, map[bool]int{true: 200, false: 404}[expected], client.Do("GET", path, nil).Status, "%s as %s", path, role)
		}
		for _, text := range []string{event, "ext-1", "order-1", "key-1", deadLetter} {
			assert.Equal(t, expected, len(searchAs(t, n, role, text)) > 0, "search for %s as %s", text, role)
		}
		stats := client.Do("GET", "/v1/stats?customer=acme", nil).RequireStatus(200).Object()
		assert.Equal(t, expected, stats["pending"] != 0.0, "pending as %s", role)
		assert.Equal(t, expected, stats["deadLetters"] != 0.0, "deadLetters as %s", role)
	}
	assertVisibility(support, "support", true)
	assertVisibility(customer, "customer", false)
	for _, path := range []string{
		"/v1/events/" + event, "/v1/events/ext-1", "/v1/deliveries/" + deliveries[0], "/v1/deliveries/" + deliveries[1], "/v1/deliveries/" + deliveries[2],
	} {
		assert.Equal(t, 404, customer.Do("POST", path+"/redeliver", nil).Status, path)
	}
	assert.Equal(t, 404, customer.Do("DELETE", "/v1/dead-letters/"+deadLetter, nil).Status)

	due := n.Publish("acme", "price.listed", `{"price":1}`)
	polled := string(customer.Do("POST", "/v1/listeners/"+listener+"/poll", testkit.Object{}).RequireStatus(200).Body)
	require.Contains(t, polled, due)
	require.NotContains(t, polled, event)
	for _, request := range endpoint.WaitForRequests(2) {
		require.Equal(t, due, request.ID())
	}

	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.events SET deliver_at = now() WHERE deliver_at IS NOT NULL`)
	assertVisibility(customer, "customer", true)
}

func TestRedeliveryQueuesScheduledEventWithoutRevealingIt(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	endpoint := testkit.NewReceiver(t, nil)
	customer := newRoleClient(n, "customer", "acme")
	scheduled := n.Publish("acme", "a", `1`, buildScheduledFields())
	due := n.Publish("acme", "a", `2`)
	sub := n.Subscribe(testkit.Object{"url": endpoint.URL})
	backfill := testkit.Object{"select": "backfill", "subscription": sub.ID, "since": time.Now().Add(-time.Hour), "dryRun": true}
	require.EqualValues(t, 2, startRedelivery(n.Client, backfill).Matched)
	require.EqualValues(t, 1, startRedelivery(customer, backfill).Matched)

	delete(backfill, "dryRun")
	path := "/v1/redeliveries/" + startRedelivery(customer, backfill).ID
	testkit.WaitUntil(t, "the redelivery to finish", func() bool { return n.Do("GET", path, nil).Object()["status"] == "done" })
	for client, expected := range map[*testkit.Client]float64{n.Client: 2, customer: 1} {
		assert.Subset(t, client.Do("GET", path, nil).Object(), testkit.Object{"matched": expected, "queued": expected})
	}
	require.Equal(t, due, endpoint.NextRequest().ID())
	require.Equal(t, "deliverAt", n.WaitForDeliveries("eventId="+scheduled, 1)[0]["waitingFor"])
}

func TestBacklogChartOmitsScheduledEventsForCustomer(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	n.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})
	n.Publish("acme", "a", `1`, buildScheduledFields())
	testkit.WaitUntil(t, "a backlog sample", func() bool {
		require.NoError(t, history.SampleBacklog(t.Context(), n.DB))
		return countRows(t, n.DatabaseURL, "statistics") > 0
	})
	require.Contains(t, string(n.Do("GET", "/v1/stats?customer=acme", nil).Body), `"backlog":1`)
	require.NotContains(t, string(newRoleClient(n, "customer", "acme").Do("GET", "/v1/stats", nil).RequireStatus(200).Body), `"backlog":1`)
}
