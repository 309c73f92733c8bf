package maintenance_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store/queue"
)

func TestAuditEntriesExpireOnlyWithAuditRetention(t *testing.T) {
	t.Parallel()
	const expiredCount = 5001 // more than one batch
	n := testkit.StartNode(t)
	insertEntries := func(action string, count int, age time.Duration) {
		testdb.Exec(t, n.DatabaseURL, `INSERT INTO hookline.audit_log (id, actor, role, action, subject, customer, reason)
			SELECT (left($1::uuid::text, 24) || lpad(i::text, 12, '0'))::uuid, 'test', 'admin', $2, '', '', '' FROM generate_series(1, $3::int) i`,
			model.MinIDAt[[16]byte](time.Now().Add(-age)), action, count)
	}
	countEntries := func(action string) int {
		return testdb.QueryValue[int](t, n.DatabaseURL, `SELECT count(*) FROM hookline.audit_log WHERE action = $1`, action)
	}
	insertEntries("expired", expiredCount, 49*time.Hour)
	insertEntries("retained", 1, 47*time.Hour)

	require.NoError(t, queue.EnqueueMaintenanceJobs(t.Context(), n.DB, queue.TaskDeleteExpiredAuditEntries))
	testkit.WaitUntil(t, "the job to complete", func() bool {
		return testdb.QueryValue[bool](t, n.DatabaseURL, `SELECT EXISTS (SELECT FROM hookline.river_job
			WHERE state = 'completed' AND args ->> 'task' = $1)`, string(queue.TaskDeleteExpiredAuditEntries))
	})
	require.Equal(t, expiredCount, countEntries("expired"), "the default is unlimited")

	n.Stop()
	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL), func(c *node.Config) { c.AuditRetention = model.Duration(48 * time.Hour) })
	testkit.WaitUntil(t, "the entries to expire", func() bool { return countEntries("expired") == 0 })
	require.Equal(t, 1, countEntries("retained"))
}
