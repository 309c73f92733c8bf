package api_test

import (
	"os"
	"testing"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestReadinessReflectsDatabaseAvailability(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	anonymous := n.WithKey("")
	anonymous.Do("GET", "/readyz", nil).RequireStatus(200)

	server, name := os.Getenv("HOOKLINE_TEST_DATABASE_URL"), testdb.QueryValue[string](t, n.DatabaseURL, `SELECT current_database()::text`)
	testdb.Exec(t, server, `ALTER DATABASE `+name+` ALLOW_CONNECTIONS false`)
	testdb.Exec(t, server, `SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '`+name+`'`)
	requireProblem(t, anonymous.Do("GET", "/readyz", nil), 503, "")
	requireProblem(t, n.Do("GET", "/v1/subscriptions", nil), 503, "")
	anonymous.Do("HEAD", "/readyz", nil).RequireStatus(503)
	anonymous.Do("GET", "/healthz", nil).RequireStatus(200)
	anonymous.Do("HEAD", "/healthz", nil).RequireStatus(200)

	testdb.Exec(t, server, `ALTER DATABASE `+name+` ALLOW_CONNECTIONS true`)
	testkit.WaitUntil(t, "readiness", func() bool { return anonymous.Do("GET", "/readyz", nil).Status == 200 })
}
