package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// A Listener receives one customer's events as they are accepted, without a subscription or an open port. It is intended
// for development: Hookline deletes a listener that has not been polled for ten minutes.
type Listener struct {
	ID       string   `json:"id"`
	Customer string   `json:"customer"`
	Patterns []string `json:"events"` // the event name patterns that it matches

	client            *Client
	unacknowledgedIDs []string // the event ids to acknowledge in the next poll
}

type createListenerRequest struct {
	Customer string   `json:"customer,omitempty"`
	Events   []string `json:"events,omitempty"`
}

type pollListenerRequest struct {
	Received []string `json:"received"`
}

// Listen creates a listener for the customer's events that match one of patterns, or for all of them if patterns is
// empty. With a customer's API key, customer may be empty.
func (c *Client) Listen(ctx context.Context, customer string, patterns ...string) (*Listener, error) {
	body := createListenerRequest{Customer: customer, Events: patterns}
	listener, err := c.doJSON[Listener](ctx, Request{Method: http.MethodPost, Path: "/v1/listeners", Body: body})
	if err == nil {
		listener.client = c
	}
	return listener, err
}

// Events yields each event accepted since Listen exactly once, until ctx is done or an error occurs. If Hookline is
// unavailable, it retries for ten minutes, after which the listener has expired.
func (l *Listener) Events(ctx context.Context) iter.Seq2[StoredEvent, error] {
	pollClient := *l.client
	pollClient.RetryFor = 10 * time.Minute
	return func(yield func(StoredEvent, error) bool) {
		for {
			currentPage, err := pollClient.doJSON[page[StoredEvent]](ctx, Request{
				Method: http.MethodPost, Path: buildResourcePath("listeners", l.ID) + "/poll", Repeatable: true,
				Body: pollListenerRequest{Received: append([]string{}, l.unacknowledgedIDs...)},
			})
			if err != nil {
				yield(StoredEvent{}, err)
				return
			}
			l.unacknowledgedIDs = nil
			for _, event := range currentPage.Items {
				l.unacknowledgedIDs = append(l.unacknowledgedIDs, event.ID)
				if !yield(event, nil) {
					return
				}
			}
			if len(currentPage.Items) == 0 {
				select {
				case <-time.After(200 * time.Millisecond):
				case <-ctx.Done(): // the next poll fails with ctx's error
				}
			}
		}
	}
}

// Close deletes the listener.
func (l *Listener) Close(ctx context.Context) error {
	return l.client.deleteResource(ctx, buildResourcePath("listeners", l.ID))
}
