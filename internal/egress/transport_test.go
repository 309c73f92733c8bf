package egress

import (
	"bytes"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const okResponse = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"

// newTestPool returns a trusted pool that may connect to loopback.
func newTestPool(t *testing.T) *Pool {
	policy := Policy{AllowNetworks: loopbackNetworks, Resolver: offlineResolver, RootCAs: x509.NewCertPool()}
	pool := NewPool(policy, true, NewFileBudget(GetFileLimit()), func(conn, _ net.Conn) net.Conn { return conn })
	t.Cleanup(pool.CloseIdleConnections)
	return pool
}

// fetchBody requests url through pool, and returns the body of the 200 response.
func fetchBody(t *testing.T, pool *Pool, url string) string {
	ctx := WithDialState(t.Context(), &DialState{Deadline: time.Now().Add(time.Minute)})
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	require.NoError(t, err)
	response, err := pool.GetTransport(ModeNegotiated, time.Now()).RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}

// startRawServer starts a server that writes rawResponse for the first request of a connection, and
// calls onClose when the client closes that connection.
func startRawServer(t *testing.T, rawResponse string, onClose func()) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Errorf("hijack the connection: %v", err)
			return
		}
		defer conn.Close()
		_, _ = io.WriteString(conn, rawResponse)
		_, _ = io.Copy(io.Discard, conn)
		onClose()
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestConnectionIsReplacedAtMaxAge(t *testing.T) {
	t.Parallel()
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, r.RemoteAddr) })
	http1Server, http2Server := httptest.NewServer(handler), httptest.NewUnstartedServer(handler)
	defer http1Server.Close()
	http2Server.EnableHTTP2 = true
	http2Server.StartTLS()
	defer http2Server.Close()
	for _, url := range []string{http1Server.URL, http2Server.URL} {
		pool := newTestPool(t)
		pool.policy.RootCAs.AddCert(http2Server.Certificate())
		firstAddress := fetchBody(t, pool, url)
		require.Equal(t, firstAddress, fetchBody(t, pool, url))

		pool.GetTransport(ModeNegotiated, time.Now().Add(maxConnectionAge))
		require.NotEqual(t, firstAddress, fetchBody(t, pool, url))
	}
}

func TestIdleConnectionCountIsLimited(t *testing.T) {
	t.Parallel()
	closedIndexes := make(chan int, 3)
	pool := newTestPool(t)
	pool.maxIdle = 2
	for index := range 3 {
		fetchBody(t, pool, startRawServer(t, okResponse, func() { closedIndexes <- index }))
	}
	require.Equal(t, 0, <-closedIndexes)
	pool.CloseIdleConnections()
	require.ElementsMatch(t, []int{1, 2}, []int{<-closedIndexes, <-closedIndexes})
}

func TestIdleConnectionIsClosedAfterTimeout(t *testing.T) {
	t.Parallel()
	closed := make(chan struct{})
	pool := newTestPool(t)
	pool.idleTimeout = 20 * time.Millisecond
	fetchBody(t, pool, startRawServer(t, okResponse, func() { close(closed) }))
	<-closed
}

// This test is not parallel, as it replaces the standard logger's output.
func TestBytesAfterResponseAreNotLogged(t *testing.T) {
	pool, closed := newTestPool(t), make(chan struct{})
	var output bytes.Buffer
	installed := log.Writer().(logFilter)
	log.SetOutput(logFilter{output: &output})
	defer log.SetOutput(installed)
	fetchBody(t, pool, startRawServer(t, okResponse+"echoed-token", func() { close(closed) }))
	<-closed // the transport logs before it closes the connection
	log.Print("another line")
	require.NotContains(t, output.String(), "echoed-token")
	require.Contains(t, output.String(), "another line")
}
