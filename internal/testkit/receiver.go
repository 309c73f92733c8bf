package testkit

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A Request is a request that a Receiver has recorded.
type Request struct {
	Header http.Header
	Target string // the path and query, as sent
	Body   []byte
	At     time.Time
}

// ID returns the event's id.
func (r Request) ID() string { return r.Header.Get("Webhook-Id") }

// A Receiver is an HTTP endpoint on loopback that records its requests.
type Receiver struct {
	URL    string
	t      testing.TB
	status atomic.Int32

	mu            sync.Mutex
	requests      []Request
	consumedCount int
}

// NewReceiver starts a receiver. With a nil handler it responds with 200, or with the status from SetStatus. A
// handler that simulates a hung endpoint must wait on its request's context.
func NewReceiver(t testing.TB, handler http.HandlerFunc) *Receiver {
	r := &Receiver{t: t}
	r.SetStatus(http.StatusOK)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return
		}
		status := int(r.status.Load())
		r.mu.Lock()
		r.requests = append(r.requests, Request{Header: request.Header, Target: request.RequestURI, Body: body, At: time.Now()})
		r.mu.Unlock()
		request.Body = io.NopCloser(bytes.NewReader(body))
		if handler != nil {
			handler(w, request)
		} else {
			w.WriteHeader(status)
		}
	}))
	t.Cleanup(func() {
		_ = server.Listener.Close()
		server.CloseClientConnections()
		server.Close()
	})
	r.URL = server.URL
	return r
}

// SetStatus sets the status that a receiver without a handler responds with.
func (r *Receiver) SetStatus(status int) { r.status.Store(int32(status)) }

// GetRequests returns the requests so far, in the order of arrival.
func (r *Receiver) GetRequests() []Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.requests)
}

// WaitForRequests waits until at least count requests have arrived, and returns all of them.
func (r *Receiver) WaitForRequests(count int) []Request {
	r.t.Helper()
	WaitUntil(r.t, "requests at the receiver", func() bool { return len(r.GetRequests()) >= count })
	return r.GetRequests()
}

// NextRequest waits for the request after the one that it last returned.
func (r *Receiver) NextRequest() Request {
	r.t.Helper()
	r.consumedCount++
	return r.WaitForRequests(r.consumedCount)[r.consumedCount-1]
}
