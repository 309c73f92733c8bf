package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/internal/clock"
)

// clockSyncInterval bounds how long a node follows the old clock after a failover or a clock step.
const clockSyncInterval = 10 * time.Second

// startClockSync synchronizes package clock with the database, now and every clockSyncInterval.
func (db *DB) startClockSync(ctx context.Context) (stop func(), err error) {
	for range 3 { // the first round trip also prepares the statement, so it is imprecise
		if err := db.sampleClock(ctx); err != nil {
			return nil, err
		}
	}
	return startTicker(ctx, clockSyncInterval, func(ctx context.Context) {
		_ = db.sampleClock(ctx) // during an outage the last estimate remains valid
	}), nil
}

func (db *DB) sampleClock(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, clockSyncInterval)
	defer cancel()
	var databaseTime time.Time
	var batch pgx.Batch
	batch.Queue(`SELECT clock_timestamp()`).QueryRow(func(row pgx.Row) error { return row.Scan(&databaseTime) })
	sentAt, err := db.RunTimedBatch(ctx, &batch)
	if err == nil {
		clock.Adjust(databaseTime, sentAt, time.Now())
	}
	return err
}
