package dispatcher

import (
	"context"
	"maps"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/destination"
	"example.com/hookline/internal/model"
	"example.com/hookline/internal/periodic"
)

// startCounts maps a time since the start of a test to the number of attempts that started then.
type startCounts = map[time.Duration]int

// A fakeDestination returns result after latency, and counts the starts of attempts.
type fakeDestination struct {
	latency time.Duration
	result  model.AttemptResult

	createdAt time.Time
	mu        sync.Mutex
	starts    startCounts
}

func newFakeDestination(latency time.Duration, outcome model.AttemptOutcome) *fakeDestination {
	return &fakeDestination{latency: latency, result: newAttempt(outcome).Result, createdAt: time.Now(), starts: startCounts{}}
}

func (d *fakeDestination) Send(ctx context.Context, batch []destination.Item, _ time.Duration) {
	startedAt := time.Now()
	d.mu.Lock()
	d.starts[startedAt.Sub(d.createdAt)] += len(batch)
	d.mu.Unlock()
	periodic.Sleep(ctx, d.latency)
	for i := range batch {
		attempt := &batch[i].Attempt
		attempt.StartedAt, attempt.Duration, attempt.Result = startedAt, d.latency, d.result
	}
}

func (d *fakeDestination) getStarts() startCounts {
	d.mu.Lock()
	defer d.mu.Unlock()
	return maps.Clone(d.starts)
}

// startRunner enqueues taskCount tasks of subscription in a new runner, bypassing the admission
// limits. It returns the channel of finished tasks and the subscription's state.
func startRunner(
	t *testing.T, target destination.Destination, subscription *model.Subscription, taskCount int,
) (<-chan *task, *subscriptionState) {
	return startRunnerWithSaturation(t, target, subscription, taskCount, func() bool { return false })
}

func startRunnerWithSaturation(
	t *testing.T, target destination.Destination, subscription *model.Subscription, taskCount int, isCPUSaturated func() bool,
) (<-chan *task, *subscriptionState) {
	admission := newTestAdmission(target)
	state := cacheSubscription(admission.subscriptions, subscription)
	lease := newFakeNode(t, newFakeLeaseTable()).acquireUntilCleanup(t)
	finished := make(chan *task, taskCount)
	r := &runner{
		subscriptions: admission.subscriptions, admission: admission, finished: finished,
		idleWorkers: make(chan *subscriptionState), isCPUSaturated: isCPUSaturated,
		defaultRetrySchedule: model.DefaultRetrySchedule(), acceptCtx: t.Context(), lifetimeCtx: t.Context(), log: discardLogger,
	}
	t.Cleanup(func() {
		synctest.Wait()
		r.stopIdleWorkers()
	})
	tasks := make([]*task, taskCount)
	for i := range tasks {
		tasks[i] = &task{request: &dispatchRequest{fromBacklog: true}, lease: lease, slotGrant: admission.grantSlotsLocked(state, sharedTier, 1)}
		tasks[i].Event = &model.Event{Data: []byte(`1`)}
	}
	r.enqueueTasks(tasks)
	return finished, state
}

// receiveTasks receives taskCount tasks as the recorder would, and returns how many of them have no attempt.
func receiveTasks(t *testing.T, finished <-chan *task, taskCount int) (unattemptedCount int) {
	for range taskCount {
		received := <-finished
		if received.recorded != nil {
			close(received.recorded)
		}
		if received.Attempt == nil {
			require.Equal(t, model.Disposition{Status: model.DeliveryPending}, received.Disposition)
			unattemptedCount++
		}
	}
	return unattemptedCount
}

func TestConcurrencyDoublesPerRoundTripUpToMaximum(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const latency, taskCount = 10 * time.Millisecond, 16 + 32 + 64 + 128 + 256 + 256
		target := newFakeDestination(latency, model.OutcomeSucceeded)
		finished, _ := startRunner(t, target, newActiveSubscription("acme"), taskCount)
		require.Zero(t, receiveTasks(t, finished, taskCount))
		expected := startCounts{0: 16, latency: 32, 2 * latency: 64, 3 * latency: 128, 4 * latency: 256, 5 * latency: 256}
		require.Equal(t, expected, target.getStarts())
	})
}

