package dispatcher_test

import (
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/cli/postgres"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestPendingDeliveriesSurviveLongDowntimeAndLostJobs(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t, withRole(node.RoleAPI)), testkit.NewReceiver(t, nil)
	n.Subscribe(object{"url": receiver.URL})
	publishEvents(n, 100, nil)
	// Simulate a year of downtime and the loss of every job.
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.pending_deliveries SET due_at = due_at - interval '1 year';
		DELETE FROM hookline.river_job`)
	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
	waitForRowCount(t, n, "finished_deliveries WHERE status = 'succeeded' AND attempts = 1", 100)
}

func TestSIGTERMCompletesInFlightAttempts(t *testing.T) {
	t.Parallel()
	respond, database := make(chan struct{}), testdb.CreateDatabase(t)
	process := testkit.StartServeProcess(t, database, "HOOKLINE_TIMEOUT=30s")
	receiver := testkit.NewReceiver(t, func(http.ResponseWriter, *http.Request) { <-respond })
	process.Subscribe(object{"url": receiver.URL})
	process.Publish("acme", "pet.adopted", `1`)
	receiver.NextRequest()
	exitCode := make(chan int)
	go func() { exitCode <- process.Terminate() }()
	testkit.WaitUntil(t, "the port to close", func() bool {
		conn, err := net.Dial("tcp", strings.TrimPrefix(process.URL, "http://"))
		return err != nil || conn.Close() != nil
	})
	close(respond)
	require.Zero(t, <-exitCode)
	require.Equal(t, "succeeded", testdb.QueryValue[string](t, database, `SELECT status FROM hookline.deliveries`))
	require.Zero(t, testdb.QueryValue[int](t, database, `SELECT count(*) FROM hookline.leases`))
}

func TestClaimsOfSuspendedNodeAreTakenOver(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	database, receiver := testdb.CreateDatabase(t), testkit.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			blockUntilCancelled(w, r)
		}
	})
	suspended := testkit.StartServeProcess(t, database, "HOOKLINE_TIMEOUT=30s")
	suspended.Subscribe(object{"url": receiver.URL})
	id := suspended.Publish("acme", "pet.adopted", `1`)
	receiver.NextRequest()
	suspended.Signal(syscall.SIGSTOP)
	testdb.Exec(t, database, `UPDATE hookline.leases SET renewed_at = renewed_at - interval '15 seconds'`)

	n := testkit.StartNode(t, testkit.WithDatabase(database))
	require.Equal(t, id, receiver.NextRequest().ID())
	require.EqualValues(t, 1, n.WaitForDeliveries("status=succeeded", 1)[0]["attempts"])

	// After SIGCONT the node discards the attempt whose claim it lost, and sends new deliveries.
	n.Stop()
	suspended.Signal(syscall.SIGCONT)
	suspended.Publish("acme", "pet.adopted", `2`)
	suspended.WaitForDeliveries("status=succeeded", 2)
	require.Zero(t, suspended.Terminate())
	require.Equal(t, 2, countRows(t, n, "attempts"))
}

func TestDeliveryResumesAfterDatabaseCrash(t *testing.T) {
	t.Parallel()
	database, err := postgres.Start(t.Context(), postgres.Config{Dir: t.TempDir(), Settings: map[string]string{"fsync": "off"}})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, database.Stop()) })
	respond := make(chan struct{})
	n := testkit.StartNode(t, testkit.WithDatabase(database.URL()))
	receiver := testkit.NewReceiver(t, func(http.ResponseWriter, *http.Request) { <-respond })
	n.Subscribe(object{"url": receiver.URL, "timeout": "30s"})
	n.Publish("acme", "pet.adopted", `1`)
	receiver.NextRequest()

	require.NoError(t, database.Crash())
	close(respond)
	rejected := n.Do("POST", "/v1/events", `{"customer":"acme","event":"pet.adopted","data":2}`).RequireStatus(503)
	require.NotEmpty(t, rejected.Header.Get("Retry-After"))
	n.Do("GET", "/readyz", nil).RequireStatus(503)
	n.Do("GET", "/healthz", nil).RequireStatus(200)

	require.NoError(t, database.Restart(t.Context()))
	testkit.WaitUntil(t, "readiness", func() bool { return n.Do("GET", "/readyz", nil).Status == 200 })
	n.Publish("acme", "pet.adopted", `3`)
	n.WaitForDeliveries("status=succeeded", 2)
	require.Len(t, receiver.GetRequests(), 2, "the first outcome must be retained during the outage")
}
