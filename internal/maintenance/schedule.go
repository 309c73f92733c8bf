package maintenance

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"example.com/hookline/internal/periodic"
	"example.com/hookline/store/queue"
)

// newPeriodicJob returns the River periodic job that enqueues t. It also runs at the start of each
// leadership term, so that frequent elections cannot postpone a task with a long interval forever.
func (t *task) newPeriodicJob() *river.PeriodicJob {
	newJob := func() (river.JobArgs, *river.InsertOpts) {
		return queue.MaintenanceJob{Task: t.name}, &river.InsertOpts{Queue: queue.QueueMaintenance}
	}
	return river.NewPeriodicJob(intervalSchedule(t.interval), newJob, &river.PeriodicJobOpts{RunOnStart: true})
}

// An intervalSchedule is a fixed interval that skips missed runs. With river.PeriodicInterval, a leader
// that was stalled would insert a job for each of them.
type intervalSchedule time.Duration

// Next implements river.PeriodicSchedule. It advances by whole intervals, so tasks whose intervals are
// multiples of each other stay in phase and share River's insert, fetch and completion transactions.
func (s intervalSchedule) Next(previous time.Time) time.Time {
	interval := time.Duration(s)
	return previous.Add(max(time.Since(previous), 0).Truncate(interval) + interval)
}

// leaderInactivityTimeout is the time without a new TaskPublishNotices job after which River's leader
// is considered not to be scheduling. The margin allows for the latency of the insert.
const leaderInactivityTimeout = maxNoticeInterval + 2*time.Second

// RunStandbyScheduler enqueues every task at startup, and again whenever River's leader is not scheduling
// them. It returns when the node stops.
//
// Only the leader inserts periodic jobs. A crashed leader is replaced only after about 20 seconds, and during
// a rolling upgrade the leader can be a node of the previous release, which has no periodic jobs.
func (m *Maintainer) RunStandbyScheduler() {
	var taskNames []queue.MaintenanceTask
	for _, task := range m.tasks {
		taskNames = append(taskNames, task.name)
	}
	isFirstRun := true
	enqueueIfLeaderInactive := func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, shortTimeout)
		defer cancel()
		if !isFirstRun {
			isLeaderActive, err := queue.HasRecentMaintenanceJob(ctx, m.db, queue.TaskPublishNotices, leaderInactivityTimeout)
			if err != nil || isLeaderActive {
				return err
			}
		}
		isFirstRun = false
		return queue.EnqueueMaintenanceJobs(ctx, m.db, taskNames...)
	}
	standby := periodic.Task{Name: "schedule maintenance without a leader", Interval: maxNoticeInterval / 2, Run: enqueueIfLeaderInactive}
	standby.Repeat(m.lifetimeCtx, m.Log, m.Telemetry)
}
