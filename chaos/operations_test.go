package chaos

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/hookline/client"
)

const (
	operationInterval = 150 * time.Millisecond // mean time between two calls of one operation
	operationTimeout  = 3 * time.Second
)

// An operation makes an operator's API calls for the subscription with the given index.
type operation func(c *cluster, ctx context.Context, apiClient *client.Client, subscription int) error

var operations = map[string]operation{
	"pause":           (*cluster).pauseSubscription,
	"resume":          (*cluster).resumeSubscription,
	"edit":            (*cluster).editSubscription,
	"redeliver":       (*cluster).redeliverDelivery,
	"bulk redelivery": (*cluster).startBulkRedelivery,
}

var errNoSucceededDelivery = errors.New("the subscription has no succeeded delivery")

// startOperations runs all operations concurrently on one subscription, each call on a random node.
// Each operation repeats until stopOperations is called and it has succeeded at least once.
func (c *cluster) startOperations(subscription int) {
	stopCtx, stop := context.WithCancel(c.t.Context())
	var workers sync.WaitGroup
	for name, run := range operations {
		workers.Go(func() {
			for hasSucceeded := false; !hasSucceeded || stopCtx.Err() == nil; hasSucceeded = true {
				if !assert.NoError(c.t, c.retryOperation(run, subscription), "%s on subscription %d", name, subscription) {
					return
				}
			}
		})
	}
	c.endpoints[subscription].stopOperations = func() {
		stop()
		workers.Wait()
	}
}

func (c *cluster) stopOperations(subscription int) {
	c.endpoints[subscription].stopOperations()
	assert.NoError(c.t, c.retryOperation((*cluster).resumeIfPaused, subscription), "resume subscription %d", subscription)
}

// retryOperation calls run until it succeeds, fails with an error that no fault explains, or recoveryTimeout elapses.
func (c *cluster) retryOperation(run operation, subscription int) error {
	ctx, cancel := context.WithTimeout(c.t.Context(), recoveryTimeout)
	defer cancel()
	var err error
	for sleepUntil(ctx, time.Now().Add(rand.N(2*operationInterval))) == nil {
		apiClient := c.nodes[rand.N(len(c.nodes))].getClientWithTimeout(operationTimeout)
		if err = run(c, ctx, apiClient, subscription); !isTransientError(err) {
			return err
		}
	}
	return errors.Join(ctx.Err(), err)
}

func isTransientError(err error) bool {
	if apiErr, ok := errors.AsType[*client.Error](err); ok {
		return apiErr.Status == http.StatusServiceUnavailable || apiErr.Status == http.StatusTooManyRequests
	}
	return err != nil
}

func (c *cluster) pauseSubscription(ctx context.Context, apiClient *client.Client, subscription int) error {
	_, err := apiClient.PauseSubscription(ctx, c.endpoints[subscription].subscriptionID)
	return err
}

func (c *cluster) resumeSubscription(ctx context.Context, apiClient *client.Client, subscription int) error {
	var redeliverSince time.Time
	if rand.N(2) == 0 { // makes the resume a sequence of transactions, with which a pause can interleave
		redeliverSince = time.Now().Add(-time.Hour)
	}
	_, err := apiClient.ResumeSubscription(ctx, c.endpoints[subscription].subscriptionID, redeliverSince)
	return err
}

// resumeIfPaused does not resume an active subscription, as that would reschedule a stuck backlog and hide it.
func (c *cluster) resumeIfPaused(ctx context.Context, apiClient *client.Client, subscription int) error {
	current, err := apiClient.Subscription(ctx, c.endpoints[subscription].subscriptionID)
	if err == nil && current.Status == "paused" {
		_, err = apiClient.ResumeSubscription(ctx, current.ID, time.Time{})
	}
	return err
}

// editSubscription changes the URL's path, a header and maxInFlight. A nonzero maxInFlight moves all sending to
// the backlog's owner. It does not change ordered, since the checker requires every key to stay in order.
func (c *cluster) editSubscription(ctx context.Context, apiClient *client.Client, subscription int) error {
	e, revision := c.endpoints[subscription], strconv.Itoa(rand.N(1000))
	_, err := apiClient.UpdateSubscription(ctx, e.subscriptionID, client.Settings{
		URL: e.url + "/" + revision, Headers: map[string]string{"X-Revision": revision}, MaxInFlight: new(128 * rand.N(2)),
	})
	return err
}

// redeliverDelivery redelivers a succeeded delivery, and records that its receiver must get another request.
func (c *cluster) redeliverDelivery(ctx context.Context, apiClient *client.Client, subscription int) error {
	requestCount := c.history.countRequests()
	delivery, err := c.findSucceededDelivery(ctx, apiClient, subscription)
	if err != nil {
		return err
	}
	if err := apiClient.Redeliver(ctx, delivery.ID, ""); err != nil {
		return err
	}
	c.history.recordRedelivery(acceptedRedelivery{eventID: delivery.EventID, subscription: subscription, priorRequestCount: requestCount})
	return nil
}

// startBulkRedelivery redelivers the succeeded deliveries of a 100 ms range.
func (c *cluster) startBulkRedelivery(ctx context.Context, apiClient *client.Client, subscription int) error {
	delivery, err := c.findSucceededDelivery(ctx, apiClient, subscription)
	if err != nil {
		return err
	}
	_, err = apiClient.StartRedelivery(ctx, client.NewRedelivery{
		Select: "all", Subscription: delivery.Subscription, Status: "succeeded",
		Since: delivery.AcceptedAt.Add(-50 * time.Millisecond), Until: delivery.AcceptedAt.Add(50 * time.Millisecond),
	})
	return err
}

func (c *cluster) findSucceededDelivery(ctx context.Context, apiClient *client.Client, subscription int) (client.Delivery, error) {
	filter := client.DeliveryFilter{Subscription: c.endpoints[subscription].subscriptionID, Status: "succeeded"}
	for delivery, err := range apiClient.Deliveries(ctx, filter) {
		return delivery, err
	}
	return client.Delivery{}, errNoSucceededDelivery
}
