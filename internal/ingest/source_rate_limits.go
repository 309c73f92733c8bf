package ingest

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"example.com/hookline/internal/ingest/inbound"
	"example.com/hookline/internal/model"
	"example.com/hookline/store"
	"example.com/hookline/store/control"
)

const (
	rateLimitSyncDelay   = 200 * time.Millisecond
	rateLimitSyncTimeout = 3 * time.Second
)

// A rateLimitSyncer synchronizes the sources' rate limiters with their shared token buckets, in the
// background. Any number of requests and sources costs one statement per rateLimitSyncDelay.
type rateLimitSyncer struct {
	db  *store.DB
	log *slog.Logger

	syncMu sync.Mutex // serializes syncLimiters, so that a slow database does not accumulate statements

	mu       sync.Mutex
	limiters map[model.SourceID]*inbound.RateLimiter // used since the last synchronization
	timer    *time.Timer                             // nil while limiters is empty
}

// scheduleSync includes limiter, which may be nil, in the next synchronization.
func (s *rateLimitSyncer) scheduleSync(sourceID model.SourceID, limiter *inbound.RateLimiter) {
	if limiter == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer == nil {
		s.limiters = map[model.SourceID]*inbound.RateLimiter{}
		s.timer = time.AfterFunc(rateLimitSyncDelay, s.syncLimiters)
	}
	s.limiters[sourceID] = limiter
}

// syncLimiters adds this node's usage to the shared buckets, and applies their state to its limiters.
// If that fails, the usage counts on this node only.
func (s *rateLimitSyncer) syncLimiters() {
	s.syncMu.Lock()
	defer s.syncMu.Unlock()
	s.mu.Lock()
	limiters := s.limiters
	if s.timer != nil {
		s.timer.Stop()
	}
	s.limiters, s.timer = nil, nil
	s.mu.Unlock()

	var usages []control.SourceUsage
	for sourceID, limiter := range limiters {
		if usage, age := limiter.TakeUsage(); usage > 0 {
			usages = append(usages, control.SourceUsage{SourceID: sourceID, Usage: usage, Age: age})
		}
	}
	if len(usages) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), rateLimitSyncTimeout)
	defer cancel()
	startedAt := time.Now()
	refillTimes, err := control.AddSourceUsage(ctx, s.db, usages)
	if err != nil {
		s.log.WarnContext(ctx, "failed to synchronize the rate limits of sources", "error", err)
		return
	}
	for sourceID, refillTime := range refillTimes {
		limiters[sourceID].SetRefillTime(startedAt, refillTime)
	}
}
