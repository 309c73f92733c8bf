package api_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/receiver"
)

func TestPatternsMatchProviderEventNames(t *testing.T) {
	t.Parallel()
	const order, account = "shopify.orders/create", "stripe.v2.core.account_requirements_.updated"
	expectedNames := map[string]string{
		"shopify.orders.*": order, "shopify.orders/*": order, order: order,
		"stripe.v2.core.account[requirements].updated": account, "stripe.v2.core.account[requirements].*": account, account: account,
	}
	n, endpoint := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	subscribe := func(pattern string) string {
		return n.Subscribe(testkit.Object{"url": endpoint.URL + "/" + fmt.Sprint(len(n.List("/v1/subscriptions"))), "events": []string{pattern}}).ID
	}
	subscriptions, listeners := map[string]string{}, map[string]any{}
	for pattern := range expectedNames {
		subscriptions[pattern] = subscribe(pattern)
		listeners[pattern] = n.Do("POST", "/v1/listeners",
			testkit.Object{"customer": "acme", "events": []string{pattern}}).RequireStatus(http.StatusCreated).Object()["id"]
	}
	shopify, stripe := createShopifySource(n), createProviderSource(n, "stripe", receiver.Stripe, "Stripe-Signature")
	for _, topic := range []string{"orders/create", "orders_archive/create", "orders"} {
		shopify.withHeaders("X-Shopify-Topic", topic).acceptBody("{}")
	}
	stripe.acceptBody(`{"type":"v2.core.account[requirements].updated"}`)
	stripe.acceptBody(`{"type":"v2.core.account[identity].updated"}`)
	n.WaitForDeliveries("status=succeeded", len(expectedNames))

	for pattern, expected := range expectedNames {
		var polled struct{ Items []testkit.Object }
		n.Do("POST", fmt.Sprint("/v1/listeners/", listeners[pattern], "/poll"), "{}").Decode(&polled)
		for reader, items := range map[string][]testkit.Object{
			"listener":         polled.Items,
			"subscription":     n.List("/v1/deliveries?subscription=" + subscriptions[pattern]),
			"event history":    n.List("/v1/events?event=" + url.QueryEscape(pattern)),
			"delivery history": n.List("/v1/deliveries?subscription=" + subscriptions[pattern] + "&event=" + url.QueryEscape(pattern)),
		} {
			require.Len(t, items, 1, "%s with %s", reader, pattern)
			require.Equal(t, expected, items[0]["event"], "%s with %s", reader, pattern)
		}
		late := subscribe(pattern)
		require.EqualValues(t, 1, startBackfill(n, late), "backfill with %s", pattern)
	}
	n.WaitForDeliveries("status=succeeded", 2*len(expectedNames))
}
