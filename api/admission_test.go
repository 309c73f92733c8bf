package api_test

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

const unusedEndpointURL = "http://127.0.0.1/unused" // for nodes that run no dispatcher

func buildUniformBatch(customer, data string, eventCount int) string {
	event := fmt.Sprintf(`{"customer":%q,"event":"a","data":%s}`, customer, data)
	return `{"events":[` + strings.Join(slices.Repeat([]string{event}, eventCount), ",") + `]}`
}

func requireOverloaded(t *testing.T, response testkit.Response) {
	t.Helper()
	require.Contains(t, requireProblem(t, response, 503, ""), "overloaded")
	require.NotEmpty(t, response.Header.Get("Retry-After"))
}

// startWideNode starts an API node on which acme has the maximum number of subscriptions with the filter.
func startWideNode(t *testing.T, filter string) *testkit.Node {
	n := testkit.StartNode(t, testkit.WithAPIOnly)
	for range model.MaxSubscriptions {
		n.Subscribe(testkit.Object{"url": unusedEndpointURL, "filter": filter})
	}
	n.Publish("acme", "a", "[]") // caches the routes
	return n
}

// blockCommits makes each commit of acme's events wait until unblock is called.
func blockCommits(t *testing.T, n *testkit.Node) (unblock func()) {
	conn := testdb.Dial(t, n.DatabaseURL)
	testdb.ExecOn(t, conn, `CREATE FUNCTION wait_for_lock() RETURNS trigger LANGUAGE plpgsql
			AS $$ BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END $$;
		CREATE TRIGGER wait_for_lock BEFORE INSERT ON hookline.events FOR EACH ROW WHEN (NEW.customer = 'acme')
			EXECUTE FUNCTION wait_for_lock();
		SELECT pg_advisory_lock(1)`)
	return func() { testdb.ExecOn(t, conn, `SELECT pg_advisory_unlock(1)`) }
}

func waitForBlockedCommits(t *testing.T, n *testkit.Node, expectedCount int) {
	t.Helper()
	testkit.WaitUntil(t, fmt.Sprint(expectedCount, " blocked commits"), func() bool {
		return expectedCount == testdb.QueryValue[int](t, n.DatabaseURL,
			`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`)
	})
}

func TestOverloadedNodeRespondsWith503AndRecovers(t *testing.T) {
	t.Parallel()
	const requestCount, eventCount = 8, 81
	n := startWideNode(t, "")
	unblock, wideBatch := blockCommits(t, n), buildUniformBatch("acme", "1", eventCount)
	responses := make(chan testkit.Response, requestCount)
	for range requestCount {
		go func() { responses <- n.Do("POST", "/v1/events/batch", wideBatch) }()
	}
	waitForBlockedCommits(t, n, 1)
	n.Publish("other", "a", "1")
	n.Do("POST", "/v1/events/batch", buildUniformBatch("other", "1", 1000)).RequireStatus(202)
	for range requestCount - 1 {
		requireOverloaded(t, <-responses)
	}

	unblock()
	(<-responses).RequireStatus(202)
	require.Equal(t, (1+eventCount)*model.MaxSubscriptions, countRows(t, n.DatabaseURL, "pending_deliveries"))
	require.Equal(t, model.MaxSubscriptions, countRows(t, n.DatabaseURL, "backlogs"))
	require.Equal(t, 1, countRows(t, n.DatabaseURL, "river_job WHERE kind = 'deliver'"), "only the first event has a job")
	n.Do("POST", "/v1/events/batch", wideBatch).RequireStatus(202)
}

func TestWideBatchIsDeliveredFromBacklogs(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	n.Subscribe(testkit.Object{"url": receiver.URL})
	for range model.MaxSubscriptions - 1 {
		n.Do("POST", "/v1/subscriptions/"+n.Subscribe(testkit.Object{"url": receiver.URL}).ID+"/pause", nil).RequireStatus(200)
	}
	n.Do("POST", "/v1/events/batch", buildUniformBatch("acme", "1", 81)).RequireStatus(202)
	receiver.WaitForRequests(81)
}

func TestSmallRequestDoesNotWaitForMediumCommit(t *testing.T) {
	t.Parallel()
	n := startWideNode(t, "")
	unblock, response := blockCommits(t, n), make(chan testkit.Response, 1)
	go func() { response <- n.Do("POST", "/v1/events/batch", buildUniformBatch("acme", "1", 1)) }()
	waitForBlockedCommits(t, n, 1)
	n.Publish("other", "a", "1")
	unblock()
	(<-response).RequireStatus(202)
}

func TestWideCommitStopsWhenClientDisconnects(t *testing.T) {
	t.Parallel()
	n := startWideNode(t, "")
	blockCommits(t, n)
	body := buildUniformBatch("acme", "1", 81)
	conn := startBatchUpload(t, n, len(body), body)
	waitForBlockedCommits(t, n, 1)
	require.NoError(t, conn.Close())
	waitForBlockedCommits(t, n, 0)
	require.Equal(t, 1, countStoredEvents(t, n))
}

// startBatchUpload sends the headers of a batch of contentLength bytes, followed by bodyPrefix.
func startBatchUpload(t *testing.T, n *testkit.Node, contentLength int, bodyPrefix string) net.Conn {
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(n.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /v1/events/batch HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
		n.AdminKey, contentLength, bodyPrefix)
	require.NoError(t, err)
	return conn
}

func TestStalledUploadsDoNotBlockPublishing(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, testkit.WithAPIOnly)
	for range 80 {
		startBatchUpload(t, n, 15_000_000, strings.Repeat(" ", 75_000))
	}
	n.Publish("acme", "a", "1")
	n.Do("POST", "/v1/events/batch", buildUniformBatch("acme", `"`+strings.Repeat("x", 15_000)+`"`, 50)).RequireStatus(202)
}

func TestBatchWithSlowFiltersIsRejectedAndSingleEventIsAccepted(t *testing.T) {
	t.Parallel()
	n := startWideNode(t, `data.exists(a, data.exists(b, a + b > 5))`)
	data := "[" + strings.Repeat("0,", 29) + "0]"
	response := n.Do("POST", "/v1/events/batch", buildUniformBatch("acme", data, 1000))
	requireOverloaded(t, response)
	require.Contains(t, string(response.Body), "fewer events")
	n.Publish("acme", "a", data)
	require.Equal(t, 2, countStoredEvents(t, n))
}

func TestReusedKeyLoadsOnlyPayloadOfSameSize(t *testing.T) {
	t.Parallel()
	n, key := testkit.StartNode(t, testkit.WithAPIOnly), testkit.Object{"idempotencyKey": "k"}
	id := n.Publish("acme", "pet.adopted", `"first"`, key)
	require.Equal(t, id, n.Publish("acme", "pet.adopted", `"first"`, key))
	n.Do("POST", "/v1/events", buildEventJSON(`"data":"other","idempotencyKey":"k"`)).RequireStatus(422)
	duplicate, shorter := buildEventJSON(`"data":"first","idempotencyKey":"k"`), buildEventJSON(`"data":1,"idempotencyKey":"k"`)
	requireProblem(t, n.Do("POST", "/v1/events/batch", `{"events":[`+duplicate+","+shorter+`]}`), 422, "events[1].idempotencyKey")

	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.events SET data = 'undecryptable'`) // a request that loads it gets 500
	n.Do("POST", "/v1/events", shorter).RequireStatus(422)
}
