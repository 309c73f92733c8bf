package api_test

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/receiver"
)

const providerSecret = "provider secret"

// A providerClient sends signed requests to one source of the customer acme.
type providerClient struct {
	client          *testkit.Client
	path            string
	scheme          receiver.Scheme
	signatureHeader string
}

// createProviderSource creates a source that has its provider's name.
func createProviderSource(n *testkit.Node, provider string, scheme receiver.Scheme, signatureHeader string) providerClient {
	created := n.Do("POST", "/v1/sources", testkit.Object{"name": provider, "customer": "acme", "provider": provider, "secret": providerSecret})
	path := fmt.Sprint("/in/", created.RequireStatus(http.StatusCreated).Object()["id"])
	return providerClient{client: n.WithKey(""), path: path, scheme: scheme, signatureHeader: signatureHeader}
}

func createGitHubSource(n *testkit.Node) providerClient {
	return createProviderSource(n, "github", receiver.SHA256, "X-Hub-Signature-256").withHeaders("X-GitHub-Event", "push")
}

func (p providerClient) withHeaders(namesAndValues ...string) providerClient {
	for index := 0; index < len(namesAndValues); index += 2 {
		p.client = p.client.WithHeader(namesAndValues[index], namesAndValues[index+1])
	}
	return p
}

func (p providerClient) sendBody(body string) testkit.Response {
	message := receiver.Message{Body: []byte(body), Time: time.Now().Unix()}
	return p.client.WithHeader(p.signatureHeader, string(p.scheme.Sign(nil, message, p.scheme.Key(providerSecret)))).Do("POST", p.path,
		message.Body)
}

// acceptBody sends the body, expects 202 and returns the event's id.
func (p providerClient) acceptBody(body string) string {
	return p.sendBody(body).RequireStatus(http.StatusAccepted).Object()["id"].(string)
}

// buildPush returns compact JSON of exactly byteCount bytes.
func buildPush(byteCount int) string {
	const prefix, suffix = `{"repository":{"full_name":"octo/pets"},"message":"`, `"}`
	return prefix + strings.Repeat("fix: a;b ", byteCount/9)[:byteCount-len(prefix)-len(suffix)] + suffix
}

func TestSourceEventOf25MiBIsStoredShownDeliveredAndRedelivered(t *testing.T) {
	t.Parallel()
	n, endpoint := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	github, push := createGitHubSource(n).withHeaders("X-GitHub-Delivery", "delivery-1"), buildPush(25<<20)
	n.Subscribe(testkit.Object{"url": endpoint.URL, "format": "raw", "timeout": "30s", "filter": "data.repository.full_name == 'octo/pets'"})
	listener := n.Do("POST", "/v1/listeners", testkit.Object{"customer": "acme"}).RequireStatus(http.StatusCreated).Object()["id"]

	id := github.acceptBody(push)
	require.True(t, push == string(endpoint.NextRequest().Body), "delivered body")
	require.True(t, bytes.Contains(n.Do("GET", "/v1/events/"+id, nil).RequireStatus(http.StatusOK).Body, []byte(push)), "stored event")
	polled := n.Do("POST", fmt.Sprint("/v1/listeners/", listener, "/poll"), "{}").RequireStatus(http.StatusOK)
	require.True(t, bytes.Contains(polled.Body, []byte(push)), "polled event")

	delivery := n.WaitForDeliveries("status=succeeded", 1)[0]["id"]
	n.Do("POST", fmt.Sprint("/v1/deliveries/", delivery, "/redeliver"), nil).RequireStatus(http.StatusAccepted)
	require.True(t, push == string(endpoint.NextRequest().Body), "redelivered body")

	require.Equal(t, id, github.acceptBody("{}"), "a duplicate of the delivery id")
	require.Contains(t, string(github.sendBody(push+" ").RequireStatus(http.StatusRequestEntityTooLarge).Body), "25 MiB")
}

func TestSourceAppliesSizeLimitToDecodedForm(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	data := `"` + strings.Repeat("é", 9<<19) + `"` // 9 MiB, and 27 MiB when form-encoded
	id := createGitHubSource(n).withHeaders("Content-Type", "application/x-www-form-urlencoded").acceptBody("payload=" + url.QueryEscape(data))
	require.True(t, bytes.Contains(n.Do("GET", "/v1/events/"+id, nil).Body, []byte(data)))
}

func TestSourceAcceptsIrregularEncodings(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	github := createGitHubSource(n)
	for _, test := range []struct{ contentType, body, expected string }{
		{contentType: "application/json", body: "\"caf\xe9\"", expected: "caf\uFFFD"},
		{contentType: "application/json; charset=ISO-8859-1", body: "\"caf\xe9\"", expected: "café"},
		{contentType: "application/x-www-form-urlencoded", body: "payload=%22caf%E9%22", expected: "caf\uFFFD"},
		{contentType: "application/x-www-form-urlencoded", body: "a=%&payload=%22a;b+100%%22&b", expected: "a;b 100%"},
	} {
		id := github.withHeaders("Content-Type", test.contentType).acceptBody(test.body)
		require.Equal(t, test.expected, n.Do("GET", "/v1/events/"+id, nil).Object()["data"], "body %q", test.body)
	}
}

func TestSourceStoresEventAfterProviderDisconnects(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	github, push := createGitHubSource(n), buildPush(2<<20)
	signature := github.scheme.Sign(nil, receiver.Message{Body: []byte(push)}, github.scheme.Key(providerSecret))
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(n.URL, "http://"))
	require.NoError(t, err)
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: a\r\nX-GitHub-Event: push\r\nX-Hub-Signature-256: %s\r\nContent-Length: %d\r\n\r\n%s",
		github.path, signature, len(push), push)
	require.NoError(t, err)
	require.NoError(t, conn.Close())
	testkit.WaitUntil(t, "the event to be stored", func() bool { return len(n.List("/v1/events")) == 1 })
}
