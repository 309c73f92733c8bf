package ingest

import (
	"context"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"example.com/hookline/internal/clock"
	"example.com/hookline/internal/model"
	"example.com/hookline/store"
	"example.com/hookline/store/control"
)

// TrafficRetention is how long the request counts of a source are kept.
const TrafficRetention = 7 * 24 * time.Hour

const (
	trafficFlushDelay   = time.Second
	trafficFlushTimeout = 3 * time.Second
	// maxOutcomesPerSource limits a source's distinct outcomes in one flush. Error messages are not a
	// fixed set, because they can contain a size.
	maxOutcomesPerSource = 20
)

// A trafficCounter counts the requests to sources in memory, so that any number of requests costs
// one write per trafficFlushDelay.
type trafficCounter struct {
	db  *store.DB
	log *slog.Logger

	mu         sync.Mutex
	counts     map[model.SourceID]countsByOutcome
	flushTimer *time.Timer // nil while there are no counts
}

type countsByOutcome map[requestOutcome]*control.SourceTrafficCount

type requestOutcome struct {
	status int    // the HTTP status code
	cause  string // empty if the request was accepted
}

// countRequest counts a request to a source. requestErr is nil if the request was accepted. Its text
// is stored, so it must quote nothing from the request.
func (c *trafficCounter) countRequest(sourceID model.SourceID, requestErr error) {
	outcome := requestOutcome{status: http.StatusAccepted}
	if requestErr != nil {
		publicErr := store.ToPublicError(requestErr)
		outcome = requestOutcome{status: int(publicErr.Code), cause: publicErr.Error()}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.flushTimer == nil {
		c.counts = map[model.SourceID]countsByOutcome{}
		c.flushTimer = time.AfterFunc(trafficFlushDelay, c.flush)
	}
	if c.counts[sourceID] == nil {
		c.counts[sourceID] = countsByOutcome{}
	}
	counts := c.counts[sourceID]
	if counts[outcome] == nil && requestErr != nil && len(counts) >= maxOutcomesPerSource {
		outcome.cause = "other causes"
	}
	if counts[outcome] == nil {
		counts[outcome] = &control.SourceTrafficCount{SourceID: sourceID, Status: outcome.status, Cause: outcome.cause}
	}
	counts[outcome].RequestCount++
	counts[outcome].LastRequestAt = clock.Now()
}

// flush writes the counts to the database and resets them. If the write fails, they are lost.
func (c *trafficCounter) flush() {
	c.mu.Lock()
	countsBySource := c.counts
	if c.flushTimer != nil {
		c.flushTimer.Stop()
	}
	c.counts, c.flushTimer = nil, nil
	c.mu.Unlock()

	var rows []*control.SourceTrafficCount
	for _, counts := range countsBySource {
		rows = slices.AppendSeq(rows, maps.Values(counts))
	}
	if len(rows) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), trafficFlushTimeout)
	defer cancel()
	if err := control.AddSourceTraffic(ctx, c.db, rows, TrafficRetention); err != nil {
		c.log.WarnContext(ctx, "failed to write the request counts of sources", "error", err)
	}
}
