package dispatcher_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestLateRetryAfterFromOldURLIsIgnored(t *testing.T) {
	t.Parallel()
	respond := make(chan struct{})
	n, newReceiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	oldReceiver := testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		<-respond
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	id := n.Subscribe(object{"url": oldReceiver.URL, "timeout": "30s", "retrySchedule": []string{"1ms"}}).ID
	n.Publish("acme", "pet.adopted", `1`)
	oldReceiver.NextRequest()
	n.Do("PATCH", "/v1/subscriptions/"+id, object{"url": newReceiver.URL}).RequireStatus(200)
	n.Publish("acme", "pet.adopted", `2`)
	newReceiver.NextRequest()
	close(respond)
	n.WaitForDeliveries("status=succeeded", 2)
}

func TestSlowPayloadLoadDoesNotUseOldURL(t *testing.T) {
	t.Parallel()
	api := testkit.StartNode(t, withRole(node.RoleAPI))
	oldReceiver, newReceiver := testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	id := api.Subscribe(object{"url": oldReceiver.URL}).ID
	api.Publish("acme", "pet.adopted", `1`)
	// Every read of the event now waits for the lock, and then for longer than the second within which a change takes effect.
	testdb.Exec(t, api.DatabaseURL, `ALTER TABLE hookline.events RENAME TO stored_events;
		CREATE FUNCTION public.delay_read(id uuid) RETURNS boolean LANGUAGE sql COST 10000
			RETURN (SELECT pg_sleep(1.1) IS NOT NULL FROM pg_advisory_xact_lock_shared(1));
		CREATE VIEW hookline.events AS SELECT * FROM hookline.stored_events WHERE public.delay_read(id)`)
	lockHolder, err := pgx.Connect(t.Context(), api.DatabaseURL)
	require.NoError(t, err)
	defer lockHolder.Close(t.Context())
	_, err = lockHolder.Exec(t.Context(), `SELECT pg_advisory_lock(1)`)
	require.NoError(t, err)
	testkit.StartNode(t, testkit.WithDatabase(api.DatabaseURL))
	waitForRowCount(t, api, "pending_deliveries WHERE claimed_by IS NOT NULL", 1)
	api.Do("PATCH", "/v1/subscriptions/"+id, object{"url": newReceiver.URL}).RequireStatus(200)
	require.NoError(t, lockHolder.Close(t.Context()))
	waitForRowCount(t, api, "finished_deliveries", 1)
	require.Empty(t, oldReceiver.GetRequests())
	require.Len(t, newReceiver.GetRequests(), 1)
}

func TestDisablingOrderingReleasesBlockedDeliveries(t *testing.T) {
	t.Parallel()
	const eventCount = 2500 // more than one batch
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	id := n.Subscribe(object{"url": receiver.URL}).ID
	n.Publish("acme", "pet.adopted", `0`, object{"orderingKey": "a", "deliverAt": time.Now().Add(time.Hour)})
	publishEvents(n, eventCount, func(int) object { return object{"orderingKey": "a"} })
	n.Do("PATCH", "/v1/subscriptions/"+id, object{"ordered": false}).RequireStatus(200)
	waitForRowCount(t, n, "finished_deliveries", eventCount)
	require.Len(t, receiver.GetRequests(), eventCount)
	require.Equal(t, 1, countRows(t, n, "pending_deliveries"), "the scheduled delivery still waits")
}

func TestEnablingOrderingOrdersPendingDeliveries(t *testing.T) {
	t.Parallel()
	const eventCount, keyCount = 2500, 250 // more than one batch
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	path := "/v1/subscriptions/" + n.Subscribe(object{"url": receiver.URL, "format": "raw", "ordered": false}).ID
	n.Do("POST", path+"/pause", nil).RequireStatus(200)
	publishEvents(n, eventCount, func(i int) object { return object{"orderingKey": fmt.Sprint(i % keyCount)} })
	waitForRowCount(t, n, "river_job WHERE kind = 'deliver' AND state <> 'completed'", 0)
	n.Do("PATCH", path, object{"ordered": true}).RequireStatus(200)
	n.Publish("acme", "pet.adopted", fmt.Sprint(eventCount), object{"orderingKey": "0"})
	waitForRowCount(t, n, "pending_deliveries WHERE NOT held", keyCount)

	n.Do("POST", path+"/resume", nil).RequireStatus(200)
	requireOrderedByKey(t, receiver.WaitForRequests(eventCount+1), keyCount)
	waitForRowCount(t, n, "ordering_keys", 0)
}
