package message_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/internal/message"
	"example.com/hookline/internal/model"
)

func TestRebuiltRequestEqualsSentRequest(t *testing.T) {
	t.Parallel()
	require.EqualValues(t, "v="+model.Version, message.NewBuilder(&model.Subscription{Format: model.FormatEnvelope}).EncodeRecord())
	rapid.Check(t, func(t *rapid.T) {
		drawOne := func(label string, values ...string) string { return rapid.SampledFrom(values).Draw(t, label) }
		sub := &model.Subscription{
			URL:      drawOne("url", "https://a.example", "https://user:hunter2@a.example"),
			Format:   model.Format(drawOne("format", "envelope", "standard", "cloudevents", "raw")),
			IDHeader: drawOne("idHeader", "", "X-Id"),
			Signature: model.Signature{
				Scheme: drawOne("scheme", "", "hex", "stripe", "svix", "none"), Header: drawOne("header", "", "X-My-Signature"),
			},
			Headers: map[string]string{drawOne("name", "x-a&b#+%", "accept", "authorization"): "hunter2"},
			Secrets: []model.Secret{{Text: "hunter2"}},
		}
		builder, event := message.NewBuilder(sub), newTestEvent()
		sent := builder.Build(event, 2, signedAt)
		attempt := model.Attempt{Number: 2, StartedAt: signedAt.UTC(), RequestRecord: builder.EncodeRecord()}
		require.NotContains(t, attempt.RequestRecord, "hunter2")

		rebuilt, ok := message.RebuildRequest(&attempt, event)
		require.True(t, ok)
		require.Equal(t, sent.Body, rebuilt.Body)
		for name := range sent.Header {
			if _, custom := sub.Headers[name]; custom || name == "Authorization" || strings.HasSuffix(name, "ignature") {
				sent.Header[name] = []string{model.Redacted}
			}
		}
		require.Equal(t, sent.Header, rebuilt.Header)
	})
}

func TestProviderHeadersAreForwardedUnlessOverridden(t *testing.T) {
	t.Parallel()
	event := newTestEvent()
	event.ProviderHeaders = map[string]string{
		"x-shopify-shop-domain": "pets.myshopify.com", "x-shopify-topic": "provider", "x-github-delivery": "provider",
		"x-webhook-event": "provider", "connection": "close", "x-invalid": "a\nb",
	}
	sub := &model.Subscription{IDHeader: "X-GitHub-Delivery", Headers: map[string]string{"X-Shopify-Topic": "custom"}}
	header := message.NewBuilder(sub).Build(event, 1, signedAt).Header
	for name := range event.ProviderHeaders {
		_, forwarded := header[name]
		require.Equal(t, name == "x-shopify-shop-domain", forwarded, name)
	}
	require.Equal(t, "pets.myshopify.com", message.BuildCanonicalRequest(sub, event, 1, signedAt).Header.Get("X-Shopify-Shop-Domain"))
}
