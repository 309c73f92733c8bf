package telemetry_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
)

func TestMetricsDescribeNodesOfEveryRole(t *testing.T) {
	t.Parallel()
	address := testkit.FindFreeAddress(t)
	apiNode := testkit.StartNode(t, testkit.WithAPIOnly, func(c *node.Config) { c.MetricsListen = address })
	dispatcherNode := testkit.StartNode(t, testkit.WithDatabase(apiNode.DatabaseURL), func(c *node.Config) { c.Role = node.RoleDispatcher })
	client := testkit.NewClient(t, "http://"+address, "")
	var metrics string
	waitForMetric := func(pattern string) {
		t.Helper()
		testkit.WaitUntil(t, pattern, func() bool {
			metrics = string(client.Do("GET", "/metrics", nil).Body)
			return regexp.MustCompile(pattern).MatchString(metrics)
		})
	}
	versionLabel := `version="` + regexp.QuoteMeta(model.Version) + `"`
	waitForMetric(`hookline_node_info\{hostname=".+",node="node_\w+",.*role="api",` + versionLabel + `\} 1`)
	waitForMetric(`hookline_task_last_success_seconds\{.*task="send a heartbeat"\} [1-9]`)
	waitForMetric(`hookline_nodes\{.*role="api",state="running",` + versionLabel + `\} 1`)
	waitForMetric(`hookline_nodes\{.*role="dispatcher",state="running",` + versionLabel + `\} 1`)

	dispatcherNode.Stop()
	waitForMetric(`hookline_nodes\{.*role="dispatcher",state="stopped",` + versionLabel + `\} 1`)
	require.NotContains(t, metrics, `role="dispatcher",state="running"`)
}
