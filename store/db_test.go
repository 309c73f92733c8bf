package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/cli/postgres"
	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store"
	"example.com/hookline/store/queue"
)

// startPgBouncer starts PgBouncer in transaction mode and returns the database's URL through it. It
// uses four server connections round-robin, so that any dependence on session state fails the test.
func startPgBouncer(t *testing.T, databaseURL string) string {
	server, err := pgx.ParseConfig(databaseURL)
	require.NoError(t, err)
	address := testkit.FindFreeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	settings := fmt.Sprintf("[databases]\nhooks = host=%s port=%d dbname=%s user=%s", server.Host, server.Port, server.Database, server.User)
	if server.Password != "" {
		settings += " password=" + server.Password
	}
	settings += fmt.Sprintf("\n[pgbouncer]\nlisten_addr = %s\nlisten_port = %s\nunix_socket_dir =\nauth_type = any\n"+
		"pool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\nmax_client_conn = 500\n", host, port)
	if os.Geteuid() == 0 {
		settings += "user = nobody\n"
	}
	file := filepath.Join(t.TempDir(), "pgbouncer.ini")
	require.NoError(t, os.WriteFile(file, []byte(settings), 0o600))
	testkit.StartServer(t, address, "pgbouncer", file)
	return "postgres://hookline@" + address + "/hooks?sslmode=disable"
}

// requireNodeWorkflowsSucceed starts a node and exercises the features that use the database:
// publishing, the outbox, retries, notices, redelivery, gauges and erasure.
func requireNodeWorkflowsSucceed(t *testing.T, databaseURL string, poolParameters ...string) {
	nodeURL := strings.Join(append([]string{databaseURL}, poolParameters...), "&")
	n := testkit.StartNode(t, testkit.WithDatabase(nodeURL), func(config *node.Config) {
		config.NoticeAfter = model.Duration(100 * time.Millisecond)
	})
	receiver, operator := testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	receiver.SetStatus(http.StatusInternalServerError)
	n.Subscribe(testkit.Object{"url": receiver.URL, "retrySchedule": []string{"10ms"}, "rateLimit": 100})
	n.Subscribe(testkit.Object{"url": operator.URL, "customer": model.OperatorCustomerID})
	n.Publish("acme", "a", "1", testkit.Object{"idempotencyKey": "k", "orderingKey": "o"})
	testdb.Exec(t, databaseURL, `SELECT hookline.publish('acme', 'a', '2', ordering_key => 'o')`)
	n.WaitForDeliveries("customer=acme&status=failed", 2)
	require.Equal(t, string(model.NoticeDeadLetters), operator.NextRequest().Header.Get("X-Webhook-Event"))

	receiver.SetStatus(http.StatusOK)
	n.Do("POST", "/v1/redeliveries", `{"customer":"acme"}`).RequireStatus(http.StatusAccepted)
	n.WaitForDeliveries("customer=acme&status=succeeded", 2)
	require.Len(t, receiver.GetRequests(), 6)
	_, err := queue.ReadGauges(t.Context(), n.DB)
	require.NoError(t, err)
	n.Do("DELETE", "/v1/customers/acme", nil)
	testkit.WaitUntil(t, "the erasure", func() bool { return len(n.List("/v1/events?customer=acme")) == 0 })
}

func TestNodeRunsBehindPgBouncer(t *testing.T) {
	t.Parallel()
	requireNodeWorkflowsSucceed(t, startPgBouncer(t, testdb.CreateDatabase(t)))
}

func TestNodeRunsAsRoleThatOwnsOnlyTheSchema(t *testing.T) {
	t.Parallel()
	database := testdb.CreateDatabase(t)
	role, roleURL := testdb.NewRole(t, database)
	require.ErrorContains(t, store.Migrate(t.Context(), roleURL), "permission denied")
	testdb.Exec(t, database, "CREATE SCHEMA hookline AUTHORIZATION "+role)
	requireNodeWorkflowsSucceed(t, roleURL)
}

