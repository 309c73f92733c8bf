package web_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestNodesPageShowsEveryRoleWithVersionAndTasks(t *testing.T) {
	t.Parallel()
	apiNode := startNode(t, testkit.WithAPIOnly)
	testdb.Exec(t, apiNode.DatabaseURL, `ALTER TABLE hookline.retention RENAME TO renamed`)
	dispatcherNode := startNode(t, testkit.WithDatabase(apiNode.DatabaseURL), func(c *node.Config) { c.Role = node.RoleDispatcher })
	testkit.WaitUntil(t, "the maintenance tasks to run", func() bool {
		return countRows(t, apiNode, `river_job WHERE state = 'completed' AND args ->> 'task' = 'delete expired history'`) > 0 &&
			countRows(t, apiNode, `river_job WHERE state = 'completed' AND args ->> 'task' = 'publish notices'`) > 0
	})
	dispatcherNode.Stop() // its final heartbeat has the tasks' results

	text := signInToConsole(t, apiNode, model.RoleSupport).getPage("/nodes").requireStatus(http.StatusOK).getText()
	require.Contains(t, text, "Running api version "+model.Version)
	require.Contains(t, text, "Stopped dispatcher version "+model.Version)
	require.Regexp(t, `publish notices (just now|\d+ seconds? ago) never`, text)
	require.Regexp(t, `delete expired history Failed never (just now|\d+ seconds? ago)`, text)
	require.NotContains(t, text, "different versions")
}

func TestNodesPageShowsUnresponsiveNodesUntilTheyExpire(t *testing.T) {
	t.Parallel()
	databaseURL := testdb.CreateDatabase(t)
	startNode(t, testkit.WithDatabase(databaseURL), testkit.WithAPIOnly).Stop()
	testdb.Exec(t, databaseURL, `INSERT INTO hookline.nodes (id, hostname, role, version, tasks, is_stopped, heartbeat_at)
		SELECT gen_random_uuid(), hostname, 'all', '9.9.9', jsonb_build_array(jsonb_build_object('name', 'example', 'failedAt', now())),
			is_stopped, now() - age::interval
		FROM (VALUES ('upgraded', false, '-1 hour'), ('crashed', false, '1 minute'),
			('expired-crashed', false, '61 minutes'), ('expired-stopped', true, '61 minutes')) v (hostname, is_stopped, age)`)
	n := startNode(t, testkit.WithDatabase(databaseURL), testkit.WithAPIOnly)
	testkit.WaitUntil(t, "the expired rows to be deleted", func() bool { return countRows(t, n, `nodes WHERE hostname LIKE 'expired-%'`) == 0 })

	text := signInToConsole(t, n, model.RoleManager).getPage("/nodes").requireStatus(http.StatusOK).getText()
	require.Contains(t, text, "crashed Unresponsive api and dispatcher")
	require.Contains(t, text, "upgraded Task failing")
	require.Contains(t, text, "example Failing on 1 node")
	require.Contains(t, text, "The running nodes have different versions")
}

func TestPortalTestButtonOnAPINodeShowsDispatcherResult(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	apiNode := testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL), testkit.WithAPIOnly, func(c *node.Config) { c.Egress.AllowNetworks = nil })
	receiver := testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("test received")) })
	path := "/subscriptions/" + n.Subscribe(object{"url": receiver.URL}).ID + "/test"
	require.Contains(t, signInToPortal(t, apiNode, "acme").postForm(path, "_").requireStatus(http.StatusOK).getText(), "test received")
}
