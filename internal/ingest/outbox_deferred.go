package ingest

import (
	"time"

	"example.com/hookline/internal/model"
)

// One outboxRelay serves all customers, so slow filters or validations of one would delay the others. Once
// a customer exceeds its budget for either, its events are deferred: they move to the table
// outbox_deferred, from which a deferredRelay publishes them.

// A customer's filters may take filterTimePerBatch in each batch, plus filterTimePerEvent for each
// event. The latter is more than a typical filter takes, so that volume alone defers no events.
const (
	filterTimePerBatch = 20 * time.Millisecond
	filterTimePerEvent = 200 * time.Microsecond
)

var errDeferred = model.Errorf(model.CodeRateLimited, "", "is deferred because its customer exceeded its budget in the outbox relay")

// A filterTimeBudget limits the time that each customer's filters take in one batch of a relay.
type filterTimeBudget struct {
	consumed    map[string]time.Duration // by customer id
	hasDeferred map[string]bool          // by customer id; later events are deferred too, to preserve their order
	exemptEvent *model.Event             // is matched regardless of the time that takes; may be nil
}

func newFilterTimeBudget() *filterTimeBudget {
	return &filterTimeBudget{consumed: map[string]time.Duration{}, hasDeferred: map[string]bool{}}
}

// matchSubscriptions matches event against its customer's subscriptions, or returns false if it must
// be deferred. A nil budget is unlimited.
func (b *filterTimeBudget) matchSubscriptions(event *pendingEvent) (completed bool) {
	if b == nil {
		event.matchSubscriptions()
		return true
	}
	if b.hasDeferred[event.Customer] {
		return false
	}
	startedAt := time.Now()
	deadline := startedAt.Add(filterTimePerBatch - b.consumed[event.Customer])
	if event.Event == b.exemptEvent {
		deadline = noDeadline
	}
	completed = event.matchSubscriptionsBefore(deadline)
	b.hasDeferred[event.Customer] = !completed
	b.consumed[event.Customer] += time.Since(startedAt) - filterTimePerEvent
	return completed
}
