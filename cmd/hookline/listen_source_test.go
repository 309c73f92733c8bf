package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/receiver"
)

func TestListenFiltersAndForwardsLargeSourceEvent(t *testing.T) {
	s, local := newCLIRunner(t), testkit.NewReceiver(t, nil)
	source := s.Do("POST", "/v1/sources", testkit.Object{
		"name": "shopify", "customer": "acme", "provider": "shopify", "secret": "secret",
	}).Object()["id"]
	subscription := s.Subscribe(testkit.Object{
		"url": testkit.NewReceiver(t, nil).URL, "format": "raw", "events": []string{"shopify.orders.*"},
		"filter": "headers['X-Shopify-Shop-Domain'] == 'b.myshopify.com'",
	})
	_, output, stop := s.startListen(1, "--subscription", subscription.ID, "--forward", local.URL)
	defer stop()

	body := `"` + strings.Repeat("x", 5<<20) + `"`
	signature := receiver.Base64.Sign(nil, receiver.Message{Body: []byte(body)}, receiver.Base64.Key("secret"))
	for _, shop := range []string{"a.myshopify.com", "b.myshopify.com"} {
		s.WithHeader("X-Shopify-Hmac-Sha256", string(signature)).WithHeader("X-Shopify-Topic", "orders/create").
			WithHeader("X-Shopify-Shop-Domain", shop).
			Do("POST", fmt.Sprint("/in/", source), body).RequireStatus(http.StatusAccepted)
	}
	forwarded := local.NextRequest()
	require.Equal(t, "b.myshopify.com", forwarded.Header.Get("X-Shopify-Shop-Domain"))
	require.True(t, body == string(forwarded.Body), "forwarded body")
	output.Buffer(nil, 2*len(body))
	require.True(t, output.Scan(), "printed title")
	require.True(t, output.Scan() && strings.HasSuffix(output.Text(), body), "printed body")
}
