package store_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestTestRequestsAndHeartbeatsWorkBehindPgBouncer(t *testing.T) {
	t.Parallel()
	withPooler := testkit.WithDatabase(startPgBouncer(t, testdb.CreateDatabase(t)))
	apiNode := testkit.StartNode(t, withPooler, testkit.WithAPIOnly)
	dispatcherNode := testkit.StartNode(t, withPooler, func(c *node.Config) { c.Role = node.RoleDispatcher })
	path := "/v1/subscriptions/" + apiNode.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL}).ID + "/test"
	require.EqualValues(t, http.StatusOK, apiNode.Do("POST", path, nil).RequireStatus(http.StatusOK).Object()["statusCode"])

	dispatcherNode.Stop()
	nodes, err := apiNode.Nodes.ListNodes(t.Context(), model.Actor{Role: model.RoleAdmin})
	require.NoError(t, err)
	require.Len(t, nodes, 2)
	require.Equal(t, model.NodeStopped, nodes[1].State)
	require.NotEmpty(t, nodes[1].Tasks)
}