func TestSaturatedCPULimitsConcurrencyGrowthOfFastDestinationsOnly(t *testing.T) {
	const fast, slow, taskCount = 10 * time.Millisecond, fastLatencyThreshold, 16 + 32
	for latency, expected := range map[time.Duration]startCounts{
		fast: {0: 16, fast: 16, 2 * fast: 16},
		slow: {0: 16, slow: 32},
	} {
		synctest.Test(t, func(t *testing.T) {
			target := newFakeDestination(latency, model.OutcomeSucceeded)
			finished, _ := startRunnerWithSaturation(t, target, newActiveSubscription("acme"), taskCount, func() bool { return true })
			require.Zero(t, receiveTasks(t, finished, taskCount))
			require.Equal(t, expected, target.getStarts())
		})
	}
}

func TestLongQueueGetsWorkersWhileCPUIsSaturated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const latency, taskCount = 10 * time.Millisecond, 8 * maxConcurrencyLimit
		target := newFakeDestination(latency, model.OutcomeSucceeded)
		finished, _ := startRunnerWithSaturation(t, target, newActiveSubscription("acme"), taskCount, func() bool { return true })
		require.Zero(t, receiveTasks(t, finished, taskCount))
		require.Equal(t, maxConcurrencyLimit, target.getStarts()[4*latency])
	})
}

func TestMaxInFlightBoundsConcurrency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const latency = 10 * time.Millisecond
		target, subscription := newFakeDestination(latency, model.OutcomeSucceeded), newActiveSubscription("acme")
		subscription.MaxInFlight = 3
		finished, _ := startRunner(t, target, subscription, 9)
		require.Zero(t, receiveTasks(t, finished, 9))
		require.Equal(t, startCounts{0: 3, latency: 3, 2 * latency: 3}, target.getStarts())
	})
}

func TestOverloadHalvesConcurrencyLimitAndTimeoutResetsIt(t *testing.T) {
	for name, test := range map[string]struct {
		result        model.AttemptResult
		expectedLimit int
	}{
		"failure":  {model.AttemptResult{Outcome: model.OutcomeRetryable}, initialConcurrencyLimit},
		"overload": {model.AttemptResult{Outcome: model.OutcomeRetryable, Overloaded: true}, initialConcurrencyLimit / 2},
		"timeout":  {model.AttemptResult{Outcome: model.OutcomeRetryable, TimedOut: true}, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			target := newFakeDestination(time.Millisecond, model.OutcomeRetryable)
			target.result = test.result
			finished, state := startRunner(t, target, newActiveSubscription("acme"), 1)
			require.Zero(t, receiveTasks(t, finished, 1))
			require.Equal(t, test.expectedLimit, state.adaptiveLimit, name)
		})
	}
}

func TestRunnerPacesAttemptsByRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const interval = 50 * time.Millisecond
		target, subscription := newFakeDestination(time.Millisecond, model.OutcomeSucceeded), newActiveSubscription("acme")
		subscription.RateLimit = int(time.Second / interval)
		subscription.MaxInFlight = 1 // a second worker would block on the rateLimiter's mutex, which stops synctest's clock
		finished, _ := startRunner(t, target, subscription, 4)
		require.Zero(t, receiveTasks(t, finished, 4))
		require.Equal(t, startCounts{0: 1, interval: 1, 2 * interval: 1, 3 * interval: 1}, target.getStarts())
	})
}

func TestQueuedTaskIsNotAttemptedAfterCacheTTL(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		target := newFakeDestination(subscriptionCacheTTL, model.OutcomeSucceeded)
		finished, _ := startRunner(t, target, newActiveSubscription("acme"), initialConcurrencyLimit+5)
		require.Equal(t, 5, receiveTasks(t, finished, initialConcurrencyLimit+5))
		require.Equal(t, startCounts{0: initialConcurrencyLimit}, target.getStarts())
	})
}

func TestRetryAfterBlocksQueuedTasksBeforeItIsStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		target, subscription := newFakeDestination(time.Millisecond, model.OutcomeRetryable), newActiveSubscription("acme")
		target.result.Overloaded, target.result.RetryAfter = true, time.Minute
		subscription.MaxInFlight = 1
		finished, _ := startRunner(t, target, subscription, 3)
		require.Equal(t, 2, receiveTasks(t, finished, 3))
	})
}

func TestWorkerWaitsUntilFailureIsRecorded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const recordingDelay = 100 * time.Millisecond
		target, subscription := newFakeDestination(time.Millisecond, model.OutcomeRetryable), newActiveSubscription("acme")
		subscription.MaxInFlight = 1
		finished, _ := startRunner(t, target, subscription, 2)
		synctest.Sleep(recordingDelay)
		require.Zero(t, receiveTasks(t, finished, 2))
		require.Equal(t, startCounts{0: 1, recordingDelay: 1}, target.getStarts())
	})
}
