package dispatcher

import (
	"sync"
	"time"

	"example.com/hookline/internal/destination"
	"example.com/hookline/internal/model"
	"example.com/hookline/store/queue"
)

const (
	// subscriptionCacheTTL is the maximum age of a cached subscription when an attempt starts, measured from the
	// start of the query that read it. A change of a subscription therefore takes effect on every node within a second.
	subscriptionCacheTTL = 900 * time.Millisecond
	// subscriptionIdleTimeout is how long the state of an unused subscription is retained.
	subscriptionIdleTimeout = 2 * time.Minute
	// subscriptionCacheCapacity is the number of states, of about 4 KB each, above which the state of
	// a healthy subscription is evicted as soon as it has no tasks.
	subscriptionCacheCapacity = 10_000
)

// A subscriptionCache contains the state of each subscription that this node has recently used.
// It runs no query: every claim returns a snapshot that revalidates the subscriptions involved.
type subscriptionCache struct {
	newDestination func(*model.Subscription) destination.Destination

	mu     sync.Mutex // also guards the admissionController and the backlogPlanner; see the package comment
	states map[model.SubscriptionID]*subscriptionState
}

func newSubscriptionCache(newDestination func(*model.Subscription) destination.Destination) *subscriptionCache {
	return &subscriptionCache{newDestination: newDestination, states: map[model.SubscriptionID]*subscriptionState{}}
}

// getOrCreateLocked returns the subscription's state, and marks it as used at now. A new state is
// assumed to be active, so that its first deliveries are claimed in the round trip that reads it.
func (c *subscriptionCache) getOrCreateLocked(id model.SubscriptionID, now time.Time) *subscriptionState {
	state := c.states[id]
	if state == nil {
		state = &subscriptionState{id: id, adaptiveLimit: initialConcurrencyLimit, health: model.Health{Status: model.SubscriptionActive}}
		c.states[id] = state
	}
	state.lastUsedAt = now
	return state
}

// applySnapshot updates the cache with the snapshot that the database returned for cachedVersions.
func (c *subscriptionCache) applySnapshot(cachedVersions []queue.CachedVersion, snapshot queue.SubscriptionSnapshot) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	changedHealths := make(map[*subscriptionState]model.Health, len(snapshot.Changed))
	for _, subscription := range snapshot.Changed {
		state := c.getOrCreateLocked(subscription.ID, now)
		changedHealths[state] = subscription.Health
		if subscription.Version > state.getVersion() {
			c.replaceSubscriptionLocked(state, subscription)
		}
	}
	for _, cached := range cachedVersions {
		state := c.getOrCreateLocked(cached.Subscription, now)
		if state.getVersion() < cached.Version { // the state was evicted during the read
			continue
		}
		health, isChanged := changedHealths[state]
		if state.subscription == nil { // version 0 matches no row, so the snapshot would contain the subscription if it existed
			health.Status = model.SubscriptionDeleted
		} else if !isChanged {
			health.Status = model.SubscriptionActive
		}
		if snapshot.ReadAt.After(state.settingsReadAt) {
			state.settingsReadAt = snapshot.ReadAt
		}
		if !snapshot.ReadAt.Before(state.healthReadAt) { // otherwise a later read or the recorder has set a newer health
			state.setHealth(health, snapshot.ReadAt)
		}
	}
}

func (c *subscriptionCache) replaceSubscriptionLocked(state *subscriptionState, subscription *model.Subscription) {
	if state.subscription != nil && state.subscription.URL != subscription.URL {
		state.adaptiveLimit = initialConcurrencyLimit
		state.latency = latencyUnknown
	}
	state.subscription, state.host = subscription, parseHost(subscription.URL)
	state.destination = c.newDestination(subscription)
	// Reset even if the URL is equal, because it may have been changed and restored between two
	// reads. A delay that still applies is in subscription.Health.
	state.retryAfterUntil = time.Time{}
}

// evictIfOverCapacityLocked evicts state if the cache exceeds its capacity and no task or drain references state.
func (c *subscriptionCache) evictIfOverCapacityLocked(state *subscriptionState) {
	if len(c.states) > subscriptionCacheCapacity && state.admittedCount == 0 && !state.usedByDrain {
		delete(c.states, state.id)
	}
}

// evictIdleSubscriptions evicts the states that have no tasks and were last used more than subscriptionIdleTimeout ago.
func (c *subscriptionCache) evictIdleSubscriptions() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, state := range c.states {
		if state.admittedCount == 0 && state.workerCount == 0 && time.Since(state.lastUsedAt) > subscriptionIdleTimeout {
			delete(c.states, id)
		}
	}
}
