package interop

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	cloudevents "github.com/cloudevents/sdk-go/v2"
	"github.com/google/go-github/v93/github"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
	"github.com/stripe/stripe-go/v87"
	stripehook "github.com/stripe/stripe-go/v87/webhook"

	"example.com/hookline/internal/testkit"
)

// nonCanonicalJSON changes if it is decoded and encoded again.
const nonCanonicalJSON = `{"price":10.50,"name":"Nguyễn"}`

func toHTTPRequest(r testkit.Request) *http.Request {
	return &http.Request{Method: http.MethodPost, Header: r.Header, Body: io.NopCloser(bytes.NewReader(r.Body))}
}

func verifyStandard(r testkit.Request, secret string) error {
	verifier, err := standard.NewWebhook(secret)
	if !strings.HasPrefix(secret, "whsec_") {
		verifier, err = standard.NewWebhookRaw([]byte(secret))
	}
	if err != nil {
		return err
	}
	return verifier.Verify(r.Body, r.Header)
}

func TestThirdPartyLibrariesVerifyRequestsDuringRotation(t *testing.T) {
	t.Parallel()
	node := testkit.StartNode(t)
	for name, test := range map[string]struct {
		fields             testkit.Object
		data               string
		hasSingleSignature bool // the new secret signs only once the overlap is over
		verify             func(r testkit.Request, secret string) error
	}{
		"envelope": {fields: testkit.Object{}, data: nonCanonicalJSON, verify: verifyStandard},
		"standard": {fields: testkit.Object{"format": "standard", "ed25519": true, "secret": "imported"}, data: nonCanonicalJSON,
			verify: verifyStandard},
		"stripe": {
			fields: testkit.Object{"format": "raw", "signature": testkit.Object{"scheme": "stripe", "header": "Stripe-Signature"}},
			data: fmt.Sprintf(`{"id":"evt_1","object":"event","api_version":%q,"type":"charge.succeeded","data":{"object":%s}}`,
				stripe.APIVersion, nonCanonicalJSON),
			verify: func(r testkit.Request, secret string) error {
				_, err := stripehook.ConstructEvent(r.Body, r.Header.Get("Stripe-Signature"), secret)
				return err
			},
		},
		"github": {
			fields: testkit.Object{
				"format": "raw", "signature": testkit.Object{"header": "X-Hub-Signature-256"},
				"idHeader": "X-GitHub-Delivery", "headers": testkit.Object{"X-GitHub-Event": "push"},
			},
			data: `{"ref":"refs/heads/main","pusher":` + nonCanonicalJSON + `}`, hasSingleSignature: true,
			verify: func(r testkit.Request, secret string) error {
				payload, err := github.ValidatePayload(toHTTPRequest(r), []byte(secret))
				if err != nil {
					return err
				}
				event, err := github.ParseWebHook(github.WebHookType(toHTTPRequest(r)), payload)
				if push, ok := event.(*github.PushEvent); !ok || push.GetPusher().GetName() != "Nguyễn" ||
					github.DeliveryID(toHTTPRequest(r)) != r.ID() {
					return fmt.Errorf("unexpected event %v: %w", event, err)
				}
				return nil
			},
		},
		"cloudevents": {
			fields: testkit.Object{"format": "cloudevents"}, data: nonCanonicalJSON,
			verify: func(r testkit.Request, secret string) error {
				event, err := cloudevents.NewEventFromHTTPRequest(toHTTPRequest(r))
				if err != nil || event.Validate() != nil || event.ID() != r.ID() || event.Type() != "pet.adopted" ||
					string(event.Data()) != nonCanonicalJSON {
					return fmt.Errorf("unexpected event %v: %w", event, err)
				}
				return verifyStandard(r, secret)
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			api, endpoint, customer := testkit.NewClient(t, node.URL, node.AdminKey), testkit.NewReceiver(t, nil), `"`+name+` & sons"`
			test.fields["customer"], test.fields["url"] = customer, endpoint.URL
			sub := api.Subscribe(test.fields)
			publishAndVerify := func(secrets ...string) (accepted []bool) {
				api.Publish(customer, "pet.adopted", test.data)
				request := endpoint.NextRequest()
				require.Contains(t, string(request.Body), nonCanonicalJSON)
				for _, secret := range secrets {
					accepted = append(accepted, test.verify(request, secret) == nil)
				}
				return accepted
			}
			rotate := func(overlap string) string {
				var rotated struct{ Secret string }
				api.Do("POST", "/v1/subscriptions/"+sub.ID+"/secret/rotate", testkit.Object{"overlap": overlap}).
					RequireStatus(http.StatusOK).Decode(&rotated)
				return rotated.Secret
			}

			require.Equal(t, []bool{true, false}, publishAndVerify(sub.Secret, "another secret"))
			second := rotate("1h")
			require.Equal(t, []bool{true, !test.hasSingleSignature}, publishAndVerify(sub.Secret, second))
			third := rotate("0s")
			require.Equal(t, []bool{false, false, true}, publishAndVerify(sub.Secret, second, third))
		})
	}
}

// The Standard Webhooks library has only v2a, so this checks v1a directly, as the specification describes.
func TestPublicKeyVerifiesV1aSignature(t *testing.T) {
	t.Parallel()
	node, endpoint := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	sub := node.Subscribe(testkit.Object{"url": endpoint.URL, "ed25519": true})
	var subscription struct{ PublicKey string }
	node.Do("GET", "/v1/subscriptions/"+sub.ID, nil).Decode(&subscription)
	node.Publish("acme", "pet.adopted", nonCanonicalJSON)

	r := endpoint.NextRequest()
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(subscription.PublicKey, "whpk_"))
	require.NoError(t, err)
	_, encoded, _ := strings.Cut(r.Header.Get("Webhook-Signature"), " v1a,")
	signature, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(t, err)
	require.True(t, ed25519.Verify(key, fmt.Appendf(nil, "%s.%s.%s", r.ID(), r.Header.Get("Webhook-Timestamp"), r.Body), signature))
}
