package store_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/riverqueue/river/riverdriver"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store"
)

// startDroppingProxy returns the URL of a TCP proxy to the database. After dropExisting, the connections that were
// open stay open and forward nothing, as when a primary is lost. New connections work.
func startDroppingProxy(t *testing.T, databaseURL string) (proxyURL string, dropExisting func()) {
	parsedURL, err := url.Parse(databaseURL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	serverAddress := parsedURL.Host
	var dropCount atomic.Int64
	forwardConnection := func(client net.Conn) {
		defer client.Close()
		initialDropCount := dropCount.Load()
		server, err := net.Dial("tcp", serverAddress)
		if err != nil {
			return
		}
		defer server.Close()
		isDropped := func() bool { return dropCount.Load() != initialDropCount }
		go func() {
			_, _ = io.Copy(droppingWriter{Writer: client, isDropped: isDropped}, server)
			if !isDropped() {
				_ = client.Close()
			}
		}()
		_, _ = io.Copy(droppingWriter{Writer: server, isDropped: isDropped}, client)
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go forwardConnection(client)
		}
	}()
	parsedURL.Host = listener.Addr().String()
	return parsedURL.String(), func() { dropCount.Add(1) }
}

type droppingWriter struct {
	io.Writer
	isDropped func() bool
}

func (w droppingWriter) Write(data []byte) (int, error) {
	if w.isDropped() {
		return len(data), nil
	}
	return w.Writer.Write(data)
}

