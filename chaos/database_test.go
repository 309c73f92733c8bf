package chaos

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/cli/postgres"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

// clockOffset is the magnitude of the clock fault. It is twice the duration of a lease.
const clockOffset = 30 * time.Second

var databaseSettings = map[string]string{
	"fsync":                       "off", // an immediate shutdown loses PostgreSQL's unwritten buffers, with or without fsync
	"max_connections":             "400", // sessions whose packets are dropped remain until serverKeepaliveTimeout
	"wal_keep_size":               "512MB",
	"wal_retrieve_retry_interval": "100ms", // commits block until the standby has reconnected to a restarted primary
}

// A databaseServer is a PostgreSQL server in a temporary directory.
type databaseServer struct {
	*postgres.Server
	directory string
}

// startDatabaseServer calls start with a new directory. The server is removed when the test ends.
func startDatabaseServer(t *testing.T, start func(ctx context.Context, directory string) (*postgres.Server, error)) *databaseServer {
	directory, err := os.MkdirTemp("", "hookline-chaos-") // PostgreSQL's OS user cannot access t.TempDir
	require.NoError(t, err)
	server := &databaseServer{directory: directory}
	t.Cleanup(func() { server.remove(t) })
	server.Server, err = start(t.Context(), directory)
	require.NoError(t, err)
	return server
}

// remove stops the server and deletes its directory. It is idempotent.
func (s *databaseServer) remove(t *testing.T) {
	if s.Server != nil {
		assert.NoError(t, s.Crash()) // a fast shutdown would wait for a checkpoint
		assert.NoError(t, s.Stop())
	}
	assert.NoError(t, os.RemoveAll(s.directory))
}

// A replicatedDatabase is a primary with a synchronous standby.
type replicatedDatabase struct {
	t                *testing.T
	primary, standby *databaseServer
	// The primaries before each failover, oldest first. The latest keeps running read-only, since stopping it
	// would close the connections that a node failed to discard.
	formerPrimaries []*databaseServer
}

func startReplicatedDatabase(t *testing.T) *replicatedDatabase {
	d := &replicatedDatabase{t: t}
	d.primary = startDatabaseServer(t, func(ctx context.Context, directory string) (*postgres.Server, error) {
		return postgres.Start(ctx, postgres.Config{Dir: directory, Settings: databaseSettings})
	})
	// This precedes the migrations, because a column default references a function by OID.
	testdb.Exec(t, d.primary.URL(), `ALTER FUNCTION pg_catalog.now RENAME TO real_now;
		ALTER FUNCTION pg_catalog.clock_timestamp RENAME TO real_clock_timestamp`)
	d.setClockOffset(0)
	d.startStandby()
	return d
}

// setClockOffset sets the difference between the database's clock functions and this machine's clock, in all sessions.
func (d *replicatedDatabase) setClockOffset(offset time.Duration) {
	testdb.Exec(d.t, d.primary.URL(), fmt.Sprintf(`
		CREATE OR REPLACE FUNCTION pg_catalog.now() RETURNS timestamptz LANGUAGE sql STABLE
			RETURN real_now() + interval '%[1]f seconds';
		CREATE OR REPLACE FUNCTION pg_catalog.clock_timestamp() RETURNS timestamptz LANGUAGE sql VOLATILE
			RETURN real_clock_timestamp() + interval '%[1]f seconds'`, offset.Seconds()))
}

// startStandby creates a standby, and returns when replication is synchronous. The base backup precedes
// synchronous_standby_names, so the standby does not inherit it and accepts writes as soon as it is promoted.
func (d *replicatedDatabase) startStandby() {
	d.standby = startDatabaseServer(d.t, d.primary.StartStandby)
	d.waitForStandby("async") // otherwise commits would block while the standby catches up
	testdb.Exec(d.t, d.primary.URL(), `ALTER SYSTEM SET synchronous_standby_names = '*'`)
	testdb.Exec(d.t, d.primary.URL(), `SELECT pg_reload_conf()`)
	d.waitForStandby("sync")
	d.waitUntilWritable()
}

func (d *replicatedDatabase) waitForStandby(syncState string) {
	testkit.WaitUntil(d.t, "a streaming standby with sync_state "+syncState, func() bool {
		return testdb.QueryValue[bool](d.t, d.primary.URL(),
			`SELECT EXISTS (SELECT FROM pg_stat_replication WHERE state = 'streaming' AND sync_state = $1)`, syncState)
	})
}

// waitUntilWritable commits a transaction on the primary, which waits for the synchronous standby if there is one.
func (d *replicatedDatabase) waitUntilWritable() {
	ctx, cancel := context.WithTimeout(d.t.Context(), testkit.WaitTimeout)
	defer cancel()
	conn, err := pgx.Connect(ctx, d.primary.URL())
	require.NoError(d.t, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, `SELECT pg_logical_emit_message(true, 'chaos', 'writable')`)
	require.NoError(d.t, err)
}

func (c *cluster) crashDatabase(int) { require.NoError(c.t, c.database.primary.Crash()) }

func (c *cluster) restartDatabase(int) {
	require.NoError(c.t, c.database.primary.Restart(c.t.Context()))
	c.database.waitUntilWritable()
}

// promoteStandby crashes the primary, promotes the standby, and restarts the former primary read-only.
// The nodes' database address still refers to the former primary.
func (c *cluster) promoteStandby(int) {
	d := c.database
	formerPrimary := d.primary
	require.NoError(c.t, formerPrimary.Crash())
	require.True(c.t, testdb.QueryValue[bool](c.t, d.standby.URL(), `SELECT pg_promote()`), "pg_promote timed out")
	d.primary, d.standby, d.formerPrimaries = d.standby, nil, append(d.formerPrimaries, formerPrimary)
	c.databaseURL = d.primary.URL()
	d.waitUntilWritable()
	require.NoError(c.t, formerPrimary.RestartReadOnly(c.t.Context()))
	require.True(c.t, testdb.QueryValue[bool](c.t, formerPrimary.URL(), `SELECT pg_is_in_recovery()`), "the former primary is writable")
}

// switchDatabaseAddress routes the nodes' new connections to the current primary.
func (c *cluster) switchDatabaseAddress(int) {
	primaryURL, err := url.Parse(c.databaseURL)
	require.NoError(c.t, err)
	for _, n := range c.nodes {
		n.databaseProxy.setDatabaseAddress(primaryURL.Host)
	}
}

// restoreReplication prepares the next failover.
func (c *cluster) restoreReplication() {
	d := c.database
	for len(d.formerPrimaries) > 1 {
		d.formerPrimaries[0].remove(c.t)
		d.formerPrimaries = d.formerPrimaries[1:]
	}
	d.startStandby()
}

// offsetClock steps the database's clock, alternately backward and forward.
func (c *cluster) offsetClock(int) {
	c.databaseOutageMu.RLock()
	defer c.databaseOutageMu.RUnlock()
	if c.lastClockOffset < 0 {
		c.lastClockOffset = clockOffset
	} else {
		c.lastClockOffset = -clockOffset
	}
	c.database.setClockOffset(c.lastClockOffset)
}

func (c *cluster) restoreClock(int) {
	c.databaseOutageMu.RLock()
	defer c.databaseOutageMu.RUnlock()
	c.database.setClockOffset(0)
}
