package maintenance_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

// The leader is one that inserts no periodic jobs, as a crashed node or one of the previous release
// would be. A job of the same task is stuck in the state "running", as after a crash.
func TestTasksRunDespiteInactiveLeaderAndStuckJob(t *testing.T) {
	t.Parallel()
	api := testkit.StartNode(t, testkit.WithAPIOnly)
	testdb.Exec(t, api.DatabaseURL, `
		INSERT INTO hookline.river_leader (leader_id, elected_at, expires_at) VALUES ('inactive', now(), now() + interval '1 hour');
		INSERT INTO hookline.river_job (kind, queue, args, state, attempt, attempted_at)
			VALUES ('maintenance', 'maintenance', '{"task":"publish notices"}', 'running', 1, now())`)
	testkit.StartNode(t, testkit.WithDatabase(api.DatabaseURL))
	testkit.WaitUntil(t, "the startup run", func() bool {
		return testdb.QueryValue[bool](t, api.DatabaseURL,
			`SELECT EXISTS (SELECT FROM hookline.river_job WHERE args->>'task' = 'publish notices' AND state = 'completed')`)
	})

	api.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})
	testdb.Exec(t, api.DatabaseURL, `UPDATE hookline.subscriptions SET status = 'disabled'`)
	testkit.WaitUntil(t, "the notice", func() bool { return len(api.List("/v1/events?customer=hookline")) == 1 })
	require.Equal(t, "inactive", testdb.QueryValue[string](t, api.DatabaseURL, `SELECT leader_id FROM hookline.river_leader`))
}

func TestLeaderInsertsPeriodicJobsDueByDatabaseClock(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	const periodicJobs = `hookline.river_job WHERE kind = 'maintenance' AND metadata ? 'periodic'`
	testkit.WaitUntil(t, "a completed periodic job", func() bool {
		return testdb.QueryValue[bool](t, n.DatabaseURL, `SELECT EXISTS (SELECT FROM `+periodicJobs+` AND state = 'completed')`)
	})
	require.True(t, testdb.QueryValue[bool](t, n.DatabaseURL, `SELECT bool_and(scheduled_at = created_at) FROM `+periodicJobs))
}
