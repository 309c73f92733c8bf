package interop

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/google/uuid"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
	stripehook "github.com/stripe/stripe-go/v87/webhook"

	"example.com/hookline/internal/testkit"
)

const providerSecret = "whsec_c2VjcmV0LW9mLXRoZS1wcm92aWRlci0wMTIzNDU2"

// createSource creates a source with providerSecret, and returns the URL path that receives its webhooks.
func createSource(api *testkit.Client, name, customer, provider string) string {
	var created struct{ ID string }
	api.Do("POST", "/v1/sources", testkit.Object{"name": name, "customer": customer, "provider": provider, "secret": providerSecret}).
		RequireStatus(http.StatusCreated).Decode(&created)
	return "/in/" + created.ID
}

func computeProviderHMAC(body []byte) []byte {
	mac := hmac.New(sha256.New, []byte(providerSecret))
	mac.Write(body)
	return mac.Sum(nil)
}

// signGitHub returns the headers of a GitHub request. go-github has no signing function, so the signature is
// computed here and verified with go-github.
func signGitHub(t *testing.T, id, eventType, contentType string, body []byte) http.Header {
	header := http.Header{
		"Content-Type": {contentType}, "X-Github-Event": {eventType}, "X-Github-Delivery": {id},
		"X-Hub-Signature-256": {fmt.Sprintf("sha256=%x", computeProviderHMAC(body))},
	}
	_, err := github.ValidatePayload(toHTTPRequest(testkit.Request{Header: header, Body: body}), []byte(providerSecret))
	require.NoError(t, err)
	return header
}

