package dispatcher_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store/queue"
)

const (
	resumeEventCount = 1200 // more than two batches
	resumeKeyCount   = 100
	blockedBackends  = `FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`
)

// A blockedResume is a resume with redeliverSince, on an API node, that waits for a lock in its second batch.
type blockedResume struct {
	node     *testkit.Node
	receiver *testkit.Receiver
	path     string
	unblock  func()
	requests sync.WaitGroup
}

func startBlockedResume(t *testing.T) *blockedResume {
	n, receiver := testkit.StartNode(t, withRole(node.RoleAPI)), testkit.NewReceiver(t, nil)
	id := n.Subscribe(object{"url": receiver.URL, "format": "raw"}).ID
	publishEvents(n, resumeEventCount, func(i int) object { return object{"orderingKey": fmt.Sprint(i % resumeKeyCount)} })
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.subscriptions SET status = 'disabled'`)
	var subscription model.SubscriptionID
	require.NoError(t, subscription.UnmarshalText([]byte(id)))
	_, err := queue.TerminateWaitingDeliveries(t.Context(), n.DB, subscription, resumeEventCount)
	require.NoError(t, err)

	conn, err := pgx.Connect(t.Context(), n.DatabaseURL)
	require.NoError(t, err)
	r := &blockedResume{node: n, receiver: receiver, path: "/v1/subscriptions/" + id}
	r.unblock = func() { _ = conn.Close(context.Background()) }
	t.Cleanup(r.unblock)
	_, err = conn.Exec(t.Context(), `BEGIN; SELECT FROM hookline.dead_letters
		WHERE id = (SELECT id FROM hookline.dead_letters ORDER BY id OFFSET 600 LIMIT 1) FOR UPDATE`)
	require.NoError(t, err)
	r.requests.Go(func() { n.Do("POST", r.path+"/resume", object{"redeliverSince": time.Now().Add(-time.Hour)}) })
	testkit.WaitUntil(t, "the resume to block", func() bool { return countBlockedBackends(t, n) == 1 })
	return r
}

func countBlockedBackends(t *testing.T, n *testkit.Node) int {
	return testdb.QueryValue[int](t, n.DatabaseURL, `SELECT count(*) `+blockedBackends)
}

// interrupt ends the resume's transaction and stops its node.
func (r *blockedResume) interrupt(t *testing.T) {
	testdb.Exec(t, r.node.DatabaseURL, `SELECT pg_terminate_backend(pid) `+blockedBackends)
	r.requests.Wait()
	r.unblock()
	r.node.Stop()
}

func TestPauseDuringResumeLeavesSubscriptionPaused(t *testing.T) {
	t.Parallel()
	r := startBlockedResume(t)
	pauseStatus := make(chan int, 1)
	r.requests.Go(func() { pauseStatus <- r.node.Do("POST", r.path+"/pause", nil).Status })
	testkit.WaitUntil(t, "the pause to return or block", func() bool {
		return len(pauseStatus) == 1 || countBlockedBackends(t, r.node) == 2
	})
	r.unblock()
	r.requests.Wait()
	require.Equal(t, 200, <-pauseStatus)
	require.Equal(t, "paused", r.node.Do("GET", r.path, nil).Object()["status"])
	require.Equal(t, resumeEventCount, countRows(t, r.node, "pending_deliveries"))
}

func TestResumeSurvivesRestart(t *testing.T) {
	t.Parallel()
	r := startBlockedResume(t)
	r.interrupt(t)
	n := testkit.StartNode(t, testkit.WithDatabase(r.node.DatabaseURL))
	requireOrderedByKey(t, r.receiver.WaitForRequests(resumeEventCount), resumeKeyCount)
	require.Equal(t, "active", n.Do("GET", r.path, nil).Object()["status"])
}

func TestResumeWithoutRedeliverSinceCompletesInterruptedResumeFirst(t *testing.T) {
	t.Parallel()
	r := startBlockedResume(t)
	r.interrupt(t)
	n := testkit.StartNode(t, testkit.WithDatabase(r.node.DatabaseURL), withRole(node.RoleAPI))
	n.Do("POST", r.path+"/pause", nil).RequireStatus(200)
	require.Equal(t, "active", n.Do("POST", r.path+"/resume", nil).RequireStatus(200).Object()["status"])
	require.Zero(t, countRows(t, n, "dead_letters"))
}