func TestConcurrentMigrationsSucceed(t *testing.T) {
	t.Parallel()
	for _, databaseURL := range []string{testdb.CreateDatabase(t), startPgBouncer(t, testdb.CreateDatabase(t))} {
		migrationErrors := make([]error, 6) // more than PgBouncer has connections
		var nodes sync.WaitGroup
		for i := range migrationErrors {
			nodes.Go(func() { migrationErrors[i] = store.Migrate(t.Context(), databaseURL) })
		}
		nodes.Wait()
		require.NoError(t, errors.Join(migrationErrors...))
	}
}

// Hookline drops some of River's indexes. A later River migration that referred to one would succeed on
// a new database, where River's migrations run first, and fail on an existing database.
func TestRiverMigrationsDoNotUseDroppedIndexes(t *testing.T) {
	t.Parallel()
	migrator, err := rivermigrate.New(riverpgxv5.New(nil), nil)
	require.NoError(t, err)
	var matchingVersions []int
	for _, migration := range migrator.AllVersions() {
		if queue.DroppedRiverIndexPattern.MatchString(migration.SQLUp) {
			matchingVersions = append(matchingVersions, migration.Version)
		}
	}
	require.Equal(t, []int{2}, matchingVersions)
}

func TestOpenRejectsNewerSchemaVersion(t *testing.T) {
	t.Parallel()
	database := testdb.CreateDatabase(t)
	require.NoError(t, store.Migrate(t.Context(), database))
	testdb.Exec(t, database, `INSERT INTO hookline.migrations (version_id, is_applied) VALUES (9999, true)`)
	_, err := store.Open(t.Context(), store.Config{DatabaseURL: database})
	require.ErrorContains(t, err, "run a newer Hookline")
}

func TestRestoredDumpDeliversPendingDeliveries(t *testing.T) {
	t.Parallel()
	var responseGate sync.WaitGroup
	responseGate.Add(1)
	receiver := testkit.NewReceiver(t, func(http.ResponseWriter, *http.Request) { responseGate.Wait() })
	unblockReceiver := sync.OnceFunc(responseGate.Done)
	defer unblockReceiver()

	// The dump has deliveries in flight, blocked by an ordering key, in a backlog and in a job, and a row in the outbox.
	originalNode := testkit.StartNode(t)
	originalNode.Subscribe(testkit.Object{"url": receiver.URL, "format": "raw", "maxInFlight": 1, "timeout": "30s"})
	originalNode.Publish("acme", "a", `"in flight"`, testkit.Object{"orderingKey": "k"})
	receiver.NextRequest()
	originalNode.Publish("acme", "a", `"blocked"`, testkit.Object{"orderingKey": "k"})
	originalNode.Publish("acme", "a", `"waiting"`)
	testdb.ExecOn(t, testdb.Dial(t, originalNode.DatabaseURL),
		`SELECT pg_advisory_lock(hashtext('hookline outbox')), hookline.publish('acme', 'a', '"outbox"')`)
	dump := testkit.DumpDatabase(t, originalNode.DatabaseURL)
	unblockReceiver()
	originalNode.Stop()
	requestCountBeforeRestore := len(receiver.GetRequests())

	psql, err := postgres.FindTool("psql")
	require.NoError(t, err)
	restoredURL := testdb.CreateDatabase(t)
	restore := exec.CommandContext(t.Context(), psql, "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--dbname", restoredURL)
	restore.Stdin = bytes.NewReader(dump)
	output, err := restore.CombinedOutput()
	require.NoError(t, err, "%s", output)
	// Simulate another server, whose transaction ids are unrelated, and a restore that outlasts the leases.
	testdb.Exec(t, restoredURL, `UPDATE hookline.outbox SET xid = '9999999999';
		UPDATE hookline.leases SET renewed_at = now() - interval '1 hour'`)

	testkit.StartNode(t, testkit.WithDatabase(restoredURL)).WaitForDeliveries("status=succeeded", 4)
	var actualBodies []string
	for _, request := range receiver.GetRequests()[requestCountBeforeRestore:] {
		actualBodies = append(actualBodies, string(request.Body))
	}
	require.ElementsMatch(t, []string{`"in flight"`, `"blocked"`, `"waiting"`, `"outbox"`}, actualBodies)
}
