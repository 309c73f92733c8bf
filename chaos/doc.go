// Package chaos contains the fault injection test. Under load it kills, freezes and disconnects real Hookline processes,
// crashes PostgreSQL, promotes its standby, steps its clock, and changes subscriptions concurrently. It checks that
// every event accepted with a 202 reached its receivers in order, and measures how soon publishing recovers.
// `make chaos` runs the long version, and `make test-upgrade` applies the same delivery check to a rolling upgrade.
package chaos
