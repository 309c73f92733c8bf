package webhook

import (
	"bufio"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/destination"
	"example.com/hookline/internal/egress"
	"example.com/hookline/internal/model"
)

const (
	longTimeout = time.Minute // never expires in a passing test
	testSecret  = "whsec_c2VjcmV0LW9mLXRoZS10ZXN0cy0wMTIzNDU2Nzg5"
	okResponse  = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"
)

// offlineResolver uses only the hosts file, so that no test sends a DNS query.
var offlineResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
	return nil, errors.New("tests do not use DNS")
}}

var loopbackNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}

func newTestClient(t testing.TB, roots ...*x509.Certificate) *Client {
	policy := egress.Policy{AllowNetworks: loopbackNetworks, AllowHTTP: true, Resolver: offlineResolver, RootCAs: x509.NewCertPool()}
	for _, root := range roots {
		policy.RootCAs.AddCert(root)
	}
	client := NewClient(policy)
	t.Cleanup(client.Close)
	return client
}

func newSubscription(url string) *model.Subscription {
	return &model.Subscription{Trusted: true, URL: url, Secrets: []model.Secret{{Text: testSecret}}}
}

func newEvent(dataLength int) *model.Event {
	data := fmt.Appendf(nil, "%q", strings.Repeat("x", dataLength))
	return &model.Event{ID: model.NewID[model.EventID](), Name: "pet.adopted", APIVersion: "v1", Data: data}
}

func sendTestEvent(t *testing.T, endpoint *Endpoint) *model.Attempt {
	return destination.SendOne(t.Context(), endpoint, newEvent(10), 1, longTimeout)
}

// A rawServer responds with arbitrary bytes, which need not be valid HTTP.
type rawServer struct {
	url                           string
	connectionCount, requestCount atomic.Int64
}

// startRawServer calls respond for each request, numbered from 1, and closes the connection when it returns
// false.
func startRawServer(t testing.TB, respond func(conn net.Conn, requestNumber int64) bool) *rawServer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	s := &rawServer{url: "http://" + listener.Addr().String()}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			s.connectionCount.Add(1)
			go s.serve(conn, respond)
		}
	}()
	return s
}

func (s *rawServer) serve(conn net.Conn, respond func(net.Conn, int64) bool) {
	defer func() { _ = conn.Close() }()
	for reader := bufio.NewReader(conn); ; {
		request, err := http.ReadRequest(reader)
		if err != nil {
			return
		}
		if _, err := io.Copy(io.Discard, request.Body); err != nil || !respond(conn, s.requestCount.Add(1)) {
			return
		}
	}
}

func writeText(conn net.Conn, text string) bool {
	_, err := io.WriteString(conn, text)
	return err == nil
}

// waitForClose blocks until the client closes conn. It returns false, for use as the result of a respond
// function.
func waitForClose(conn net.Conn) bool {
	_, _ = io.Copy(io.Discard, conn)
	return false
}
