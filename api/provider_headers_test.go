package api_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/receiver"
)

func createShopifySource(n *testkit.Node) providerClient {
	return createProviderSource(n, "shopify", receiver.Base64, "X-Shopify-Hmac-Sha256")
}

// startBackfill backfills the subscription with the last hour's events, and returns the count that it matched.
func startBackfill(n *testkit.Node, subscriptionID string) any {
	request := testkit.Object{"subscription": subscriptionID, "select": "backfill", "since": time.Now().Add(-time.Hour)}
	return n.Do("POST", "/v1/redeliveries", request).RequireStatus(http.StatusAccepted).Object()["matched"]
}

func TestProviderHeadersAreStoredFilteredAndForwarded(t *testing.T) {
	t.Parallel()
	n, live, backfilled := testkit.StartNode(t), testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	shopify := createShopifySource(n).withHeaders("X-Shopify-Topic", "products/delete", "X-Shopify-API-Version", "2026-01",
		"X-Shopify-Access-Token", "secret", "Authorization", "Basic secret", "Cookie", "a=secret", "X-Shopify-Name", "not\xffUTF-8")
	const filter = "headers['X-Shopify-Shop-Domain'] == 'a.myshopify.com'"
	n.Subscribe(testkit.Object{"url": live.URL, "filter": filter})

	id := shopify.withHeaders("X-Shopify-Shop-Domain", "a.myshopify.com").acceptBody(`{"id":1}`)
	shopify.withHeaders("X-Shopify-Shop-Domain", "b.myshopify.com").acceptBody(`{"id":1}`)
	published := n.Publish("acme", "pet.adopted", "{}")
	require.Equal(t, testkit.Object{
		"x-shopify-shop-domain": "a.myshopify.com", "x-shopify-api-version": "2026-01", "x-shopify-topic": "products/delete",
	},
		n.Do("GET", "/v1/events/"+id, nil).Object()["providerHeaders"])
	require.NotContains(t, n.Do("GET", "/v1/events/"+published, nil).Object(), "providerHeaders")
	require.EqualValues(t, 1, startBackfill(n, n.Subscribe(testkit.Object{"url": backfilled.URL, "filter": filter}).ID))

	n.WaitForDeliveries("status=succeeded", 2)
	require.Len(t, n.List("/v1/deliveries"), 2)
	for _, endpoint := range []*testkit.Receiver{live, backfilled} {
		header := endpoint.NextRequest().Header
		require.Equal(t, "a.myshopify.com", header.Get("X-Shopify-Shop-Domain"))
		require.Equal(t, "2026-01", header.Get("X-Shopify-Api-Version"))
		require.Empty(t, header.Get("X-Shopify-Hmac-Sha256"))
	}
}

func TestGitHubHeadersAreStoredWithoutSignatures(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	id := createGitHubSource(n).withHeaders("X-GitHub-Hook-ID", "7", "X-GitHub-Enterprise-Host", "git.example.com",
		"X-Hub-Signature", "sha1=00", "X-Shopify-Shop-Domain", "a.myshopify.com").acceptBody("{}")
	require.Equal(t, testkit.Object{"x-github-event": "push", "x-github-hook-id": "7", "x-github-enterprise-host": "git.example.com"},
		n.Do("GET", "/v1/events/"+id, nil).Object()["providerHeaders"])
}

func TestShopifyHeadersWithoutXPrefixAreAccepted(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	shopify := createProviderSource(n, "shopify", receiver.Base64, "Shopify-Hmac-Sha256").
		withHeaders("Shopify-Topic", "Product", "Shopify-Action", "update", "Shopify-Webhook-Id", "w1")
	require.Subset(t, n.Do("GET", "/v1/events/"+shopify.acceptBody("{}"), nil).Object(), testkit.Object{
		"event": "shopify.Product", "providerId": "w1",
		"providerHeaders": testkit.Object{"shopify-topic": "Product", "shopify-action": "update", "shopify-webhook-id": "w1"},
	})
	shopify.client.WithHeader("Shopify-Hmac-Sha256", "AAAA").Do("POST", shopify.path, "{}").RequireStatus(http.StatusUnauthorized)
}
