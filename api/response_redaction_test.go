package api_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

const (
	echoedHeaderValue = "Xk9&mP2v+Zq7w"
	echoedPathToken   = "q8ZrT1uVb3KxN0aLw9Yg"
)

func TestEchoedCredentialsAreHiddenInAttemptsAndTests(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	support := newRoleClient(n, "support", "")
	endpoint := testkit.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
		echo := r.Header.Get("X-Key") + " " + r.Header.Get("Webhook-Signature") + " " + r.URL.Path
		fmt.Fprintln(w, "rejected:", html.EscapeString(echo), strings.ReplaceAll(echo, "+", `\u002B`), url.QueryEscape(html.EscapeString(echo)))
	})
	sub := n.Subscribe(testkit.Object{
		"url": endpoint.URL + "/services/" + echoedPathToken, "headers": testkit.Object{"X-Key": echoedHeaderValue},
	})
	n.Publish("acme", "pet.adopted", `{}`)
	attemptsPath := "/v1/deliveries/" + n.WaitForDeliveries("status=failed", 1)[0]["id"].(string) + "/attempts"

	supportAttempts := []testkit.Object{
		support.List(attemptsPath)[0], support.Do("POST", "/v1/subscriptions/"+sub.ID+"/test", nil).RequireStatus(200).Object(),
	}
	require.NotContains(t, fmt.Sprint(supportAttempts), echoedPathToken)
	for _, attempt := range append(supportAttempts, n.List(attemptsPath)[0]) {
		require.Regexp(t, `^rejected:([ *+=,/]|v1|services)+\n$`, attempt["responseBody"])
	}
}

func TestAttemptsStoredWithoutRequestRecordAreRedacted(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	support := newRoleClient(n, "support", "")
	endpoint := testkit.NewReceiver(t, nil)
	n.Subscribe(testkit.Object{"url": endpoint.URL, "headers": testkit.Object{"X-Key": echoedHeaderValue}})
	n.Publish("acme", "pet.adopted", `{}`)
	deliveryID := n.WaitForDeliveries("status=succeeded", 1)[0]["id"].(string)
	var id model.DeliveryID
	parseID(t, &id, deliveryID)

	for _, test := range []struct{ stored, expectedForSupport, expectedForAdmin string }{
		{stored: "order not found", expectedForSupport: "order not found", expectedForAdmin: "order not found"},
		{stored: "bad key Xk9&amp;mP2v+Zq7w", expectedForAdmin: "bad key *************"},
		{stored: `previous\u002Bcredential`, expectedForAdmin: `previous\u002Bcredential`},
		{
			stored: "Cannot POST /services/" + echoedPathToken, expectedForSupport: "Cannot POST ***", expectedForAdmin: "Cannot POST /services/********************",
		},
	} {
		exchange := n.DB.Keys().Encrypt(id, []byte(endpoint.URL+"/services/"+echoedPathToken+"\n"+test.stored))
		testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.attempts SET exchange = $1`, exchange)
		path := "/v1/deliveries/" + deliveryID + "/attempts"
		attempt := support.List(path)[0]
		require.Equal(t, test.expectedForSupport, attempt["responseBody"])
		require.Equal(t, test.expectedForSupport == "", attempt["responseBodyHidden"] == true)
		require.NotContains(t, attempt["url"], echoedPathToken)
		require.Equal(t, test.expectedForAdmin, n.List(path)[0]["responseBody"])
	}
}
