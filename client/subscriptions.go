package client

import (
	"cmp"
	"context"
	"iter"
	"net/http"
	"time"
)

// Settings are what may be set on a subscription. A zero field is not sent, so it takes its default
// in a new subscription and stays as it is in a change. To clear one, point it at a zero value,
// as in new(""), or give an empty map.
type Settings struct {
	URL           string            `json:"url,omitzero"`
	Events        []string          `json:"events,omitzero"` // names, "*", or prefixes such as "order.*"
	Description   *string           `json:"description,omitzero"`
	Metadata      map[string]string `json:"metadata,omitzero"`
	Headers       map[string]string `json:"headers,omitzero"`
	Filter        *string           `json:"filter,omitzero"` // CEL, such as "data.total > 100"
	Format        string            `json:"format,omitzero"` // envelope, standard, cloudevents or raw
	Signature     Signature         `json:"signature,omitzero"`
	IDHeader      *string           `json:"idHeader,omitzero"`
	Ed25519       *bool             `json:"ed25519,omitzero"`
	MaxInFlight   *int              `json:"maxInFlight,omitzero"`
	RateLimit     *int              `json:"rateLimit,omitzero"`
	Ordered       *bool             `json:"ordered,omitzero"`
	Timeout       *Duration         `json:"timeout,omitzero"`
	RetrySchedule []Duration        `json:"retrySchedule,omitzero"` // empty but not nil: no retries
}

// A Signature says how the second signature is made, and which header carries it.
type Signature struct {
	Scheme string `json:"scheme,omitempty"` // sha256, hex, base64, stripe, svix or none
	Header string `json:"header,omitempty"`
}

// A NewSubscription is a subscription to be created. It needs Customer, URL and Events.
type NewSubscription struct {
	Customer string `json:"customer,omitempty"`
	Settings
	Secret         string `json:"secret,omitempty"` // made by Hookline if empty
	IdempotencyKey string `json:"-"`                // defaults to a new key that covers the retries of one call
}

// A Subscription is a customer's endpoint URL and the events it wants.
type Subscription struct {
	ID       string `json:"id"`
	Customer string `json:"customer"`
	Settings
	Status         string    `json:"status"` // active, paused or disabled
	FailingSince   time.Time `json:"failingSince,omitzero"`
	DisabledReason string    `json:"disabledReason,omitempty"`
	PublicKey      string    `json:"publicKey,omitempty"`
	CreatedAt      time.Time `json:"createdAt"`
	Secret         string    `json:"secret,omitempty"` // only from CreateSubscription
}

// CreateSubscription creates a subscription, and its customer if that is new.
func (c *Client) CreateSubscription(ctx context.Context, sub NewSubscription) (*Subscription, error) {
	return c.call[Subscription](ctx, Request{
		Method: http.MethodPost, Path: "/v1/subscriptions", Body: sub, IdempotencyKey: cmp.Or(sub.IdempotencyKey, newKey()),
	})
}

// Subscription returns one subscription.
func (c *Client) Subscription(ctx context.Context, id string) (*Subscription, error) {
	return c.get[Subscription](ctx, pathOf("subscriptions", id))
}

// A SubscriptionFilter chooses subscriptions. Fields left empty choose all.
type SubscriptionFilter struct{ Customer, Status string }

// Subscriptions lists subscriptions, newest first.
func (c *Client) Subscriptions(ctx context.Context, f SubscriptionFilter) iter.Seq2[Subscription, error] {
	return c.list[Subscription](ctx, "/v1/subscriptions", filters{"customer": f.Customer, "status": f.Status})
}

// UpdateSubscription changes the settings that are not zero.
func (c *Client) UpdateSubscription(ctx context.Context, id string, change Settings) (*Subscription, error) {
	return c.call[Subscription](ctx, Request{Method: http.MethodPatch, Path: pathOf("subscriptions", id), Body: change, Repeatable: true})
}

// DeleteSubscription deletes a subscription and cancels its pending deliveries.
func (c *Client) DeleteSubscription(ctx context.Context, id string) error {
	return c.remove(ctx, pathOf("subscriptions", id))
}

// PauseSubscription makes a subscription's deliveries wait.
func (c *Client) PauseSubscription(ctx context.Context, id string) (*Subscription, error) {
	return c.call[Subscription](ctx, Request{Method: http.MethodPost, Path: pathOf("subscriptions", id) + "/pause", Repeatable: true})
}

// ResumeSubscription makes a paused or disabled subscription active. Unless redeliverSince is zero,
// its dead letters since then go first.
func (c *Client) ResumeSubscription(ctx context.Context, id string, redeliverSince time.Time) (*Subscription, error) {
	body := struct {
		RedeliverSince time.Time `json:"redeliverSince,omitzero"`
	}{redeliverSince}
	return c.call[Subscription](ctx, Request{
		Method: http.MethodPost, Path: pathOf("subscriptions", id) + "/resume", Body: body, Repeatable: redeliverSince.IsZero(),
	})
}

// TestSubscription sends the event hookline.test now. A failed attempt is no error: see its Error.
func (c *Client) TestSubscription(ctx context.Context, id string) (*Attempt, error) {
	return c.call[Attempt](ctx, Request{Method: http.MethodPost, Path: pathOf("subscriptions", id) + "/test"})
}

// A Secret signs a subscription's requests.
type Secret struct {
	Secret string `json:"secret"`
}

// Secret reveals a subscription's current secret, which the audit log notes.
func (c *Client) Secret(ctx context.Context, id string) (*Secret, error) {
	return c.get[Secret](ctx, pathOf("subscriptions", id)+"/secret")
}

// A Rotation replaces a secret.
type Rotation struct {
	Secret  string    `json:"secret,omitempty"`  // made by Hookline if empty
	Overlap *Duration `json:"overlap,omitempty"` // how long earlier secrets still sign; 24 hours if nil
}

// RotateSecret gives a subscription a new secret.
func (c *Client) RotateSecret(ctx context.Context, id string, rotation Rotation) (*Secret, error) {
	return c.call[Secret](ctx, Request{Method: http.MethodPost, Path: pathOf("subscriptions", id) + "/secret/rotate", Body: rotation})
}
