// Package periodic runs the loops that are local to one node. Cluster-wide maintenance runs as River jobs.
package periodic

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"example.com/hookline/internal/telemetry"
)

const (
	// defaultTimeout is the Timeout of a Task that sets none.
	defaultTimeout = time.Minute
	// NoTimeout is the Timeout of a Task whose Run loops for as long as it has work, and limits each iteration itself.
	NoTimeout time.Duration = -1
)

// A Task is work that one node repeats.
type Task struct {
	Name     string // the label of its metrics and logs
	Interval time.Duration
	Timeout  time.Duration // of one run; the default is defaultTimeout
	Run      func(context.Context) error
}

// Repeat runs the task now and after each interval, until ctx ends. It logs only the first of consecutive failures.
func (t Task) Repeat(ctx context.Context, log *slog.Logger, metrics *telemetry.Telemetry) {
	wasFailing := false
	for {
		err := t.runWithTimeout(ctx)
		if ctx.Err() != nil {
			return
		}
		metrics.RecordTaskRun(ctx, t.Name, err)
		if err != nil && !wasFailing {
			log.Warn("periodic task failed", "task", t.Name, "error", err)
		}
		wasFailing = err != nil
		if !Sleep(ctx, t.Interval) {
			return
		}
	}
}

func (t Task) runWithTimeout(ctx context.Context) error {
	if t.Timeout == NoTimeout {
		return t.Run(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(t.Timeout, defaultTimeout))
	defer cancel()
	return t.Run(ctx)
}

// Sleep waits for duration or until ctx ends, and reports whether ctx is still active.
func Sleep(ctx context.Context, duration time.Duration) bool {
	if duration > 0 {
		select {
		case <-time.After(duration):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
