package telemetry_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestRetentionRunsUnderLogicalReplicationAndReportsFailure(t *testing.T) {
	t.Parallel()
	databaseURL := testdb.CreateDatabase(t)
	testdb.Exec(t, databaseURL, `CREATE PUBLICATION everything FOR ALL TABLES`)
	process := testkit.StartServeProcess(t, databaseURL, "HOOKLINE_RETENTION=1s")
	require.Empty(t, testdb.QueryValue[[]string](t, databaseURL, `SELECT ARRAY(SELECT relname::text FROM pg_class c
		WHERE relnamespace = 'hookline'::regnamespace AND relkind = 'r'
			AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary))`), "tables without a primary key")

	process.Publish("acme", "a", "1")
	testkit.WaitUntil(t, "the event to expire", func() bool { return len(process.List("/v1/events")) == 0 })

	metrics := testkit.NewClient(t, "http://"+getMetricsAddress(process), "")
	failure := regexp.MustCompile(`hookline_task_last_failure_seconds\{.*\} [1-9]`)
	require.NotRegexp(t, failure, string(metrics.Do("GET", "/metrics", nil).Body))
	testdb.Exec(t, databaseURL, `ALTER TABLE hookline.retention RENAME TO renamed`)
	testkit.WaitUntil(t, "the failure metric", func() bool { return failure.Match(metrics.Do("GET", "/metrics", nil).Body) })
}
