// Package model defines Hookline's entities, ids, Scope, errors, validation and pure rules. It does
// no I/O, and imports no other package of Hookline except clock and receiver.
package model

// Version is Hookline's version. A release build sets it.
var Version = "0.1.0"

// OperatorCustomerID is the reserved customer whose subscriptions receive the notices for the operator.
const OperatorCustomerID = "hookline"
