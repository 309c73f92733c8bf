package dispatcher

import (
	"log/slog"
	"maps"
	"slices"
	"time"

	"example.com/hookline/internal/destination"
	"example.com/hookline/internal/model"
	"example.com/hookline/store/queue"
)

var discardLogger = slog.New(slog.DiscardHandler)

// newTestAdmission returns an admission controller with an empty cache whose subscriptions all send to target.
func newTestAdmission(target destination.Destination) *admissionController {
	return newAdmissionController(newSubscriptionCache(func(*model.Subscription) destination.Destination { return target }), nodeSlots)
}

// newActiveSubscription returns version 1 of a subscription with default settings.
func newActiveSubscription(customer string) *model.Subscription {
	subscription := &model.Subscription{ID: model.NewID[model.SubscriptionID](), Customer: customer, Version: 1}
	subscription.URL = "http://127.0.0.1/hook"
	subscription.Status = model.SubscriptionActive
	return subscription
}

// cacheSubscription applies a snapshot that contains subscription and was read now, and returns its state.
func cacheSubscription(cache *subscriptionCache, subscription *model.Subscription) *subscriptionState {
	cache.applySnapshot(
		[]queue.CachedVersion{{Subscription: subscription.ID}},
		queue.SubscriptionSnapshot{Changed: []*model.Subscription{subscription}, ReadAt: time.Now()},
	)
	return cache.states[subscription.ID]
}

// addSubscription caches a new subscription in the latency class. If its destination has responded,
// it has the maximum concurrency limit.
func addSubscription(cache *subscriptionCache, customer string, latency latencyClass) *subscriptionState {
	state := cacheSubscription(cache, newActiveSubscription(customer))
	state.latency = latency
	if latency == latencyFast || latency == latencySlow {
		state.adaptiveLimit = maxConcurrencyLimit
	}
	return state
}

// newRefs returns references to deliveryCount new deliveries of the subscription.
func newRefs(subscription model.SubscriptionID, deliveryCount, weight int) (refs queue.DeliveryRefs) {
	for range deliveryCount {
		refs = append(refs, queue.DeliveryRef{Delivery: model.NewID[model.DeliveryID](), Subscription: subscription, Weight: weight})
	}
	return refs
}

// admitTasks returns the tasks that are admitted for request.
func admitTasks(admission *admissionController, request *dispatchRequest) []*task {
	tasks, _, _ := admission.admitRequests([]*dispatchRequest{request})
	return slices.Collect(maps.Values(tasks))
}

// admitForNewSubscription requests deliveryCount deliveries of a new subscription, and returns the admitted tasks.
func admitForNewSubscription(admission *admissionController, customer string, latency latencyClass, deliveryCount, weight int) []*task {
	state := addSubscription(admission.subscriptions, customer, latency)
	return admitTasks(admission, &dispatchRequest{refs: newRefs(state.id, deliveryCount, weight)})
}

func newAttempt(outcome model.AttemptOutcome) *model.Attempt {
	return &model.Attempt{Result: model.AttemptResult{Outcome: outcome, Responded: true}}
}
