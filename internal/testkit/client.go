package testkit

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

// Object is a JSON object of any shape, as tests send and read them.
type Object = map[string]any

// A Client calls the API over HTTP, and fails the test if it receives no response.
type Client struct {
	URL    string
	t      testing.TB
	header http.Header
}

// NewClient returns a client of the node at the URL.
func NewClient(t testing.TB, url, key string) *Client {
	client := &Client{URL: url, t: t, header: http.Header{"Content-Type": {"application/json"}}}
	return client.WithKey(key)
}

// WithKey returns a client with another key, or with none if the key is empty.
func (c *Client) WithKey(key string) *Client {
	if key != "" {
		key = "Bearer " + key
	}
	return c.WithHeader("Authorization", key)
}

// WithHeader returns a client that sends the header, or omits it if the value is empty.
func (c *Client) WithHeader(name, value string) *Client {
	clone := &Client{URL: c.URL, t: c.t, header: c.header.Clone()}
	clone.header.Set(name, value)
	if value == "" {
		clone.header.Del(name)
	}
	return clone
}

// A Response is an HTTP response whose body has been read completely.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	t      testing.TB
}

// Do sends a request. A body that is a string or []byte is sent verbatim, and any other is encoded as JSON.
func (c *Client) Do(method, path string, body any) Response {
	c.t.Helper()
	var requestBody []byte
	var err error
	switch body := body.(type) {
	case nil:
	case string:
		requestBody = []byte(body)
	case []byte:
		requestBody = body
	default:
		requestBody, err = json.Marshal(body)
		require.NoError(c.t, err)
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, bytes.NewReader(requestBody))
	require.NoError(c.t, err)
	request.Header = c.header.Clone()
	response, err := httpClient.Do(request)
	require.NoError(c.t, err)
	defer response.Body.Close()
	responseBody, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	return Response{Status: response.StatusCode, Header: response.Header, Body: responseBody, t: c.t}
}

var httpClient = &http.Client{Timeout: WaitTimeout, Transport: &http.Transport{DisableKeepAlives: true}}

// RequireStatus fails the test unless the response has the status.
func (r Response) RequireStatus(status int) Response {
	r.t.Helper()
	require.Equal(r.t, status, r.Status, "%s", r.Body)
	return r
}

// Decode reads the body as JSON.
func (r Response) Decode(target any) {
	r.t.Helper()
	require.NoError(r.t, json.Unmarshal(r.Body, target), "%s", r.Body)
}

// Object returns the body as a JSON object.
func (r Response) Object() (object Object) {
	r.t.Helper()
	r.Decode(&object)
	return object
}

// List returns the items on the first page of a list.
func (c *Client) List(path string) []Object {
	c.t.Helper()
	var page struct{ Items []Object }
	c.Do("GET", path, nil).RequireStatus(http.StatusOK).Decode(&page)
	return page.Items
}

// A Subscription is the id and the signing secret of a created subscription.
type Subscription struct{ ID, Secret string }

// Subscribe creates a subscription. Unless fields overrides them, its customer is "acme" and it matches every
// event.
func (c *Client) Subscribe(fields Object) (created Subscription) {
	c.t.Helper()
	body := Object{"customer": "acme", "events": []string{"*"}}
	maps.Copy(body, fields)
	c.Do("POST", "/v1/subscriptions", body).RequireStatus(http.StatusCreated).Decode(&created)
	return created
}

// Publish publishes an event with the JSON text data, verbatim, and returns the event's id.
func (c *Client) Publish(customer, event, data string, extraFields ...Object) string {
	c.t.Helper()
	fields := Object{"customer": customer, "event": event}
	for _, extra := range extraFields {
		maps.Copy(fields, extra)
	}
	encodedFields, err := json.Marshal(fields)
	require.NoError(c.t, err)
	var accepted struct{ ID string }
	body := string(encodedFields[:len(encodedFields)-1]) + `,"data":` + data + "}"
	c.Do("POST", "/v1/events", body).RequireStatus(http.StatusAccepted).Decode(&accepted)
	return accepted.ID
}

// WaitForDeliveries waits until the query, such as "status=failed", lists exactly count deliveries, and returns them.
func (c *Client) WaitForDeliveries(query string, count int) (deliveries []Object) {
	c.t.Helper()
	WaitUntil(c.t, "deliveries with "+query, func() bool {
		deliveries = c.List("/v1/deliveries?limit=500&" + query)
		return len(deliveries) == count
	})
	return deliveries
}
