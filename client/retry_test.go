package client

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A stubTransport returns its responses in order, then repeats the last one. It uses no network, so tests can run with
// synctest's fake clock.
type stubTransport struct {
	responses []stubResponse
	requests  []string // each request's idempotency header and body
}

type stubResponse struct {
	status     int // unused if err is set
	retryAfter string
	err        error
}

func (s *stubTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	next := s.responses[min(len(s.requests), len(s.responses)-1)]
	s.requests = append(s.requests, r.Header.Get("Idempotency-Key")+string(body))
	if next.err != nil {
		return nil, next.err
	}
	return &http.Response{
		StatusCode: next.status, Header: http.Header{"Retry-After": {next.retryAfter}, "Location": {"https://elsewhere.example"}},
		Body: io.NopCloser(strings.NewReader("{}")),
	}, nil
}

func newStubbedClient(t *testing.T, responses ...stubResponse) (*Client, *stubTransport) {
	c, err := New("http://127.0.0.1", "key")
	require.NoError(t, err)
	s := &stubTransport{responses: responses}
	c.HTTP.Transport = s
	return c, s
}

var (
	connectionLost = stubResponse{err: io.ErrUnexpectedEOF}
	dialFailed     = stubResponse{err: &net.OpError{Op: "dial", Err: io.EOF}}
	accepted       = stubResponse{status: http.StatusAccepted}
)

func TestRetriesReuseIdempotencyKey(t *testing.T) {
	t.Parallel()
	for name, call := range map[string]func(context.Context, *Client) error{
		"publish": func(ctx context.Context, c *Client) error { _, err := c.Publish(ctx, Event{}); return err },
		"batch":   func(ctx context.Context, c *Client) error { _, err := c.PublishBatch(ctx, []Event{{}}); return err },
		"create": func(ctx context.Context, c *Client) error {
			_, err := c.CreateSubscription(ctx, NewSubscription{})
			return err
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			c, s := newStubbedClient(t, connectionLost, stubResponse{status: 502}, dialFailed, accepted)
			require.NoError(t, call(t.Context(), c))
			require.NoError(t, call(t.Context(), c))
			require.Equal(t, []string{s.requests[0], s.requests[0], s.requests[0]}, s.requests[1:4], name)
			require.NotEqual(t, s.requests[0], s.requests[4], "%s: a new call must use a new key", name)
		})
	}
}

func TestRetryWaitsForRetryAfterHeader(t *testing.T) {
	t.Parallel()
	for _, header := range []string{"7", "Sat, 01 Jan 2000 00:00:07 GMT"} { // the test's clock starts in 2000
		synctest.Test(t, func(t *testing.T) {
			c, _ := newStubbedClient(t, stubResponse{status: 503, retryAfter: header}, accepted)
			start := time.Now()
			_, err := c.Publish(t.Context(), Event{})
			require.NoError(t, err)
			require.WithinRange(t, time.Now(), start.Add(7*time.Second), start.Add(8*time.Second))
		})
	}
}

func TestRetriesStopAtDeadline(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c, _ := newStubbedClient(t, connectionLost)
		start := time.Now()
		_, err := c.Publish(t.Context(), Event{})
		require.ErrorIs(t, err, ErrUnavailable)
		require.WithinRange(t, time.Now(), start.Add(25*time.Second), start.Add(30*time.Second))

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err = c.Publish(ctx, Event{})
		require.ErrorIs(t, err, context.DeadlineExceeded)

		c, s := newStubbedClient(t, stubResponse{status: 429, retryAfter: "3600"})
		_, err = c.Publish(t.Context(), Event{})
		var responseErr *Error
		require.ErrorAs(t, err, &responseErr)
		require.Equal(t, time.Hour, responseErr.RetryAfter)
		require.Len(t, s.requests, 1)
	})
}

func TestNonIdempotentRequestIsRetriedOnlyIfUnsent(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		for _, failure := range []stubResponse{connectionLost, {status: 503}} {
			c, s := newStubbedClient(t, dialFailed, failure, accepted)
			require.ErrorIs(t, c.Redeliver(t.Context(), "dlv_1", ""), ErrUnavailable)
			require.Len(t, s.requests, 2)
		}
	})
}

func TestClientErrorsAndRedirectsAreNotRetried(t *testing.T) {
	t.Parallel()
	for _, status := range []int{301, 307, 400, 401, 404, 422} {
		c, s := newStubbedClient(t, stubResponse{status: status}, accepted)
		_, err := c.Publish(t.Context(), Event{})
		var responseErr *Error
		require.ErrorAs(t, err, &responseErr)
		require.Equal(t, status, responseErr.Status)
		require.Len(t, s.requests, 1)
	}
}

func TestDataCannotAddFields(t *testing.T) {
	t.Parallel()
	c, s := newStubbedClient(t, accepted)
	_, err := c.Publish(t.Context(), Event{Customer: "acme", Data: json.RawMessage(`1,"customer":"other"`)})
	require.Error(t, err)
	require.Empty(t, s.requests)
}

func TestConcurrentPublishersReuseConnections(t *testing.T) {
	t.Parallel()
	const publishers = 150
	var connections atomic.Int64
	var arrived sync.WaitGroup
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		arrived.Done()
		arrived.Wait() // forces all requests to be in flight concurrently
		_, _ = io.WriteString(w, "{}")
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	c, err := New(server.URL, "key")
	require.NoError(t, err)
	for range 3 {
		arrived.Add(publishers)
		var round sync.WaitGroup
		for range publishers {
			round.Go(func() {
				_, err := c.Publish(t.Context(), Event{})
				assert.NoError(t, err)
			})
		}
		round.Wait()
	}
	require.Less(t, int(connections.Load()), 2*publishers)
}
