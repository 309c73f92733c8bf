package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/receiver"
)

func TestEventPageShowsLargeSourceEventWithProviderHeaders(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	source := n.Do("POST", "/v1/sources", testkit.Object{"name": "shopify", "customer": "acme", "provider": "shopify", "secret": "secret"}).
		Object()["id"]
	body := `"` + strings.Repeat("é", 3<<20) + `"`
	signature := receiver.Base64.Sign(nil, receiver.Message{Body: []byte(body)}, receiver.Base64.Key("secret"))
	id := n.WithHeader("X-Shopify-Hmac-Sha256", string(signature)).WithHeader("X-Shopify-Topic", "products/delete").
		WithHeader("X-Shopify-Shop-Domain", "<b>.myshopify.com").
		Do("POST", fmt.Sprint("/in/", source), body).RequireStatus(http.StatusAccepted).Object()["id"]

	console := signInToConsole(t, n, model.RoleSupport)
	page := console.getPage(fmt.Sprint("/events/", id)).requireStatus(http.StatusOK)
	require.Contains(t, page.getText(), "x-shopify-shop-domain: <b>.myshopify.com")
	require.Less(t, len(page.body), 100<<10)
	require.True(t, body == console.getPage(fmt.Sprint("/events/", id, "/payload")).requireStatus(http.StatusOK).body, "downloaded payload")
}
