package web_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestDryRunsAreLimitedPerCustomerAndStopWithTheirClient(t *testing.T) {
	t.Parallel()
	n := startNode(t, testkit.WithAPIOnly)
	n.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})
	key := n.Do("POST", "/v1/keys", `{"name":"acme","role":"customer","customer":"acme"}`).Object()["key"].(string)
	portal := signInToPortal(t, n, "acme")
	const dryRun = `{"dryRun":true}`
	waitForBlockedQueries := func(expectedCount int) {
		testkit.WaitUntil(t, "the number of blocked queries", func() bool {
			return expectedCount == testdb.QueryValue[int](t, n.DatabaseURL,
				`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)
		})
	}

	lockConn := testdb.Dial(t, n.DatabaseURL)
	testdb.ExecOn(t, lockConn, `BEGIN; LOCK hookline.dead_letters`)
	ctx, disconnectClient := context.WithCancel(t.Context())
	defer disconnectClient()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, n.URL+"/v1/redeliveries", strings.NewReader(dryRun))
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}}
	go func() {
		if response, err := http.DefaultClient.Do(request); err == nil {
			_ = response.Body.Close()
		}
	}()
	waitForBlockedQueries(1)

	var apiRequests sync.WaitGroup
	for range 16 {
		apiRequests.Go(func() {
			response := n.WithKey(key).Do("POST", "/v1/redeliveries", dryRun)
			assert.Equal(t, http.StatusTooManyRequests, response.Status)
			assert.NotEmpty(t, response.Header.Get("Retry-After"))
		})
	}
	n.WithKey(key).Do("GET", "/v1/subscriptions", nil).RequireStatus(http.StatusOK)
	n.Publish("globex", "a", "1")
	page := portal.getPage("/redeliveries/new").requireStatus(http.StatusTooManyRequests)
	require.NotEmpty(t, page.Header.Get("Retry-After"))
	apiRequests.Wait()

	disconnectClient()
	waitForBlockedQueries(0)
	testdb.ExecOn(t, lockConn, `ROLLBACK`)
	n.WithKey(key).Do("POST", "/v1/redeliveries", dryRun).RequireStatus(http.StatusAccepted)
}
