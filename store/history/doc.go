// Package history stores and reads what happened to events: lists of events, deliveries, dead
// letters and attempts, search, statistics, bulk redeliveries, retention and customer erasure.
//
// Queries are assembled from SQL fragments with named arguments. In every fragment the alias e is an
// event, d is a delivery and s is a subscription. index_selection.go explains how a list chooses its
// index, and visibility.go how a model.Scope restricts it.
package history