func TestSourcesAcceptProviderSignatures(t *testing.T) {
	t.Parallel()
	const (
		id               = "b54557e4-bdd9-4b37-8a5f-bf7d70bcd043"
		pushPayload      = `{"repository":{"full_name":"octo/pets"},"it":` + nonCanonicalJSON + `}`
		chargePayload    = `{"id":"evt_1NG8Du2eZvKYlo2C","object":"event","type":"charge.succeeded","created":1773397800,"data":{"object":{"id":"ch_1"}}}`
		thinEventPayload = `{"id":"evt_2","object":"v2.core.event","type":"v1.billing.meter.no_meter_found","created":"2026-03-13T10:30:00.000Z","related_object":null}`
		occurredAt       = "2026-03-13T10:30:00Z"
	)
	type signer func(t *testing.T, body []byte, at time.Time) http.Header
	newGitHubSigner := func(eventType, contentType string) signer {
		return func(t *testing.T, body []byte, _ time.Time) http.Header {
			return signGitHub(t, id, eventType, contentType, body)
		}
	}
	signStripe := func(_ *testing.T, body []byte, at time.Time) http.Header {
		signed := stripehook.GenerateTestSignedPayload(&stripehook.UnsignedPayload{Payload: body, Secret: providerSecret, Timestamp: at})
		return http.Header{"Content-Type": {"application/json; charset=utf-8"}, "Stripe-Signature": {signed.Header + ",v0=00"}}
	}
	newStandardSigner := func(prefix string) signer {
		return func(t *testing.T, body []byte, at time.Time) http.Header {
			sender, err := standard.NewWebhook(providerSecret)
			require.NoError(t, err)
			signature, err := sender.Sign(id, at, body)
			require.NoError(t, err)
			return http.Header{prefix + "-Id": {id}, prefix + "-Timestamp": {strconv.FormatInt(at.Unix(), 10)}, prefix + "-Signature": {signature}}
		}
	}
	signShopify := func(_ *testing.T, body []byte, _ time.Time) http.Header {
		return http.Header{
			"X-Shopify-Topic": {"orders/create"}, "X-Shopify-Webhook-Id": {id}, "X-Shopify-Triggered-At": {occurredAt},
			"X-Shopify-Hmac-Sha256": {base64.StdEncoding.EncodeToString(computeProviderHMAC(body))},
		}
	}

	node := testkit.StartNode(t)
	for name, test := range map[string]struct {
		sign                               signer
		body, data                         string // the request body (data if empty), and the expected event data
		event, id, orderingKey, occurredAt string // the expected event fields
		signsTimestamp                     bool
	}{
		"github": {
			sign: newGitHubSigner("push", "application/json"), data: pushPayload,
			event: "push", id: id, orderingKey: "octo/pets",
		},
		"github-form": {
			sign: newGitHubSigner("push", "application/x-www-form-urlencoded"), body: "payload=" + url.QueryEscape(pushPayload), data: pushPayload,
			event: "push", id: id, orderingKey: "octo/pets",
		},
		"github-ping": {
			sign: newGitHubSigner("ping", "application/json"), data: `{"zen":"Keep it simple.","hook_id":1}`,
			event: "ping", id: id,
		},
		"stripe": {
			sign: signStripe, body: strings.ReplaceAll(chargePayload, ",", ",\n  "), data: chargePayload,
			event: "charge.succeeded", id: "evt_1NG8Du2eZvKYlo2C", orderingKey: "ch_1", occurredAt: occurredAt, signsTimestamp: true,
		},
		"stripe-thin": {
			sign: signStripe, data: thinEventPayload,
			event: "v1.billing.meter.no_meter_found", id: "evt_2", occurredAt: occurredAt, signsTimestamp: true,
		},
		"shopify": {
			sign: signShopify, data: `{"id":820982911946154508}`,
			event: "orders/create", id: id, orderingKey: "820982911946154508", occurredAt: occurredAt,
		},
		"standard": {
			sign: newStandardSigner("Webhook"), data: `{"type":"user.created","timestamp":"` + occurredAt + `"}`,
			event: "user.created", id: id, occurredAt: occurredAt, signsTimestamp: true,
		},
		"standard-svix": {
			sign: newStandardSigner("Svix"), data: `["no type"]`,
			event: "unknown", id: id, signsTimestamp: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			api, endpoint := testkit.NewClient(t, node.URL, node.AdminKey), testkit.NewReceiver(t, nil)
			provider, _, _ := strings.Cut(name, "-")
			path := createSource(api, "from", name, provider)
			api.Subscribe(testkit.Object{"customer": name, "url": endpoint.URL, "format": "raw", "events": []string{"from." + test.event}})
			body := []byte(cmp.Or(test.body, test.data))
			header := test.sign(t, body, time.Now())

			for _, index := range []int{0, len(body) / 2, len(body) - 1} {
				tampered := bytes.Clone(body)
				tampered[index] ^= 1
				postRequest(t, node.URL+path, header, tampered).RequireStatus(http.StatusUnauthorized)
			}
			if test.signsTimestamp {
				postRequest(t, node.URL+path, test.sign(t, body, time.Now().Add(-6*time.Minute)), body).RequireStatus(http.StatusUnauthorized)
			}
			firstResponse := postRequest(t, node.URL+path, header, body).RequireStatus(http.StatusAccepted).Object()
			require.Equal(t, firstResponse["id"], postRequest(t, node.URL+path, header, body).RequireStatus(http.StatusAccepted).Object()["id"])

			delivered := endpoint.NextRequest()
			require.Equal(t, []string{test.id, test.data}, []string{delivered.ID(), string(delivered.Body)})
			var listed struct {
				Items []struct{ Source, ProviderID, OrderingKey, OccurredAt, TraceID string }
			}
			api.Do("GET", "/v1/events?customer="+name, nil).Decode(&listed)
			require.Len(t, listed.Items, 1)
			event := listed.Items[0]
			require.Equal(t, []string{path, test.id, test.orderingKey}, []string{"/in/" + event.Source, event.ProviderID, event.OrderingKey})
			if test.occurredAt != "" { // the other providers send no time of the event
				require.Contains(t, event.OccurredAt, test.occurredAt)
			}
			require.Len(t, event.TraceID, 32)
			require.Contains(t, delivered.Header.Get("Traceparent"), event.TraceID)
		})
	}
}

func TestRealPayloadsPassThroughASourceUnchanged(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("../../../../shared/payloads/github.jsonl")
	if err != nil {
		t.Skip("shared/payloads/github.jsonl does not exist beside the checkout")
	}
	node, endpoint := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	path := createSource(node.Client, "github", "acme", "github")
	node.Subscribe(testkit.Object{"url": endpoint.URL, "format": "raw"})
	sent := map[string]string{}
	for payload := range bytes.SplitSeq(bytes.TrimSpace(file), []byte("\n")) {
		id := uuid.NewString()
		sent[id] = string(payload)
		postRequest(t, node.URL+path, signGitHub(t, id, "example", "application/json", payload), payload).RequireStatus(http.StatusAccepted)
	}
	require.Len(t, sent, 111)
	received := map[string]string{}
	for _, r := range endpoint.WaitForRequests(len(sent)) {
		received[r.ID()] = string(r.Body)
	}
	require.Equal(t, sent, received)
}
