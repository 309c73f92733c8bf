package ingest

import (
	"context"
	"sync"
	"time"

	"example.com/hookline/internal/periodic"
	"example.com/hookline/internal/telemetry"
)

// The outbox is polled, because a NOTIFY in hookline.publish would serialize the commits of the
// application that calls it.
const (
	minPollInterval = 10 * time.Millisecond
	maxPollInterval = time.Second // at 150 ms, polling would be a third of an idle node's CPU time
	// Between those limits, the interval is the time since the last row divided by idleTimeDivisor.
	idleTimeDivisor = 20

	relayBatchTimeout = time.Minute
)

// RelayOutbox publishes the events of the outbox, including deferred ones, until ctx is canceled.
func (p *Publisher) RelayOutbox(ctx context.Context) {
	var relays sync.WaitGroup
	for _, task := range []periodic.Task{
		newPollingTask("relay the outbox", p.config.Telemetry, newOutboxRelay(p).RelayBatch),
		newPollingTask("relay deferred events", p.config.Telemetry, newDeferredRelay(p).RelayBatch),
	} {
		relays.Go(func() { task.Repeat(ctx, p.config.Log, p.config.Telemetry) })
	}
	relays.Wait()
}

// newPollingTask returns a task that calls relayBatch repeatedly: every minPollInterval at the start
// and after a batch with rows, then at growing intervals up to maxPollInterval.
func newPollingTask(
	name string, metrics *telemetry.Telemetry, relayBatch func(context.Context) (rowCount int, hasMore bool, err error),
) periodic.Task {
	lastRowAt := time.Now()
	pollUntilIdle := func(ctx context.Context) error {
		for {
			startedAt := time.Now()
			batchCtx, cancel := context.WithTimeout(ctx, relayBatchTimeout)
			rowCount, hasMore, err := relayBatch(batchCtx)
			cancel()
			if rowCount > 0 {
				lastRowAt = time.Now()
			}
			interval := max(minPollInterval, time.Since(lastRowAt)/idleTimeDivisor)
			if err != nil || interval >= maxPollInterval {
				return err // the task runs again after maxPollInterval
			}
			metrics.RecordTaskRun(ctx, name, nil) // the task does not return while rows keep arriving
			if !hasMore && !periodic.Sleep(ctx, interval-time.Since(startedAt)) {
				return nil
			}
		}
	}
	return periodic.Task{Name: name, Interval: maxPollInterval, Timeout: periodic.NoTimeout, Run: pollUntilIdle}
}
