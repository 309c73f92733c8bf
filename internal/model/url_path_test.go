package model_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
)

const testOrigin = "https://example.com"

func TestPathTokensAreRedacted(t *testing.T) {
	for path, expected := range map[string]string{
		"/services/T01/B02/q8ZrT1uVb3KxN0aLw9Yg":                 "/services/T01/B02/***",
		"/services/T024BE7LD/B05QX1MN2AB/q8ZrT1uVb3KxN0aLw9Yg":   "/services/T024BE7LD/B05QX1MN2AB/***",
		"/api/webhooks/112233445566778899/aB3-x_9QzLm0Pq7/slack": "/api/webhooks/112233445566778899/***/slack",

		"/webhookb2/0b1c2d3e-aaaa-4bbb-8ccc-0123456789ab@0b1c2d3e-aaaa-4bbb-8ccc-0123456789ac/" +
			"IncomingWebhook/9f86d081884c7d65": "/webhookb2/***/IncomingWebhook/***",

		"/hooks/catch/1234567/bolate/":          "/hooks/catch/1234567/***/",
		"/bot123:ABC-DEF1234ghIkl/sendMessage":  "/***/sendMessage",
		"/bot123:ABC":                           "/***",
		"/0b1c2d3e-aaaa-4bbb-8ccc-0123456789ab": "/***",
		"/in/deadbeefcafe":                      "/in/***",
		"/in/83920174/orders":                   "/in/***/orders",
		"/in/4821-9930-1174":                    "/in/***",
		"/in/s3cr3t":                            "/in/***",
		"/in/xkqzjwvbnmtr":                      "/in/***",
		"/in/orders-q8ZrT1uV.json":              "/in/***",
		"/in/orders;token=q8ZrT1uV":             "/in/***",
		"/in/a%2Bb%2FQ9x%3D":                    "/in/***",
		"/trigger/order/with/key/sesame":        "/trigger/order/with/key/***",
	} {
		url := testOrigin + path
		assert.Equal(t, testOrigin+expected, model.RedactURL(url+"?a=b"))
		assert.Equal(t, testOrigin+expected, model.Actor{Role: model.RoleSupport}.RedactURL(url))
		assert.Equal(t, url, model.Actor{Role: model.RoleCustomer}.RedactURL(url))
	}
}

func TestPathNamesStayReadable(t *testing.T) {
	for _, path := range []string{
		"", "/", "/hooks/orders", "/api/v2/webhooks/order-created", "/wp-json/wc/v3/index.php", "/api/OrderCreated",
		"/api/2024-01-15/invoice.payment_failed", "/v1beta1/oauth2/callback", "/customers/42/notifications/", "/n8n/webhook-test",
		"/integrations/quickbooks/salesforce/hubspot/shopify", "/webhookreceiver/stripeWebhookHandler", "/HOOKS/acme/initech",
		"/bestellungen/commandes/pedidos", "/%E6%B3%A8%E6%96%87", "/hooks/healthy/flaky/slow", "/.netlify/functions/hookline",
	} {
		assert.Empty(t, model.ListPathCredentials(testOrigin+path), path)
		assert.Equal(t, testOrigin+path, model.RedactURL(testOrigin+path))
	}
}

func TestRandomTokensAreRedacted(t *testing.T) {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{lower, upper, digits, digits + "abcdef", lower + digits, lower + upper, lower + upper + digits + "-_"} {
		for range 1000 {
			token := make([]byte, 20+random.IntN(20))
			for i := range token {
				token[i] = alphabet[random.IntN(len(alphabet))]
			}
			require.Equal(t, []string{string(token)}, model.ListPathCredentials(testOrigin+"/hooks/"+string(token)))
		}
	}
}

func FuzzPathRedaction(f *testing.F) {
	for _, path := range []string{"a//b", "key/key/key", "123456/q8ZrT1uVb3", "hooks/catch/1/2/3", "%zz%ff/***", "token/123456/q8ZrT1uVb3"} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		url := testOrigin + "/" + path
		redacted := model.RedactURL(url)
		require.Equal(t, redacted, model.RedactURL(redacted))
		if !strings.ContainsAny(path, "?#*") {
			for _, credential := range model.ListPathCredentials(url) {
				redacted = strings.Replace(redacted, model.Redacted, credential, 1)
			}
			require.Equal(t, url, redacted)
		}
	})
}
