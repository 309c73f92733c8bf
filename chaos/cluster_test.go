package chaos

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/client"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

const nodeCount = 3

// A cluster is a set of Hookline processes on one database, with their receivers and the recorded history.
type cluster struct {
	t           *testing.T
	seed        uint64
	binary      string              // path of the binary that startNode runs
	databaseURL string              // of the current primary
	database    *replicatedDatabase // nil if the cluster uses the shared test server
	nodes       []*node
	endpoints   []*endpoint
	history     history

	lastEventNumber  atomic.Int64
	lastClockOffset  time.Duration
	databaseOutageMu sync.RWMutex // write-locked during a database fault, when a node could not start and the primary can change
}

type node struct {
	databaseProxy *databaseProxy
	process       *testkit.Process
	apiClient     atomic.Pointer[client.Client] // replaced by startNode, because a restart changes the node's port
	availability  availabilityLog
}

func (n *node) getClient() *client.Client { return n.apiClient.Load() }

func (n *node) getClientWithTimeout(timeout time.Duration) *client.Client {
	apiClient := *n.getClient()
	apiClient.HTTP = &http.Client{Transport: apiClient.HTTP.Transport, Timeout: timeout}
	return &apiClient
}

func newCluster(t *testing.T, seed uint64, databaseURL string) *cluster {
	return newClusterWithBinary(t, seed, databaseURL, testkit.BuildBinary(t))
}

func newClusterWithBinary(t *testing.T, seed uint64, databaseURL, binary string) *cluster {
	c := &cluster{t: t, seed: seed, binary: binary, databaseURL: databaseURL}
	for i := range nodeCount {
		c.nodes = append(c.nodes, &node{databaseProxy: newDatabaseProxy(t, databaseURL)})
		c.startNode(i)
	}
	c.startReceivers()
	return c
}

func (c *cluster) startNode(i int) {
	c.databaseOutageMu.RLock()
	defer c.databaseOutageMu.RUnlock()
	n := c.nodes[i]
	n.process = testkit.ServeBinary(c.t, c.binary, n.databaseProxy.url)
	apiClient, err := client.New(n.process.URL, testkit.AdminKey)
	require.NoError(c.t, err)
	apiClient.RetryFor = 0 // a publisher fails over to another node instead
	n.apiClient.Store(apiClient)
}

func (c *cluster) killNode(i int)       { c.nodes[i].process.Kill() }
func (c *cluster) suspendNode(i int)    { c.nodes[i].process.Signal(syscall.SIGSTOP) }
func (c *cluster) resumeNode(i int)     { c.nodes[i].process.Signal(syscall.SIGCONT) }
func (c *cluster) disconnectNode(i int) { c.nodes[i].databaseProxy.disconnect() }
func (c *cluster) reconnectNode(i int)  { c.nodes[i].databaseProxy.connect() }
func (c *cluster) dropPackets(i int)    { c.nodes[i].databaseProxy.dropPackets() }
func (c *cluster) forwardPackets(i int) { c.nodes[i].databaseProxy.forwardPackets() }
func (c *cluster) startFlapping(i int)  { c.endpoints[i].flapping.Store(true) }
func (c *cluster) stopFlapping(i int)   { c.endpoints[i].flapping.Store(false) }

func (c *cluster) countRows(table string) int {
	return testdb.QueryValue[int](c.t, c.databaseURL, `SELECT count(*) FROM hookline.`+table)
}

// countPending returns the number of pending deliveries and running bulk redeliveries, in one snapshot.
func (c *cluster) countPending() int {
	return testdb.QueryValue[int](c.t, c.databaseURL, `SELECT (SELECT count(*) FROM hookline.pending_deliveries)
		+ (SELECT count(*) FROM hookline.redeliveries WHERE status = 'running')`)
}

// drainAndCheckHistory waits until nothing is pending, or the pending count is unchanged for stallTimeout, and then
// checks the history.
func (c *cluster) drainAndCheckHistory(stallTimeout time.Duration) checkResult {
	pendingCount, lastProgressAt := c.countPending(), time.Now()
	for pendingCount > 0 && time.Since(lastProgressAt) < stallTimeout {
		require.NoError(c.t, sleepUntil(c.t.Context(), time.Now().Add(250*time.Millisecond)))
		if currentCount := c.countPending(); currentCount != pendingCount {
			pendingCount, lastProgressAt = currentCount, time.Now()
		}
	}
	result := c.history.checkDeliveries(subscriptionCustomers, pendingCount)
	c.t.Log(result)
	if !result.isValid() {
		c.t.Log("sample of pending deliveries and dead letters:", testdb.QueryValue[string](c.t, c.databaseURL, `SELECT concat_ws(E'\n', now(),
			(SELECT json_agg(p) FROM (SELECT * FROM hookline.pending_deliveries ORDER BY held, id LIMIT 5) p),
			(SELECT json_agg(d) FROM (SELECT * FROM hookline.dead_letters LIMIT 5) d),
			(SELECT json_agg(r) FROM (SELECT * FROM hookline.redeliveries WHERE status = 'running' LIMIT 5) r),
			(SELECT json_agg(s) FROM (SELECT id, status, probe_at, retry_after FROM hookline.subscriptions) s),
			(SELECT json_agg(b) FROM hookline.backlogs b), (SELECT json_agg(l) FROM hookline.leases l))`))
	}
	return result
}

// requireNodesReady fails unless every node has recovered from its faults.
func (c *cluster) requireNodesReady() {
	for _, n := range c.nodes {
		testkit.WaitUntil(c.t, "a node to be ready", func() bool { return n.process.Do("GET", "/readyz", nil).Status == 200 })
	}
}

// sleepUntil paces the load and the faults, which are the only time-driven parts of these tests.
func sleepUntil(ctx context.Context, deadline time.Time) error {
	select {
	case <-time.After(time.Until(deadline)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
