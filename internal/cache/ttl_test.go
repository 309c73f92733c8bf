package cache

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/periodic"
)

const (
	queryDuration = 10 * time.Millisecond
	missDelay     = 100 * time.Millisecond
)

var errNotFound = errors.New("not found")

// A fakeTable is the data behind a cache. A query reads a snapshot and returns it after queryDuration.
type fakeTable struct {
	mu      sync.Mutex
	rows    map[string]int
	err     error
	queries [][]string
}

func (f *fakeTable) load(ctx context.Context, keys []string) (map[string]int, error) {
	defer periodic.Sleep(ctx, queryDuration)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.queries = append(f.queries, keys)
	values := map[string]int{}
	for _, key := range keys {
		if value, found := f.rows[key]; found {
			values[key] = value
		}
	}
	return values, f.err
}

func (f *fakeTable) update(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

// runCacheTest runs test on a fake clock, with an empty cache of a table with the rows a=1, b=2 and c=3.
func runCacheTest(t *testing.T, test func(*testing.T, *TTLCache[string, int], *fakeTable)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		table := &fakeTable{rows: map[string]int{"a": 1, "b": 2, "c": 3}}
		config := TTLConfig[string, int]{Capacity: 10, Load: table.load, NotFoundError: errNotFound, MissDelay: missDelay}
		test(t, NewTTLCache(config), table)
		synctest.Sleep(loadTimeout) // lets a background refresh finish
	})
}

// assertValue asserts that key has the expected value, and returns how long Get blocked.
func assertValue(t *testing.T, cache *TTLCache[string, int], key string, expected int) time.Duration {
	t.Helper()
	startedAt := time.Now()
	actual, err := cache.Get(key)
	assert.NoError(t, err)
	assert.Equal(t, expected, actual)
	return time.Since(startedAt)
}

func TestChangeIsVisibleWithinOneSecond(t *testing.T) {
	runCacheTest(t, func(t *testing.T, cache *TTLCache[string, int], table *fakeTable) {
		assertValue(t, cache, "a", 1)
		assertValue(t, cache, "b", 2)
		table.update(func() { table.rows = map[string]int{"a": 10} })
		assertValue(t, cache, "a", 1)

		synctest.Sleep(time.Second)
		assertValue(t, cache, "a", 10)
		_, err := cache.Get("b")
		require.ErrorIs(t, err, errNotFound)
		_, found := cache.Peek("b")
		require.False(t, found)
	})
}

func TestInvalidateExpiresEntriesAndLoadsInProgress(t *testing.T) {
	runCacheTest(t, func(t *testing.T, cache *TTLCache[string, int], table *fakeTable) {
		assertValue(t, cache, "a", 1)
		go assertValue(t, cache, "b", 2)
		synctest.Wait()
		table.update(func() { table.rows = map[string]int{"a": 10, "b": 20} })
		cache.Invalidate()

		previous, _ := cache.Peek("a")
		require.Equal(t, 1, previous)
		assertValue(t, cache, "b", 20)
		assertValue(t, cache, "a", 10)
	})
}

func TestFrequentReadsDoNotBlockOnRefresh(t *testing.T) {
	runCacheTest(t, func(t *testing.T, cache *TTLCache[string, int], table *fakeTable) {
		assertValue(t, cache, "a", 1)
		for range 5000 {
			periodic.Sleep(t.Context(), time.Millisecond)
			require.Zero(t, assertValue(t, cache, "a", 1))
		}
		synctest.Wait()
		require.Len(t, table.queries, 1+int(5*time.Second/refreshAge))
	})
}

func TestConcurrentMissesShareOneQuery(t *testing.T) {
	runCacheTest(t, func(t *testing.T, cache *TTLCache[string, int], table *fakeTable) {
		var readers sync.WaitGroup
		for _, key := range []string{"a", "a", "b", "c", "b", "a"} {
			readers.Go(func() { assertValue(t, cache, key, table.rows[key]) })
			synctest.Wait()
		}
		readers.Wait()
		require.Equal(t, [][]string{{"a"}, {"b", "c"}}, table.queries)
	})
}

func TestUnknownKeysAreThrottledWithoutRejectingValidKeys(t *testing.T) {
	runCacheTest(t, func(t *testing.T, cache *TTLCache[string, int], table *fakeTable) {
		assertValue(t, cache, "a", 1)
		var readers sync.WaitGroup
		readers.Go(func() {
			for index := range 2000 {
				readers.Go(func() {
					_, err := cache.Get(strconv.Itoa(index))
					assert.ErrorIs(t, err, errNotFound)
				})
				periodic.Sleep(t.Context(), time.Millisecond)
			}
		})
		synctest.Sleep(time.Second)
		assert.Equal(t, queryDuration, assertValue(t, cache, "a", 1), "an expired entry is reloaded without MissDelay")
		assert.LessOrEqual(t, assertValue(t, cache, "b", 2), 2*(missDelay+queryDuration), "an uncached key waits for at most two loads")
		readers.Wait()
		require.LessOrEqual(t, len(table.queries), 3+int(2*time.Second/missDelay))
	})
}

func TestLoadErrorIsReturnedAfterExpiryAndNotCached(t *testing.T) {
	runCacheTest(t, func(t *testing.T, cache *TTLCache[string, int], table *fakeTable) {
		assertValue(t, cache, "a", 1)
		errUnavailable := errors.New("unavailable")
		table.update(func() { table.err = errUnavailable })
		synctest.Sleep(refreshAge)
		assertValue(t, cache, "a", 1)

		synctest.Sleep(entryTTL)
		_, err := cache.Get("a")
		require.ErrorIs(t, err, errUnavailable)
		_, found := cache.Peek("a")
		require.True(t, found, "a failed load does not evict the entry")
		table.update(func() { table.err = nil })
		assertValue(t, cache, "a", 1)
	})
}
