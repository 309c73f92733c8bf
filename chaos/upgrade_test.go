package chaos

import (
	"flag"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

var upgrade = flag.Bool("upgrade", false, "run the rolling upgrade test, which builds the release from the git history")

func TestRollingUpgradeLosesAndReordersNothing(t *testing.T) {
	if !*upgrade {
		t.Skip("run by make test-upgrade")
	}
	const (
		eventCount    = 30_000
		phaseDuration = 10 * time.Second // of each combination of old and new nodes
	)
	newBinary := testkit.BuildBinary(t)
	c := newClusterWithBinary(t, *seed, testdb.CreateDatabase(t), testkit.ReleaseBinary(t))
	c.binary = newBinary

	var load errgroup.Group
	load.Go(func() error { return c.publishLoad(eventCount, (nodeCount+1)*phaseDuration, time.Minute) })
	startedAt := time.Now()
	for i := range nodeCount {
		replaceAt := startedAt.Add(time.Duration(i+1) * phaseDuration)
		// A failing receiver leaves retries and blocked ordering keys for the other version to take over.
		require.NoError(t, sleepUntil(t.Context(), replaceAt.Add(-2*time.Second)))
		c.startFlapping(i)
		require.NoError(t, sleepUntil(t.Context(), replaceAt))
		require.Zero(t, c.nodes[i].process.Terminate(), "exit code of old node %d", i)
		c.startNode(i)
		c.stopFlapping(i)
		t.Logf("replaced node %d after %.0fs, with %d deliveries pending", i, time.Since(startedAt).Seconds(), c.countRows("pending_deliveries"))
	}
	require.NoError(t, load.Wait())

	result := c.drainAndCheckHistory(recoveryTimeout)
	require.True(t, result.isValid(), result)
	require.GreaterOrEqual(t, result.events, eventCount)
	require.Zero(t, result.duplicates, "a graceful shutdown must record every attempt in flight")
	require.Zero(t, c.countRows("dead_letters"))
	c.requireNodesReady()
}
