package dispatcher

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/store/queue"
)

// revalidateState applies a snapshot, read at readAt, in which the subscription is unchanged and active.
func revalidateState(cache *subscriptionCache, state *subscriptionState, readAt time.Time) {
	cachedVersions := []queue.CachedVersion{{Subscription: state.id, Version: state.getVersion()}}
	cache.applySnapshot(cachedVersions, queue.SubscriptionSnapshot{ReadAt: readAt})
}

func TestCacheTTLIsMeasuredFromStartOfRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := newTestAdmission(nil).subscriptions
		state := cacheSubscription(cache, newActiveSubscription("acme"))
		synctest.Sleep(subscriptionCacheTTL - time.Millisecond)
		require.True(t, state.isFresh(time.Now()))
		synctest.Sleep(time.Millisecond)
		require.False(t, state.isFresh(time.Now()))

		readAt := time.Now()
		synctest.Sleep(subscriptionCacheTTL / 2) // the duration of the read
		revalidateState(cache, state, readAt)
		require.True(t, state.isFresh(time.Now()))
		synctest.Sleep(subscriptionCacheTTL / 2)
		require.False(t, state.isFresh(time.Now()))
	})
}

func TestOlderSnapshotDoesNotOverwriteNewerHealth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := newTestAdmission(nil).subscriptions
		olderReadAt := time.Now()
		synctest.Sleep(time.Millisecond)
		paused := newActiveSubscription("acme")
		paused.Status = model.SubscriptionPaused
		state := cacheSubscription(cache, paused)

		revalidateState(cache, state, olderReadAt)
		require.True(t, state.isBlocked(time.Now()))
		revalidateState(cache, state, time.Now())
		require.False(t, state.isBlocked(time.Now()))
	})
}

func TestIdleSubscriptionIsEvictedUnlessItHasTasks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		admission := newTestAdmission(nil)
		cache := admission.subscriptions
		addSubscription(cache, "idle", latencyFast)
		tasks := admitForNewSubscription(admission, "busy", latencyFast, 1, 1)

		synctest.Sleep(subscriptionIdleTimeout)
		cache.evictIdleSubscriptions()
		require.Len(t, cache.states, 2)

		synctest.Sleep(time.Second)
		cache.evictIdleSubscriptions()
		require.Len(t, cache.states, 1)
		require.Contains(t, cache.states, tasks[0].state.id)

		admission.releaseTasks(tasks, nil)
		cache.evictIdleSubscriptions()
		require.Empty(t, cache.states)
	})
}

func TestHealthySubscriptionsAreEvictedAboveCapacity(t *testing.T) {
	admission := newTestAdmission(nil)
	for range 2 * subscriptionCacheCapacity {
		tasks := admitForNewSubscription(admission, "acme", latencyFast, 1, 1)
		tasks[0].Status = model.DeliverySucceeded
		admission.releaseTasks(tasks, nil)
	}
	require.Len(t, admission.subscriptions.states, subscriptionCacheCapacity)
}