func openDatabase(t *testing.T, config store.Config) *store.DB {
	db, err := store.Open(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	return db
}

// terminateSessions ends every session of the database after it applies alteration, a clause of ALTER DATABASE.
func terminateSessions(t *testing.T, databaseURL, alteration string) {
	config, err := pgx.ParseConfig(databaseURL)
	require.NoError(t, err)
	serverURL := os.Getenv("HOOKLINE_TEST_DATABASE_URL")
	testdb.Exec(t, serverURL, "ALTER DATABASE "+config.Database+" "+alteration)
	testdb.Exec(t, serverURL, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1`, config.Database)
}

func TestNodeReportsReadOnlyServerAndRecovers(t *testing.T) {
	t.Parallel()
	metricsAddress := testkit.FindFreeAddress(t)
	n := testkit.StartNode(t, func(config *node.Config) { config.MetricsListen = metricsAddress })
	metrics := testkit.NewClient(t, "http://"+metricsAddress, "")
	n.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})
	publishEvent := func() testkit.Response { return n.Do("POST", "/v1/events", `{"customer":"acme","event":"a","data":1}`) }

	terminateSessions(t, n.DatabaseURL, "SET default_transaction_read_only = on")
	testkit.WaitUntil(t, "the node to be unready", func() bool { return n.Do("GET", "/readyz", nil).Status != http.StatusOK })
	require.Contains(t, string(n.Do("GET", "/readyz", nil).RequireStatus(http.StatusServiceUnavailable).Body), "read-only")
	publishEvent().RequireStatus(http.StatusServiceUnavailable)
	require.Regexp(t, `(?m)^hookline_database_up(\{.*\})? 0$`, string(metrics.Do("GET", "/metrics", nil).Body))

	// Sessions that started in the meantime would remain read-only.
	name := testdb.QueryValue[string](t, n.DatabaseURL, `SELECT current_database()::text`)
	testdb.Exec(t, os.Getenv("HOOKLINE_TEST_DATABASE_URL"), "ALTER DATABASE "+name+" RESET default_transaction_read_only")
	testkit.WaitUntil(t, "readiness", func() bool { return n.Do("GET", "/readyz", nil).Status == http.StatusOK })
	testkit.WaitUntil(t, "a publish to succeed", func() bool { return publishEvent().Status == http.StatusAccepted })
	n.WaitForDeliveries("status=succeeded", 1)
	require.Regexp(t, `(?m)^hookline_database_up(\{.*\})? 1$`, string(metrics.Do("GET", "/metrics", nil).Body))
}

func TestReadOnlyErrorReplacesConnectionsOfEveryPool(t *testing.T) {
	t.Parallel()
	db := openDatabase(t, store.Config{DatabaseURL: testdb.CreateDatabase(t), Workloads: []store.Workload{store.WorkloadLeases}})
	leaseDB := db.ForWorkload(store.WorkloadLeases)
	for _, pool := range []*store.DB{db, leaseDB} {
		_, err := pool.Exec(t.Context(), `SET default_transaction_read_only = on`)
		require.NoError(t, err)
	}
	const insertLease = `INSERT INTO hookline.leases DEFAULT VALUES`
	_, err := db.Exec(t.Context(), insertLease)
	require.True(t, store.IsUnavailable(err), "%v", err)
	for _, pool := range []*store.DB{db, leaseDB} {
		_, err := pool.Exec(t.Context(), insertLease)
		require.NoError(t, err)
	}
}

func TestDroppedConnectionsAreAbortedAndReplaced(t *testing.T) {
	t.Parallel()
	proxyURL, dropExisting := startDroppingProxy(t, testdb.CreateDatabase(t))
	db := openDatabase(t, store.Config{DatabaseURL: proxyURL})
	ctx, cancel := context.WithTimeout(t.Context(), testkit.WaitTimeout)
	defer cancel()
	err := db.Transact(ctx, func(tx store.Tx) error {
		dropExisting()
		_, err := tx.Exec(ctx, `SELECT 1`)
		return err
	})
	require.ErrorIs(t, err, net.ErrClosed)
	require.True(t, store.IsUnavailable(err))
	_, err = db.Exec(ctx, `INSERT INTO hookline.leases DEFAULT VALUES`)
	require.NoError(t, err)
}

func TestLostMonitorConnectionDoesNotAbortOthers(t *testing.T) {
	t.Parallel()
	databaseURL := testdb.CreateDatabase(t)
	db := openDatabase(t, store.Config{DatabaseURL: databaseURL})
	tx, err := db.Begin(t.Context())
	require.NoError(t, err)
	testdb.Exec(t, databaseURL, `SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
		WHERE datname = current_database() AND pid <> pg_backend_pid() AND state = 'idle'`)
	require.NoError(t, db.Ping(t.Context()))
	require.NoError(t, tx.Commit(t.Context()))
}

func TestRiverListenerReconnectsWithoutError(t *testing.T) {
	t.Parallel()
	databaseURL := testdb.CreateDatabase(t)
	proxyURL, dropExisting := startDroppingProxy(t, databaseURL)
	db := openDatabase(t, store.Config{DatabaseURL: proxyURL})
	listener := db.NewRiverDriver().GetListener(&riverdriver.GetListenenerParams{Schema: store.Schema})
	require.NoError(t, listener.Connect(t.Context()))
	defer listener.Close(t.Context())
	require.NoError(t, listener.Listen(t.Context(), "topic"))

	for payload, injectFault := range map[string]func(){
		"dropped":    dropExisting,
		"terminated": func() { terminateSessions(t, databaseURL, "RESET default_transaction_read_only") },
	} {
		injectFault()
		testkit.WaitUntil(t, "a notification after the connection was "+payload, func() bool {
			testdb.Exec(t, databaseURL, `SELECT pg_notify('hookline.topic', $1)`, payload)
			ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
			defer cancel()
			notification, err := listener.WaitForNotification(ctx)
			if err != nil {
				require.ErrorIs(t, err, context.DeadlineExceeded)
			}
			return err == nil && notification.Payload == payload
		})
	}
}

func TestStatementWithoutDeadlineTimesOut(t *testing.T) {
	t.Parallel()
	db := openDatabase(t, store.Config{DatabaseURL: testdb.CreateDatabase(t), StatementTimeout: time.Second})
	const slowQuery = `SELECT pg_sleep(600)`
	for name, runStatement := range map[string]func(context.Context) error{
		"query": func(ctx context.Context) error { return db.QueryRow(ctx, slowQuery).Scan(nil) },
		"river": func(ctx context.Context) error { return db.NewRiverDriver().GetExecutor().Exec(ctx, slowQuery) },
		"batch in a transaction": func(ctx context.Context) error {
			var batch pgx.Batch
			batch.Queue(slowQuery)
			return db.Transact(ctx, func(tx store.Tx) error { return tx.SendBatch(ctx, &batch).Close() })
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			err := runStatement(t.Context())
			require.True(t, pgconn.Timeout(err), "%v", err)
		})
	}
	t.Run("a longer deadline applies", func(t *testing.T) {
		t.Parallel()
		ctx, cancel := context.WithTimeout(t.Context(), testkit.WaitTimeout)
		defer cancel()
		_, err := db.Exec(ctx, `SELECT pg_sleep(1.2)`)
		require.NoError(t, err)
	})
}
