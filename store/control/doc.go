// Package control contains the SQL for configuration and access control: customers, subscriptions,
// event types, sources, listeners, API keys, sessions and the audit log.
//
// A function that reads, updates or deletes customers' data for a caller takes a model.Scope and
// applies it in SQL, so a row outside the scope is not found. A function that inserts such a row takes
// no scope: the caller first locks the customer, in the same transaction and within its scope.
package control
