// Package cache provides a node's in-memory caches: TTLCache for rows that can change (API keys,
// schemas and sources), and EventCache for newly published events.
package cache

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"example.com/hookline/internal/batch"
)

const (
	// entryTTL is how long an entry is valid, counted from the start of the query that loaded it. A change
	// is therefore visible on every node within a second.
	entryTTL = 900 * time.Millisecond
	// refreshAge is the age from which reading an entry reloads it in the background, so that an
	// entry in constant use never expires.
	refreshAge = entryTTL / 2
	// loadTimeout limits how long Get waits for a load.
	loadTimeout = 3 * time.Second
)

// TTLConfig configures a TTLCache.
type TTLConfig[K comparable, V any] struct {
	// Capacity is the maximum number of entries. It must be positive.
	Capacity int
	// Load returns the current values of keys, which are distinct, and omits those that do not exist.
	Load func(ctx context.Context, keys []K) (map[K]V, error)
	// NotFoundError is what Get returns for a key that Load omits.
	NotFoundError error
	// MissDelay is the minimum time between a load that did not find a key and the next load of
	// uncached keys. A flood of unknown keys thus costs one query per MissDelay. Unlike a rate limit,
	// it rejects no valid key, and unlike negative caching, it finds a key that was just created.
	MissDelay time.Duration
}

// A TTLCache is a read-through LRU cache whose entries expire after entryTTL. Concurrent misses share one
// call of Load. It is safe for concurrent use.
type TTLCache[K comparable, V any] struct {
	config     TTLConfig[K, V]
	entries    *lru.Cache[K, *ttlEntry[V]]
	generation atomic.Int64 // incremented by Invalidate

	// Keys that have an entry are loaded separately, so that MissDelay does not apply to them.
	cachedKeyLookups   *batch.Batcher[*lookup[K, V]]
	uncachedKeyLookups *batch.Batcher[*lookup[K, V]]
	missDelayEndsAt    time.Time // accessed only by loadUncachedKeys, which never runs concurrently
}

type ttlEntry[V any] struct {
	value          V
	loadStartedAt  time.Time
	generation     int64 // the cache's generation at loadStartedAt
	refreshStarted atomic.Bool
}

// A lookup is a request to load one key, and its result.
type lookup[K comparable, V any] struct {
	key   K
	value V
	err   error
}

// NewTTLCache returns an empty cache.
func NewTTLCache[K comparable, V any](config TTLConfig[K, V]) *TTLCache[K, V] {
	entries, err := lru.New[K, *ttlEntry[V]](config.Capacity)
	if err != nil {
		panic("cache: TTLConfig.Capacity must be positive")
	}
	c := &TTLCache[K, V]{config: config, entries: entries}
	// Lookups have weight 0, so a batch is never full and each Batcher runs one load at a time.
	c.cachedKeyLookups = batch.New(1, loadTimeout, func(ctx context.Context, lookups []*lookup[K, V]) { c.loadKeys(ctx, lookups) })
	c.uncachedKeyLookups = batch.New(1, loadTimeout, c.loadUncachedKeys)
	return c
}

// Get returns the value of key, NotFoundError, or the error of Load. It blocks, for at most
// loadTimeout, only if key has no valid entry.
func (c *TTLCache[K, V]) Get(key K) (V, error) {
	// Peek takes only a read lock. The periodic refresh is what marks an entry as recently used.
	entry, isCached := c.entries.Peek(key)
	if isCached && entry.generation == c.generation.Load() {
		if age := time.Since(entry.loadStartedAt); age < entryTTL {
			if age >= refreshAge && entry.refreshStarted.CompareAndSwap(false, true) {
				go c.cachedKeyLookups.Do(&lookup[K, V]{key: key}, 0)
			}
			return entry.value, nil
		}
	}
	request := &lookup[K, V]{key: key}
	if isCached {
		c.cachedKeyLookups.Do(request, 0)
	} else {
		c.uncachedKeyLookups.Do(request, 0)
	}
	return request.value, request.err
}

// Peek returns the last loaded value of key, even if it has expired or was invalidated. Load can
// call it to reuse the parts of a value that have not changed.
func (c *TTLCache[K, V]) Peek(key K) (value V, found bool) {
	entry, found := c.entries.Peek(key)
	if !found {
		return value, false
	}
	return entry.value, true
}

// Invalidate expires every entry, including those that are being loaded. Call it after committing a
// change, to make the change visible on this node immediately.
func (c *TTLCache[K, V]) Invalidate() { c.generation.Add(1) }

func (c *TTLCache[K, V]) loadUncachedKeys(ctx context.Context, lookups []*lookup[K, V]) {
	time.Sleep(time.Until(c.missDelayEndsAt))
	if foundAll := c.loadKeys(ctx, lookups); !foundAll {
		c.missDelayEndsAt = time.Now().Add(c.config.MissDelay)
	}
}

// loadKeys sets the result of each lookup, with at most one call of Load, and updates the entries.
func (c *TTLCache[K, V]) loadKeys(ctx context.Context, lookups []*lookup[K, V]) (foundAll bool) {
	startedAt, generation := time.Now(), c.generation.Load()
	var keys []K
	lookupsByKey := map[K][]*lookup[K, V]{}
	for _, request := range lookups {
		entry, isCached := c.entries.Peek(request.key)
		if isCached && entry.generation == generation && startedAt.Sub(entry.loadStartedAt) < refreshAge {
			request.value = entry.value // loaded while this lookup was queued
			continue
		}
		if lookupsByKey[request.key] == nil {
			keys = append(keys, request.key)
		}
		lookupsByKey[request.key] = append(lookupsByKey[request.key], request)
	}
	if len(keys) == 0 {
		return true
	}

	values, loadErr := c.config.Load(ctx, keys)
	foundAll = true
	for _, key := range keys {
		result := lookup[K, V]{key: key}
		if value, found := values[key]; found && loadErr == nil {
			result.value = value
			c.entries.Add(key, &ttlEntry[V]{value: value, loadStartedAt: startedAt, generation: generation})
		} else {
			foundAll = false
			result.err = cmp.Or(loadErr, c.config.NotFoundError)
			if loadErr == nil {
				c.entries.Remove(key)
			}
		}
		for _, request := range lookupsByKey[key] {
			*request = result
		}
	}
	return foundAll
}
