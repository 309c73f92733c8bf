package telemetry

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"example.com/hookline/internal/model"
)

// durationBuckets are the histogram boundaries in seconds. The alert rules rely on the one at 200 ms.
var durationBuckets = metric.WithExplicitBucketBoundaries(.001, .0025, .005, .01, .025, .05, .1, .2, .5, 1, 2.5, 5, 10, 30, 60, 300)

type metrics struct {
	meter                                                            metric.Meter
	requestDuration, attemptDuration, dispatchDelay, deliveryLatency metric.Float64Histogram
	events, attempts, rejections, mails                              metric.Int64Counter

	// Label sets are cached, because building one costs more than recording with it.
	requestLabels sync.Map // requestLabelKey to []metric.RecordOption
	attemptLabels map[attemptLabelKey][]metric.AddOption
}

type attemptLabelKey struct {
	status  model.DeliveryStatus
	isRetry bool
}

func newMetrics(meter metric.Meter) (*metrics, error) {
	var errs []error
	newHistogram := func(name, description string) metric.Float64Histogram {
		h, err := meter.Float64Histogram(name, metric.WithDescription(description), metric.WithUnit("s"), durationBuckets)
		errs = append(errs, err)
		return h
	}
	newCounter := func(name, description string) metric.Int64Counter {
		c, err := meter.Int64Counter(name, metric.WithDescription(description))
		errs = append(errs, err)
		return c
	}
	m := &metrics{
		meter:           meter,
		requestDuration: newHistogram("hookline.request.duration", "Time to respond to a request to Hookline."),
		attemptDuration: newHistogram("hookline.attempt.duration", "Duration of an attempt's request to the endpoint."),
		dispatchDelay:   newHistogram("hookline.dispatch.delay", "Time from acceptance to the first attempt, unless delayed by the endpoint, a limit or ordering."),
		deliveryLatency: newHistogram("hookline.delivery.latency", "Time from acceptance, or deliverAt, to success."),
		events:          newCounter("hookline.events", "Events accepted."),
		attempts:        newCounter("hookline.attempts", "Attempts, by outcome."),
		rejections:      newCounter("hookline.outbox.rejections", "Outbox rows that were rejected."),
		mails:           newCounter("hookline.mails", "Attempts to send a notice by mail."),
		attemptLabels:   map[attemptLabelKey][]metric.AddOption{},
	}
	// Each series is initialized to zero, because rate() would otherwise miss its first increase.
	ctx := context.Background()
	for status, outcome := range map[model.DeliveryStatus]string{
		model.DeliverySucceeded: "succeeded", model.DeliveryPending: "retried", model.DeliveryFailed: "failed",
	} {
		for _, retry := range []bool{false, true} {
			labels := metric.WithAttributes(attribute.String("outcome", outcome), attribute.Bool("retry", retry))
			m.attemptLabels[attemptLabelKey{status: status, isRetry: retry}] = []metric.AddOption{labels}
			m.attempts.Add(ctx, 0, labels)
		}
	}
	for _, outcome := range []MailOutcome{MailSent, MailDeferred, MailRejected} {
		m.mails.Add(ctx, 0, outcome.toAddOption())
	}
	m.events.Add(ctx, 0)
	m.rejections.Add(ctx, 0)
	return m, errors.Join(errs...)
}

// RecordOutboxRejections counts outbox rows that were stored as rejections.
func (t *Telemetry) RecordOutboxRejections(ctx context.Context, rowCount int) {
	if t.hasMetrics() {
		t.metrics.rejections.Add(ctx, int64(rowCount))
	}
}

// A MailOutcome is the result of an attempt to send a mail, and the "outcome" label of hookline.mails.
type MailOutcome string

// The values of MailOutcome.
const (
	MailSent     MailOutcome = "sent"
	MailDeferred MailOutcome = "deferred" // it will be retried
	MailRejected MailOutcome = "refused"  // the server permanently rejected the customer's address
)

func (o MailOutcome) toAddOption() metric.AddOption {
	return metric.WithAttributes(attribute.String("outcome", string(o)))
}

// RecordMail counts an attempt to send a mail.
func (t *Telemetry) RecordMail(ctx context.Context, outcome MailOutcome) {
	if t.hasMetrics() {
		t.metrics.mails.Add(ctx, 1, outcome.toAddOption())
	}
}

