package api_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store/history"
)

func TestErasedHistoryIsHiddenBeforeItIsDeleted(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, func(c *node.Config) { c.Role = node.RoleAPI }) // no dispatcher deletes the history
	origin := testkit.NewReceiver(t, nil).URL
	n.Subscribe(testkit.Object{"url": origin, "customer": model.OperatorCustomerID})
	sub := n.Subscribe(testkit.Object{"url": origin + "/private"})
	other := n.Subscribe(testkit.Object{"url": origin, "customer": "globex"})
	seedDeliveries(t, n, sub.ID, daysAgo(1), model.DeliverySucceeded, 3)
	seedDeliveries(t, n, sub.ID, daysAgo(1), model.DeliveryFailed, 3)
	event := n.Publish("acme", "private.event", `1`)
	deliveries := collectField(n.List("/v1/deliveries"), "id")
	retained := seedDeliveries(t, n, other.ID, daysAgo(2), model.DeliveryFailed, 1)
	n.Do("POST", "/v1/subscriptions/"+sub.ID+"/pause", testkit.Object{"reason": "private"}).RequireStatus(200)
	startRedelivery(n.Client, testkit.Object{"subscription": sub.ID, "reason": "private"})
	require.NoError(t, history.SampleBacklog(t.Context(), n.DB))
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.subscriptions SET status = 'disabled' WHERE customer = 'acme'`)
	require.NoError(t, n.Maintainer.PublishNotices(t.Context(), time.Minute, false))
	require.Len(t, n.List("/v1/events?customer=hookline"), 1)

	n.Do("DELETE", "/v1/customers/acme", nil).RequireStatus(204)

	for _, path := range []string{"/v1/deliveries?limit=1", "/v1/deliveries?event=seeded", "/v1/dead-letters?limit=1"} {
		assert.Equal(t, retained, collectField(n.List(path), "id"), path)
	}
	assert.Equal(t, []string{other.ID}, collectField(n.List("/v1/dead-letters/groups"), "subscription"))
	for _, path := range []string{
		"/v1/deliveries?subscription=" + sub.ID, "/v1/deliveries?eventId=" + event, "/v1/deliveries?status=pending",
		"/v1/dead-letters/groups?subscription=" + sub.ID, "/v1/events?customer=hookline", "/v1/redeliveries",
	} {
		assert.Empty(t, n.List(path), path)
	}
	assert.Subset(t, n.Do("GET", "/v1/stats", nil).Object(), testkit.Object{"pending": 0.0, "deadLetters": 1.0})
	assert.NotRegexp(t, `"(backlog|pending|deadLetters)":[1-9]`,
		string(n.Do("GET", "/v1/stats?subscription="+sub.ID, nil).RequireStatus(200).Body))
	assert.NotContains(t, string(n.Do("GET", "/v1/audit-log", nil).RequireStatus(200).Body), "private")
	for _, text := range append([]string{event, sub.ID, "private", "erased"}, deliveries...) {
		assert.Empty(t, searchAs(t, n, "support", text), text)
	}
	for _, client := range []*testkit.Client{n.Client, newRoleClient(n, "customer", "acme")} { // a new customer with the same id
		for _, id := range deliveries {
			for _, route := range [][2]string{{"GET", ""}, {"GET", "/attempts"}, {"POST", "/redeliver"}} {
				assert.Equal(t, 404, client.Do(route[0], "/v1/deliveries/"+id+route[1], nil).Status, route)
			}
		}
	}
}
