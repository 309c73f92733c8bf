package interop

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/receiver"
)

// An upstream node delivers to a downstream node's source. One of them is killed after the source has
// committed an event but before its 202 has reached the upstream node. Both resend what was in flight, so the
// final receiver deduplicates with the middleware.
func TestChainedNodesLoseNoEventWhenEitherIsKilled(t *testing.T) {
	t.Parallel()
	const eventCount = 120
	for _, killedNode := range []string{"upstream", "downstream"} {
		t.Run(killedNode, func(t *testing.T) {
			t.Parallel()
			databases := map[string]string{"upstream": testdb.CreateDatabase(t), "downstream": testdb.CreateDatabase(t)}
			nodes := map[string]*testkit.Process{}
			for name, database := range databases {
				nodes[name] = testkit.StartServeProcess(t, database)
			}

			handled := make(chan string, 10*eventCount)
			verifier, err := receiver.New(receiver.Config{Secrets: []string{providerSecret}})
			require.NoError(t, err)
			endpoint := testkit.NewReceiver(t, verifier.Middleware(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				handled <- r.Header.Get("Webhook-Id")
			})).ServeHTTP)
			nodes["downstream"].Subscribe(testkit.Object{"url": endpoint.URL, "secret": providerSecret, "events": []string{"up.pet.adopted"}})
			path := createSource(nodes["downstream"].Client, "up", "acme", "standard")

			proxy := startFaultProxy(t, nodes["downstream"].URL, eventCount/3, nodes[killedNode].Kill)
			sub := nodes["upstream"].Subscribe(testkit.Object{
				"url": proxy.URL + path, "secret": providerSecret, "retrySchedule": slices.Repeat([]string{"1s"}, 30),
			})
			nodes["upstream"].Do("POST", "/v1/subscriptions/"+sub.ID+"/pause", nil).RequireStatus(http.StatusOK)
			var published []string
			for i := range eventCount {
				published = append(published, nodes["upstream"].Publish("acme", "pet.adopted", fmt.Sprint(i)))
			}
			nodes["upstream"].Do("POST", "/v1/subscriptions/"+sub.ID+"/resume", nil).RequireStatus(http.StatusOK)

			testkit.WaitUntil(t, "the node to be killed", proxy.faultInjected.Load)
			nodes[killedNode] = testkit.StartServeProcess(t, databases[killedNode])
			proxy.target.Store(&nodes["downstream"].URL)
			nodes["upstream"].WaitForDeliveries("status=succeeded", eventCount)
			nodes["downstream"].WaitForDeliveries("status=succeeded", eventCount)

			require.Greater(t, proxy.acceptedCount.Load(), int64(eventCount), "the source must have received duplicates")
			require.Len(t, nodes["downstream"].List("/v1/events?customer=acme&limit=500"), eventCount)
			var actual []string
			for len(handled) > 0 {
				actual = append(actual, <-handled)
			}
			require.ElementsMatch(t, published, actual)
			if killedNode == "upstream" {
				require.Len(t, endpoint.GetRequests(), eventCount)
			}
		})
	}
}

// A faultProxy is a reverse proxy between the two nodes.
type faultProxy struct {
	*httptest.Server
	target        atomic.Pointer[string]
	acceptedCount atomic.Int64
	faultInjected atomic.Bool
}

// startFaultProxy starts a proxy to target. On the 202 response numbered faultAt, it calls injectFault and
// aborts the connection.
func startFaultProxy(t *testing.T, target string, faultAt int64, injectFault func()) *faultProxy {
	proxy := &faultProxy{}
	proxy.target.Store(&target)
	proxy.Server = httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			targetURL, _ := url.Parse(*proxy.target.Load())
			r.SetURL(targetURL)
		},
		ModifyResponse: func(r *http.Response) error {
			if r.StatusCode != http.StatusAccepted || proxy.acceptedCount.Add(1) != faultAt {
				return nil
			}
			injectFault()
			proxy.faultInjected.Store(true)
			return io.ErrUnexpectedEOF
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	})
	t.Cleanup(proxy.Close)
	return proxy
}
