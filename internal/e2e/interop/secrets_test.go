package interop

import (
	"crypto/ed25519"
	"encoding/base64"
	"net/http"
	"strconv"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/receiver"
)

var base64Secret = base64.StdEncoding.EncodeToString([]byte("thirty-two bytes of key material"))

func TestPastedSecretsVerifyWithStandardWebhooksLibrary(t *testing.T) {
	t.Parallel()
	node := testkit.StartNode(t)
	library, err := standard.NewWebhook(base64Secret)
	require.NoError(t, err)
	for i, secret := range []string{"whsec_" + base64Secret + " ", "\twhsec_" + base64Secret + "\n", "v1,whsec_" + base64Secret, base64Secret} {
		endpoint, customer := testkit.NewReceiver(t, nil), strconv.Itoa(i)
		sub := node.Subscribe(testkit.Object{"customer": customer, "url": endpoint.URL, "secret": secret})
		node.Publish(customer, "a", "1")
		request := endpoint.NextRequest()
		require.NoError(t, library.Verify(request.Body, request.Header), secret)
		require.NoError(t, verifyStandard(request, sub.Secret), "a receiver that keys with the text of %q", secret)
	}
}

func TestUnusableSecretsAreRejected(t *testing.T) {
	t.Parallel()
	node, endpoint := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	sub := node.Subscribe(testkit.Object{"url": endpoint.URL})
	for _, secret := range []string{
		"whsec_", "v1,whsec_", "whsec_==", " ", "a long enough secret ",
		`"whsec_` + base64Secret + `"`, "whsec_ " + base64Secret, "whpk_" + base64Secret,
	} {
		for path, body := range map[string]testkit.Object{
			"/v1/subscriptions": {"customer": "acme", "url": endpoint.URL, "events": []string{"*"}, "secret": secret},
			"/v1/subscriptions/" + sub.ID + "/secret/rotate": {"secret": secret},
		} {
			require.Equal(t, "secret", node.Do("POST", path, body).RequireStatus(http.StatusUnprocessableEntity).Object()["field"], secret)
		}
	}
	node.Do("POST", "/v1/sources", testkit.Object{"name": "in", "customer": "acme", "provider": "standard", "secret": "whsec_"}).
		RequireStatus(http.StatusUnprocessableEntity)
	_, err := receiver.New(receiver.Config{Secrets: []string{"whsec_"}})
	require.Error(t, err)
}

func TestRevokingRotationRejectsTheSameSecret(t *testing.T) {
	t.Parallel()
	node := testkit.StartNode(t)
	sub := node.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL, "secret": "whsec_" + base64Secret})
	source := node.Do("POST", "/v1/sources", testkit.Object{"name": "in", "customer": "acme", "provider": "standard", "secret": sub.Secret}).
		RequireStatus(http.StatusCreated).Object()
	for _, secret := range []string{sub.Secret, sub.Secret + " ", base64Secret} {
		body := testkit.Object{"secret": secret, "overlap": "0s"}
		node.Do("POST", "/v1/subscriptions/"+sub.ID+"/secret/rotate", body).RequireStatus(http.StatusUnprocessableEntity)
		node.Do("PATCH", "/v1/sources/"+source["id"].(string), body).RequireStatus(http.StatusUnprocessableEntity)
	}
}

func TestRotationAdviceGivesEachSecretsExpiry(t *testing.T) {
	t.Parallel()
	node := testkit.StartNode(t)
	sub := node.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})
	var first, second struct {
		Secret, Advice  string
		EarlierExpireAt []time.Time
	}
	node.Do("POST", "/v1/subscriptions/"+sub.ID+"/secret/rotate", `{"overlap":"7d"}`).RequireStatus(http.StatusOK).Decode(&first)
	node.Do("POST", "/v1/subscriptions/"+sub.ID+"/secret/rotate", `{"overlap":"1h"}`).RequireStatus(http.StatusOK).Decode(&second)
	require.Contains(t, second.Advice, first.Secret[:10]+"… also signs until "+second.EarlierExpireAt[0].Format(time.RFC3339))
	require.Contains(t, second.Advice, sub.Secret[:10]+"… also signs until "+second.EarlierExpireAt[1].Format(time.RFC3339))
}

func TestStandardWebhooksLibraryVerifiesEd25519(t *testing.T) {
	t.Parallel()
	node, endpoint := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	sub := node.Subscribe(testkit.Object{"url": endpoint.URL, "ed25519": true})
	publicKey := node.Do("GET", "/v1/subscriptions/"+sub.ID, nil).Object()["publicKey"].(string)
	node.Publish("acme", "a", nonCanonicalJSON)
	request := endpoint.NextRequest()
	library, err := standard.NewWebhookAsymmetric(sub.ID, []string{publicKey})
	require.NoError(t, err)
	require.NoError(t, library.Verify(request.Body, request.Header))
}

func TestSourcesAcceptStandardWebhooksLibrarySignatures(t *testing.T) {
	t.Parallel()
	node, body, now := testkit.StartNode(t), []byte(`{"type":"a"}`), time.Now()
	symmetric, err := standard.NewWebhook(base64Secret)
	require.NoError(t, err)
	v1, err := symmetric.Sign("msg_1", now, body)
	require.NoError(t, err)
	asymmetric, err := standard.NewWebhookAsymmetricSigner("whsk_" + base64.StdEncoding.EncodeToString(make([]byte, ed25519.SeedSize)))
	require.NoError(t, err)
	v2a, err := asymmetric.Sign("ep_1", "msg_1", now, body)
	require.NoError(t, err)

	for _, test := range []struct {
		secret, endpointID, signature string
		expectedStatus                int
	}{
		{base64Secret, "", v1, http.StatusAccepted},
		{"v1,whsec_" + base64Secret, "", v1, http.StatusAccepted},
		{asymmetric.PublicKey(), "ep_1", v2a, http.StatusAccepted},
		{asymmetric.PublicKey(), "ep_2", v2a, http.StatusUnauthorized},
		{asymmetric.PublicKey(), "", v2a, http.StatusUnauthorized},
	} {
		fields := testkit.Object{"name": "in", "customer": "acme", "provider": "standard", "secret": test.secret}
		if test.endpointID != "" {
			fields["endpointId"] = test.endpointID
		}
		source := node.Do("POST", "/v1/sources", fields).RequireStatus(http.StatusCreated).Object()
		node.WithKey("").WithHeader("Webhook-Id", "msg_1").WithHeader("Webhook-Timestamp", strconv.FormatInt(now.Unix(), 10)).
			WithHeader("Webhook-Signature", test.signature).
			Do("POST", "/in/"+source["id"].(string), body).RequireStatus(test.expectedStatus)
	}
}
