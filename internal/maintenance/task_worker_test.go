package maintenance

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/riverqueue/river"
	"github.com/stretchr/testify/require"

	"example.com/hookline/store/queue"
)

// newJobRunner creates a Maintainer whose only task calls runTask. runJob runs one job of that task, and
// log has the Maintainer's output.
func newJobRunner(lifetimeCtx context.Context, runTask func(context.Context) error) (runJob func(), log *strings.Builder) {
	log = new(strings.Builder)
	m := &Maintainer{
		Log:         slog.New(slog.NewTextHandler(log, nil)),
		lifetimeCtx: lifetimeCtx,
		tasks:       []*task{{name: "test", timeout: time.Minute, run: runTask}},
	}
	job := &river.Job[queue.MaintenanceJob]{Args: queue.MaintenanceJob{Task: "test"}}
	return func() { _ = m.runMaintenanceJob(context.Background(), job) }, log
}

func blockUntilCancelled(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestJobsOfRunningTaskAreCoalescedIntoOneMoreRun(t *testing.T) {
	t.Parallel()
	const jobCount = 20
	started, release, finished := make(chan struct{}, jobCount), make(chan struct{}), make(chan struct{})
	runJob, _ := newJobRunner(t.Context(), func(context.Context) error {
		started <- struct{}{}
		<-release
		return nil
	})
	for range jobCount {
		go func() {
			runJob()
			finished <- struct{}{}
		}()
	}
	for range jobCount - maxJobsPerTask {
		<-finished
	}
	<-started
	require.Empty(t, started, "the second run must wait for the first")

	close(release)
	for range maxJobsPerTask {
		<-finished
	}
	require.Len(t, started, 1)
}

func TestTaskTimesOutAndOnlyFirstFailureIsLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runJob, log := newJobRunner(t.Context(), blockUntilCancelled)
		startedAt := time.Now()
		runJob()
		runJob()
		require.Equal(t, 2*time.Minute, time.Since(startedAt))
		require.Equal(t, 1, strings.Count(log.String(), context.DeadlineExceeded.Error()))
	})
}

func TestShutdownInterruptsTaskWithoutFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lifetimeCtx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		runJob, log := newJobRunner(lifetimeCtx, blockUntilCancelled)
		startedAt := time.Now()
		runJob()
		require.Equal(t, time.Second, time.Since(startedAt))
		require.Empty(t, log.String())
	})
}

func TestIntervalScheduleSkipsMissedRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		schedule, now := intervalSchedule(5*time.Second), time.Now()
		require.Equal(t, now.Add(5*time.Second), schedule.Next(now))
		require.Equal(t, now.Add(3*time.Second), schedule.Next(now.Add(-62*time.Second)))
	})
}
