package web_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestAttemptShowsRequestAsSentAfterSubscriptionChanges(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	receiver := testkit.NewReceiver(t, nil)
	sub := n.Subscribe(object{"url": receiver.URL, "format": "cloudevents", "idHeader": "X-Old-Id", "headers": object{"X-Old-Token": headerValue}})
	eventID := n.Publish("acme", "order.paid", `{"total":10.50}`)
	sent := receiver.NextRequest()
	deliveryID := n.WaitForDeliveries("status=succeeded", 1)[0]["id"].(string)
	support := signInToConsole(t, n, model.RoleSupport)
	getPageText := func() string {
		return support.getPage("/deliveries/" + deliveryID).requireStatus(http.StatusOK).getText()
	}
	requireSentRequest := func() {
		text := getPageText()
		for _, expected := range []string{string(sent.Body), "application/cloudevents+json", "X-Old-Id: " + eventID, "X-Old-Token: ***"} {
			require.Contains(t, text, expected)
		}
		require.NotContains(t, text, "X-New")
	}

	n.Do("PATCH", "/v1/subscriptions/"+sub.ID, object{"format": "raw", "idHeader": "X-New-Id", "headers": object{"X-New-Token": "1"}}).
		RequireStatus(http.StatusOK)
	requireSentRequest()
	n.Do("DELETE", "/v1/subscriptions/"+sub.ID, nil).RequireStatus(http.StatusNoContent)
	requireSentRequest()

	var id model.DeliveryID
	require.NoError(t, id.UnmarshalText([]byte(deliveryID)))
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.attempts SET exchange = $1`, n.DB.Keys().Encrypt(id, []byte(receiver.URL+"\nkey&amp;value")))
	text := getPageText()
	require.Contains(t, text, "this request were not recorded")
	require.Contains(t, text, "The response body is hidden from your role")
	require.NotContains(t, text, "webhook-id")
}
