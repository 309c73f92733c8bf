package maintenance

import (
	"context"
	"slices"

	"github.com/riverqueue/river"

	"example.com/hookline/store/queue"
)

// maxJobsPerTask allows one running job and one waiting job for each task on a node. The waiting job
// will find any work that was committed after the running one started, so further jobs are redundant.
const maxJobsPerTask = 2

// runMaintenanceJob runs the job's task, and reports the result in the metrics and the log. It returns
// no error to River, because the next periodic job is the retry.
func (m *Maintainer) runMaintenanceJob(ctx context.Context, job *river.Job[queue.MaintenanceJob]) error {
	index := slices.IndexFunc(m.tasks, func(t *task) bool { return t.name == job.Args.Task })
	if index < 0 { // a task of a newer release, or one that this node's settings disable
		return nil
	}
	task := m.tasks[index]

	defer task.jobCount.Add(-1)
	if task.jobCount.Add(1) > maxJobsPerTask {
		return nil
	}
	task.runMutex.Lock()
	defer task.runMutex.Unlock()

	runCtx, cancel := context.WithTimeout(ctx, task.timeout)
	defer cancel()
	unregisterCancel := context.AfterFunc(m.lifetimeCtx, cancel)
	defer unregisterCancel()
	err := task.run(runCtx)
	if m.lifetimeCtx.Err() != nil { // an interruption by shutdown is not a failure
		return nil
	}

	m.Telemetry.RecordTaskRun(ctx, string(task.name), err)
	if err != nil && !task.isFailing { // only the first of consecutive failures is logged
		m.Log.Warn("periodic task failed", "task", string(task.name), "error", err)
	}
	task.isFailing = err != nil
	return nil
}
