package ingest

import (
	"context"
	"log/slog"
	"time"

	"example.com/hookline/internal/cache"
	"example.com/hookline/internal/ingest/inbound"
	"example.com/hookline/internal/model"
	"example.com/hookline/store"
	"example.com/hookline/store/control"
)

const (
	maxCachedSources = 10_000
	// unknownSourceDelay limits a flood of requests to unknown source ids to ten queries per second.
	unknownSourceDelay = 100 * time.Millisecond
)

// A SourceCache is a node's in-memory state of the sources in use: their verifiers, and the request
// counts that have not been written yet. It is safe for concurrent use.
type SourceCache struct {
	db         *store.DB
	verifiers  *cache.TTLCache[model.SourceID, cachedVerifier]
	traffic    *trafficCounter
	rateLimits *rateLimitSyncer
}

// A cachedVerifier is the result of creating a source's verifier. An error affects only that source,
// not the others that were loaded by the same query.
type cachedVerifier struct {
	verifier *inbound.Verifier
	err      error
}

// NewSourceCache returns an empty SourceCache. The caller must close it.
func NewSourceCache(db *store.DB, log *slog.Logger) *SourceCache {
	c := &SourceCache{db: db, traffic: &trafficCounter{db: db, log: log}, rateLimits: &rateLimitSyncer{db: db, log: log}}
	c.verifiers = cache.NewTTLCache(cache.TTLConfig[model.SourceID, cachedVerifier]{
		Capacity:      maxCachedSources,
		Load:          c.loadVerifiers,
		NotFoundError: model.NewNotFoundError("source"),
		MissDelay:     unknownSourceDelay,
	})
	return c
}

// Invalidate makes a committed change of a source take effect on this node immediately.
func (c *SourceCache) Invalidate() { c.verifiers.Invalidate() }

// Close writes the remaining request counts.
func (c *SourceCache) Close() {
	c.rateLimits.syncLimiters()
	c.traffic.flush()
}

// getVerifier returns the verifier for the source's settings of less than a second ago, or a CodeNotFound error.
func (c *SourceCache) getVerifier(id model.SourceID) (*inbound.Verifier, error) {
	cached, err := c.verifiers.Get(id)
	if err != nil {
		return nil, err
	}
	return cached.verifier, cached.err
}

// loadVerifiers returns a verifier for each of the sources that exists. A source whose version has
// not changed keeps its verifier, and so the state of its rate limiter.
func (c *SourceCache) loadVerifiers(ctx context.Context, ids []model.SourceID) (map[model.SourceID]cachedVerifier, error) {
	sources, decryptionErrors, err := control.ListSourcesByID(ctx, c.db, ids)
	if err != nil {
		return nil, err
	}
	verifiers := make(map[model.SourceID]cachedVerifier, len(ids))
	for id, err := range decryptionErrors {
		verifiers[id] = cachedVerifier{err: err}
	}
	for _, source := range sources {
		cached, found := c.verifiers.Peek(source.ID)
		if !found || cached.err != nil || cached.verifier.SourceVersion() != source.Version {
			cached.verifier, cached.err = inbound.NewVerifier(source)
		}
		verifiers[source.ID] = cached
	}
	return verifiers, nil
}
