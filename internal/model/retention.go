package model

import "time"

// Retention is how long the history is stored.
type Retention struct {
	Finished    time.Duration // from when a delivery finished; an event is stored until its last delivery is deleted
	DeadLetters time.Duration // from when they failed
	AuditLog    time.Duration // of its entries; 0 is unlimited
}

// MinAuditRetention is longer than any session, because a form is checked against the erasures that
// the audit log has recorded since the form was opened.
const MinAuditRetention = 24 * time.Hour

// Interval returns how often expired history should be deleted.
func (r Retention) Interval() time.Duration {
	return min(max(min(r.Finished, r.DeadLetters)/10, time.Second), 15*time.Second)
}

// BackfillHorizon returns the earliest acceptance time that a backfill includes. An older event may still be
// stored for another delivery, after retention has deleted the record that this subscription received it.
func (r Retention) BackfillHorizon(now time.Time) time.Time { return now.Add(-r.Finished) }
