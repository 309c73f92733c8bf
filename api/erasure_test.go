package api_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestErasureDeletesAllCustomerData(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, func(c *node.Config) { c.NoticeAfter = model.Duration(time.Second) })
	endpoint, rejecting := testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	rejecting.SetStatus(400)
	n.Do("PUT", "/v1/customers/acme", testkit.Object{"name": "private", "email": "private@acme.example"}).RequireStatus(200)
	n.Do("POST", "/v1/customers/acme/portal-links", nil).RequireStatus(201)
	n.Do("POST", "/v1/sources", testkit.Object{
		"name": "private", "customer": "acme", "provider": "github", "secret": "0123456789abcdef",
	}).RequireStatus(201)
	key := newRoleClient(n, "customer", "acme")
	sub := n.Subscribe(testkit.Object{"url": endpoint.URL + "/private", "description": "private"})
	n.Subscribe(testkit.Object{"url": rejecting.URL})
	paused := n.Subscribe(testkit.Object{"url": endpoint.URL})
	n.Do("POST", "/v1/subscriptions/"+paused.ID+"/pause", testkit.Object{"reason": "private"}).RequireStatus(200)
	n.Subscribe(testkit.Object{"url": endpoint.URL, "customer": "globex"})
	seedDeliveries(t, n, sub.ID, daysAgo(1), model.DeliverySucceeded, 2500) // more than a batch
	for range 3 {
		n.Publish("acme", "private.event", `1`, testkit.Object{"orderingKey": "private"})
	}
	testdb.Exec(t, n.DatabaseURL, `INSERT INTO hookline.outbox_rejections VALUES ($1, 'acme', 'private', '', '', '', '')`,
		model.NewID[model.EventID]())
	other := n.Publish("globex", "a", `1`)
	n.WaitForDeliveries("status=pending", 3)
	startRedelivery(n.Client, testkit.Object{"subscription": sub.ID, "reason": "private"})
	testkit.WaitUntil(t, "the operator's notice", func() bool { return len(n.List("/v1/events?customer=hookline")) > 0 })
	key.List("/v1/deliveries")
	require.Greater(t, len(findTablesContaining(t, n, "private")), 5)

	newRoleClient(n, "manager", "").Do("DELETE", "/v1/customers/acme", nil).RequireStatus(403)
	n.Do("DELETE", "/v1/customers/acme", nil).RequireStatus(204)
	key.Do("GET", "/v1/deliveries", nil).RequireStatus(401)
	for _, path := range []string{"/v1/customers/acme", "/v1/subscriptions/" + sub.ID} {
		n.Do("GET", path, nil).RequireStatus(404)
	}
	require.Empty(t, n.List("/v1/events?customer=acme"))
	n.Do("DELETE", "/v1/customers/acme", nil).RequireStatus(404)

	testkit.WaitUntil(t, "the erasure", func() bool { return countRows(t, n.DatabaseURL, "erasures") == 0 })
	require.Empty(t, findTablesContaining(t, n, "private"))
	require.Equal(t, []string{"audit_log"}, findTablesContaining(t, n, "acme"))
	require.Equal(t, []string{other}, collectField(n.List("/v1/events"), "id"))
	for table, rows := range map[string]int{"deliveries": 1, "attempts": 1, "ordering_keys": 0} {
		require.Equal(t, rows, countRows(t, n.DatabaseURL, table), table)
	}
	require.Len(t, endpoint.GetRequests(), 4, "pending deliveries must not be sent")
}

func TestDataCreatedAfterErasureIsRetained(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, func(c *node.Config) { c.Role = node.RoleAPI }) // no dispatcher deletes the history yet
	oldEndpoint, newEndpoint := testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	n.Subscribe(testkit.Object{"url": oldEndpoint.URL})
	n.Publish("acme", "a", `1`)
	erased := n.Publish("acme", "a", `1`, testkit.Object{"idempotencyKey": "k"})
	n.Publish("eventsonly", "a", `1`)
	n.Do("DELETE", "/v1/customers/acme", nil).RequireStatus(204)
	n.Do("DELETE", "/v1/customers/eventsonly", nil).RequireStatus(204)

	sub := n.Subscribe(testkit.Object{"url": newEndpoint.URL})
	key := newRoleClient(n, "customer", "acme")
	retained := n.Publish("acme", "a", `1`, testkit.Object{"idempotencyKey": "k"})
	require.NotEqual(t, erased, retained)
	require.Equal(t, retained, n.Publish("acme", "a", `1`, testkit.Object{"idempotencyKey": "k"}))
	require.Equal(t, []string{retained}, collectField(key.List("/v1/events"), "id"))
	require.Equal(t, []string{retained}, collectField(key.List("/v1/deliveries"), "eventId"))
	key.Do("POST", "/v1/events/"+erased+"/redeliver", nil).RequireStatus(404)
	require.Zero(t, startRedelivery(key, testkit.Object{
		"select": "backfill", "subscription": sub.ID, "since": time.Now().Add(-time.Hour),
	}).Matched)

	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
	testkit.WaitUntil(t, "the erasure", func() bool { return countRows(t, n.DatabaseURL, "erasures") == 0 })
	require.Equal(t, retained, newEndpoint.NextRequest().ID())
	require.Equal(t, 1, countRows(t, n.DatabaseURL, "events"))
	require.Len(t, key.List("/v1/subscriptions"), 1)
	require.Empty(t, oldEndpoint.GetRequests())
}