// WaitCauses are the values of the label "waiting_for": what a pending delivery can be waiting for.
// Only "hookline" requires action by the operator. "answer" means that an attempt is in flight.
var WaitCauses = [...]string{"hookline", "endpoint", "pause", "order", "schedule", "answer"}

// Gauges are the state of the whole cluster, as read from the database.
type Gauges struct {
	*QueueGauges         // nil if their query timed out
	DeadLetters          int64
	OpenCircuits         int64
	FailingSubscriptions int64 // active subscriptions whose last attempt failed
	FailingCustomers     int64
	DispatcherCount      int64
}

// QueueGauges describe the pending deliveries and the outbox.
type QueueGauges struct {
	Backlog      map[string]int64         // by WaitCauses value
	OldestDueAge map[string]time.Duration // by WaitCauses value
	OutboxAge    time.Duration            // of its oldest row
	DeferredAge  time.Duration            // of the oldest outbox event that waits for its customer's filters
}

// RegisterGauges registers the cluster-wide gauges. read is called only when metrics are collected.
func (t *Telemetry) RegisterGauges(read func(context.Context) (Gauges, error)) error {
	if !t.hasMetrics() {
		return nil
	}
	var errs []error
	var observables []metric.Observable
	newGauge := func(name, unit, description string) metric.Float64Observable {
		g, err := t.metrics.meter.Float64ObservableGauge(name, metric.WithUnit(unit), metric.WithDescription(description))
		errs = append(errs, err)
		observables = append(observables, g)
		return g
	}
	var (
		up          = newGauge("hookline.database.up", "", "Whether the database is writable and this node could read the other gauges.")
		backlog     = newGauge("hookline.backlog", "{delivery}", "Pending deliveries, by what they wait for.")
		oldest      = newGauge("hookline.oldest_due.age", "s", "How long the oldest due delivery has been due.")
		deadLetters = newGauge("hookline.dead_letters", "{delivery}", "Dead letters kept.")
		circuits    = newGauge("hookline.open_circuits", "{subscription}", "Subscriptions whose circuit is open.")
		failing     = newGauge("hookline.failing_subscriptions", "{subscription}", "Active subscriptions whose last attempt failed.")
		customers   = newGauge("hookline.failing_customers", "{customer}", "Customers with a failing subscription.")
		dispatchers = newGauge("hookline.dispatchers", "{node}", "Nodes that are sending.")
		outbox      = newGauge("hookline.outbox.age", "s", "Age of the oldest row in the outbox.")
		deferred    = newGauge("hookline.outbox.deferred.age", "s", "How long the oldest deferred outbox event has waited.")
	)
	_, err := t.metrics.meter.RegisterCallback(func(ctx context.Context, o metric.Observer) error {
		ctx, cancel := context.WithTimeout(ctx, 8*time.Second)
		defer cancel()
		g, err := read(ctx)
		if err != nil { // returning it would lose the node's counters too
			otel.Handle(err)
			o.ObserveFloat64(up, 0)
			return nil
		}
		o.ObserveFloat64(up, 1)
		o.ObserveFloat64(deadLetters, float64(g.DeadLetters))
		o.ObserveFloat64(circuits, float64(g.OpenCircuits))
		o.ObserveFloat64(failing, float64(g.FailingSubscriptions))
		o.ObserveFloat64(customers, float64(g.FailingCustomers))
		o.ObserveFloat64(dispatchers, float64(g.DispatcherCount))
		if g.QueueGauges == nil {
			return nil
		}
		for _, cause := range WaitCauses {
			label := metric.WithAttributes(attribute.String("waiting_for", cause))
			o.ObserveFloat64(backlog, float64(g.Backlog[cause]), label)
			if cause == "hookline" || cause == "endpoint" {
				o.ObserveFloat64(oldest, g.OldestDueAge[cause].Seconds(), label)
			}
		}
		o.ObserveFloat64(outbox, g.OutboxAge.Seconds())
		o.ObserveFloat64(deferred, g.DeferredAge.Seconds())
		return nil
	}, observables...)
	return errors.Join(append(errs, err)...)
}
