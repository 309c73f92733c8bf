// Package clock estimates the database's clock without a query.
//
// Use it for every time that is stored or compared with a stored time. Use package time for
// timeouts and durations. The estimate is process-wide, because a node has one database.
package clock

import (
	"sync/atomic"
	"time"
)

// A reference is one instant on both clocks. Its local time has a monotonic reading, so a step of
// the node's wall clock does not affect the estimate.
type reference struct{ local, database time.Time }

var current atomic.Pointer[reference]

func init() {
	now := time.Now()
	current.Store(&reference{local: now, database: now.Round(0)})
}

// Now returns the database's current time. Before the first Adjust, it returns the node's.
// Do not pass the result to time.Since or time.Until.
func Now() time.Time { return FromLocal(time.Now()) }

// FromLocal converts a result of time.Now to the database's clock.
func FromLocal(local time.Time) time.Time { return current.Load().convert(local) }

// Adjust corrects the estimate with a databaseTime that was read between the local times sentAt and receivedAt.
func Adjust(databaseTime, sentAt, receivedAt time.Time) {
	current.Store(current.Load().adjust(databaseTime, sentAt, receivedAt))
}

func (r *reference) convert(local time.Time) time.Time { return r.database.Add(local.Sub(r.local)) }

// adjust makes the smallest correction that is consistent with the sample, so a sample with a long
// round trip never increases the error.
func (r *reference) adjust(databaseTime, sentAt, receivedAt time.Time) *reference {
	switch {
	case r.convert(receivedAt).Before(databaseTime):
		return &reference{local: receivedAt, database: databaseTime}
	case r.convert(sentAt).After(databaseTime):
		return &reference{local: sentAt, database: databaseTime}
	}
	return r
}
