package dispatcher_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestRequeueKeepsDeliverAt(t *testing.T) {
	t.Parallel()
	since, deliverAt := time.Now().Add(-time.Hour), time.Now().Add(7*24*time.Hour).Truncate(time.Second)
	for _, method := range []string{"resume", "delivery", "event", "bulk", "backfill"} {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
			receiver.SetStatus(http.StatusGone)
			subscriptionID := n.Subscribe(object{"url": receiver.URL}).ID
			resumePath := "/v1/subscriptions/" + subscriptionID + "/resume"
			eventID := n.Publish("acme", "reminder.due", `1`, object{"deliverAt": deliverAt})
			waitForRowCount(t, n, "backlogs", 1)
			n.Publish("acme", "pet.adopted", `2`)
			waitForRowCount(t, n, "dead_letters", 2)
			receiver.SetStatus(http.StatusOK)

			if method != "resume" {
				n.Do("POST", resumePath, nil).RequireStatus(200)
			}
			switch method {
			case "resume":
				n.Do("POST", resumePath, object{"redeliverSince": since}).RequireStatus(200)
			case "delivery":
				deliveryID := n.List("/v1/deliveries?event=reminder.due")[0]["id"].(string)
				n.Do("POST", "/v1/deliveries/"+deliveryID+"/redeliver", nil).RequireStatus(202)
			case "event":
				n.Do("POST", "/v1/events/"+eventID+"/redeliver", nil).RequireStatus(202)
			case "bulk":
				n.Do("POST", "/v1/redeliveries", object{"customer": "acme"}).RequireStatus(202)
			case "backfill":
				addedID := n.Subscribe(object{"url": receiver.URL}).ID
				n.Do("POST", "/v1/redeliveries", object{"subscription": addedID, "select": "backfill", "since": since}).RequireStatus(202)
			}
			waitForRowCount(t, n, "redeliveries WHERE finished_at IS NULL", 0)
			const countScheduled = `SELECT count(*) FROM hookline.pending_deliveries WHERE due_at = $1`
			require.Equal(t, 1, testdb.QueryValue[int](t, n.DatabaseURL, countScheduled, deliverAt))
		})
	}
}
