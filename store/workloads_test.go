package store_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store"
)

func TestPublishingAndDispatchWorkWhileOtherPoolsAreExhausted(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	receiver := testkit.NewReceiver(t, nil)
	n.Subscribe(testkit.Object{"url": receiver.URL})
	key := n.Do("POST", "/v1/keys", `{"name":"shop","role":"publisher"}`).Object()["key"].(string)
	for _, db := range []*store.DB{n.DB, n.DB.ForWorkload(store.WorkloadMaintenance)} {
		for range db.Stat().MaxConns() {
			conn, err := db.Acquire(t.Context())
			require.NoError(t, err)
			defer conn.Release()
		}
	}

	n.WithKey(key).Publish("acme", "a", "1")
	receiver.NextRequest()
	testkit.WaitUntil(t, "the outcome to be recorded", func() bool {
		return testdb.QueryValue[bool](t, n.DatabaseURL, `SELECT EXISTS (SELECT FROM hookline.finished_deliveries)`)
	})
	n.Do("GET", "/readyz", nil).RequireStatus(http.StatusOK)
}

func TestPoolSizesAddUpToPoolMaxConns(t *testing.T) {
	t.Parallel()
	databaseURL := testdb.CreateDatabase(t)
	workloads := []store.Workload{store.WorkloadPublish, store.WorkloadDispatch, store.WorkloadLeases, store.WorkloadMaintenance}
	for parameter, expectedSizes := range map[string][]int32{ // the general pool's is first
		"":                   {5, 5, 5, 1, 2},
		"&pool_max_conns=10": {2, 3, 3, 1, 1},
		"&pool_max_conns=50": {13, 14, 14, 3, 6},
		"&pool_max_conns=9":  {9},
	} {
		db := openDatabase(t, store.Config{DatabaseURL: databaseURL + parameter, Workloads: workloads})
		sizes := []int32{db.Stat().MaxConns()}
		for _, workload := range workloads {
			if dedicated := db.ForWorkload(workload); dedicated != db {
				sizes = append(sizes, dedicated.Stat().MaxConns())
			}
		}
		require.Equal(t, expectedSizes, sizes, parameter)
	}
}

func TestNodeRunsWithSmallestDedicatedPools(t *testing.T) {
	t.Parallel()
	requireNodeWorkflowsSucceed(t, testdb.CreateDatabase(t), "pool_max_conns=10")
}
