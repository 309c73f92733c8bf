package queue_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store"
	"example.com/hookline/store/queue"
)

// These tests pin the parts of River that river.go depends on and that are not in River's API. If one
// fails after a River upgrade, review the SQL in river.go before changing the expected value.

// openRiverDatabase returns a migrated database, and a River client for it that is not started.
func openRiverDatabase(t *testing.T) (databaseURL string, db *store.DB, client *river.Client[pgx.Tx]) {
	databaseURL = testdb.CreateDatabase(t)
	db, err := store.Open(t.Context(), store.Config{DatabaseURL: databaseURL, Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(db.Close)
	client, err = river.NewClient(db.NewRiverDriver(), &river.Config{Schema: store.Schema})
	require.NoError(t, err)
	return databaseURL, db, client
}

func TestRiverSchemaIsUnchanged(t *testing.T) {
	t.Parallel()
	databaseURL, _, _ := openRiverDatabase(t)
	queryStrings := func(sql string) []string { return testdb.QueryValue[[]string](t, databaseURL, `SELECT ARRAY(`+sql+`)`) }

	require.ElementsMatch(t, []string{
		"id int8 required", "state river_job_state required", "attempt int2 required", "max_attempts int2 required",
		"attempted_at timestamptz", "created_at timestamptz required", "finalized_at timestamptz", "scheduled_at timestamptz required",
		"priority int2 required", "args jsonb required", "attempted_by _text", "errors _jsonb", "kind text required",
		"metadata jsonb required", "queue text required", "tags _varchar required", "unique_key bytea", "unique_states bit",
	}, queryStrings(`SELECT concat_ws(' ', column_name, udt_name, CASE is_nullable WHEN 'NO' THEN 'required' END)
		FROM information_schema.columns WHERE table_schema = 'hookline' AND table_name = 'river_job'`), "columns")

	require.ElementsMatch(t, []string{"available", "cancelled", "completed", "discarded", "pending", "retryable", "running", "scheduled"},
		queryStrings(`SELECT unnest(enum_range(NULL::hookline.river_job_state))::text`), "states")

	// An additional index would slow down every publish.
	require.ElementsMatch(t, []string{
		"river_job_pkey (id)",
		"river_job_kind (kind)",
		"river_job_prioritized_fetching_index (state, queue, priority, scheduled_at, id)",
		"river_job_state_and_finalized_at_index (state, finalized_at)",
		"river_job_unique_idx (unique_key)",
	}, queryStrings(`SELECT indexname || ' ' || substring(indexdef FROM '\(.*?\)')
		FROM pg_indexes WHERE schemaname = 'hookline' AND tablename = 'river_job'`), "indexes")

	require.Empty(t, queryStrings(`SELECT tgname::text FROM pg_trigger WHERE tgrelid = 'hookline.river_job'::regclass`), "triggers")
}

func TestInsertedJobAndNotificationMatchRiverClient(t *testing.T) {
	t.Parallel()
	databaseURL, db, client := openRiverDatabase(t)
	listener := testdb.Dial(t, databaseURL)
	testdb.ExecOn(t, listener, `LISTEN "hookline.river_insert"`)

	args := queue.DeliverJob{Refs: queue.DeliveryRefs{{Delivery: model.NewID[model.DeliveryID](), Weight: 1}}}
	_, err := client.Insert(t.Context(), args, &river.InsertOpts{Queue: queue.QueueDeliver})
	require.NoError(t, err)
	var b pgx.Batch
	queue.AppendInsertJob(&b, queue.QueueDeliver, args)
	require.NoError(t, db.SendBatch(t.Context(), &b).Close())
	require.NoError(t, queue.NotifyDeliverQueue(t.Context(), db))

	rows := testdb.QueryValue[[]string](t, databaseURL, `SELECT ARRAY(
		SELECT (to_jsonb(job) - 'id' - 'created_at' - 'scheduled_at')::text FROM hookline.river_job job ORDER BY id)`)
	require.Len(t, rows, 2)
	require.JSONEq(t, rows[0], rows[1])

	ctx, cancel := context.WithTimeout(t.Context(), testkit.WaitTimeout)
	defer cancel()
	for _, sender := range []string{"River's client", "AppendInsertJob", "NotifyDeliverQueue"} {
		notification, err := listener.WaitForNotification(ctx)
		require.NoError(t, err, sender)
		require.JSONEq(t, `{"queue":"deliver"}`, notification.Payload, sender)
	}
}

func TestRiverWorksInsertedJobsOnlyWhenDue(t *testing.T) {
	t.Parallel()
	_, db, _ := openRiverDatabase(t)
	workedTasks := make(chan queue.MaintenanceTask, 10)
	config := queue.NewRiverConfig(db)
	config.Queues[queue.QueueMaintenance] = river.QueueConfig{MaxWorkers: 1}
	river.AddWorker(config.Workers, river.WorkFunc(func(_ context.Context, job *river.Job[queue.MaintenanceJob]) error {
		workedTasks <- job.Args.Task
		return nil
	}))
	client, err := river.NewClient(db.NewRiverDriver(), config)
	require.NoError(t, err)
	require.NoError(t, queue.ScheduleMaintenanceJob(t.Context(), db, queue.TaskDeleteOldFiles, time.Hour))
	require.NoError(t, queue.EnqueueMaintenanceJobs(t.Context(), db, queue.TaskPublishNotices))
	require.NoError(t, queue.ScheduleMaintenanceJob(t.Context(), db, queue.TaskSampleBacklog, 0))

	require.NoError(t, client.Start(t.Context()))
	testkit.WaitUntil(t, "the two due jobs", func() bool { return len(workedTasks) >= 2 })
	require.NoError(t, client.Stop(t.Context()))
	require.Equal(t, queue.TaskPublishNotices, <-workedTasks)
	require.Equal(t, queue.TaskSampleBacklog, <-workedTasks)
	remaining, err := client.JobList(t.Context(), river.NewJobListParams().States(rivertype.JobStateAvailable))
	require.NoError(t, err)
	require.Len(t, remaining.Jobs, 1)
}
