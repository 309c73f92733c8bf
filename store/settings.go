package store

import "strconv"

// The database may be shared with an application that changes its defaults. This file overrides
// the defaults that would change Hookline's results.

// startupSettings are those that PgBouncer accepts as startup parameters and restores on each server connection.
var startupSettings = map[string]string{
	"client_encoding": "UTF8", "DateStyle": "ISO", "TimeZone": "UTC", "standard_conforming_strings": "on",
}

// buildSettingsQuery returns the query that applies the remaining settings, to the transaction if
// isLocal is true and to the session otherwise. Every synchronous_commit level other than
// off is durable, and is kept as the operator's replication policy.
func buildSettingsQuery(isLocal bool) string {
	return `SELECT pg_catalog.set_config(name, value, ` + strconv.FormatBool(isLocal) + `) FROM (VALUES
		('default_transaction_isolation', 'read committed'),
		('synchronous_commit', pg_catalog.replace(pg_catalog.current_setting('synchronous_commit'), 'off', 'on')),
		('search_path', 'pg_catalog, pg_temp'), ('lock_timeout', '0'), ('array_nulls', 'on'),
		('IntervalStyle', 'postgres'), ('bytea_output', 'hex'), ('extra_float_digits', '1')) settings (name, value)`
}

// keepaliveSettings make the server end the session of an unreachable node after 25 seconds, which releases its locks
// and its share of max_connections. The default is over two hours.
const keepaliveSettings = `SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3`

// transactionSetup is the first statements of each transaction behind a connection pooler. The isolation level comes first,
// because it cannot change after a query. Unlike SET TRANSACTION, this form logs no warning in an
// implicit transaction.
var transactionSetup = []string{`SET transaction_isolation = 'read committed'`, buildSettingsQuery(true)}
