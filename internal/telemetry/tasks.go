package telemetry

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"example.com/hookline/internal/clock"
	"example.com/hookline/internal/model"
)

// A taskRegistry has the status of each periodic task that has run on this node. It is maintained even
// while metrics are off, because the node's heartbeat reports it too.
type taskRegistry struct {
	mutex    sync.Mutex
	statuses map[string]model.TaskStatus
}

// RecordTaskRun records the time at which a periodic task succeeded, or failed with err.
func (t *Telemetry) RecordTaskRun(_ context.Context, task string, err error) {
	if t == nil {
		return
	}
	t.tasks.mutex.Lock()
	defer t.tasks.mutex.Unlock()
	if t.tasks.statuses == nil {
		t.tasks.statuses = map[string]model.TaskStatus{}
	}
	status := t.tasks.statuses[task]
	status.Name = task
	if err == nil {
		status.SucceededAt = clock.Now()
	} else {
		status.FailedAt = clock.Now()
	}
	t.tasks.statuses[task] = status
}

// ListTaskStatuses returns the status of each task that RecordTaskRun has recorded, ordered by name.
func (t *Telemetry) ListTaskStatuses() []model.TaskStatus {
	if t == nil {
		return nil
	}
	t.tasks.mutex.Lock()
	defer t.tasks.mutex.Unlock()
	return slices.SortedFunc(maps.Values(t.tasks.statuses), func(a, b model.TaskStatus) int { return strings.Compare(a.Name, b.Name) })
}

// registerTaskGauges reports both gauges for every task, because the alert subtracts one from the other.
func (t *Telemetry) registerTaskGauges(meter metric.Meter) error {
	newGauge := func(name, description string, getTime func(model.TaskStatus) time.Time) error {
		_, err := meter.Int64ObservableGauge(name, metric.WithDescription(description), metric.WithUnit("s"),
			metric.WithInt64Callback(func(_ context.Context, o metric.Int64Observer) error {
				for _, status := range t.ListTaskStatuses() {
					unixTime := max(getTime(status).Unix(), 0) // 0 for the zero time
					o.Observe(unixTime, metric.WithAttributes(attribute.String("task", status.Name)))
				}
				return nil
			}))
		return err
	}
	return errors.Join(
		newGauge("hookline.task.last_success", "Unix time at which a periodic task last succeeded.",
			func(status model.TaskStatus) time.Time { return status.SucceededAt }),
		newGauge("hookline.task.last_failure", "Unix time at which a periodic task last failed.",
			func(status model.TaskStatus) time.Time { return status.FailedAt }),
	)
}
