package queue

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

// A LeaseID identifies a lease. A node claims deliveries and backlogs under a lease, and keeps them
// for as long as it renews the lease.
type LeaseID int64

// ErrLeaseLost means that the lease has been deleted and its claims released.
var ErrLeaseLost = errors.New("the node's lease has been deleted")

// CreateLease inserts a lease.
func CreateLease(ctx context.Context, db *store.DB) (lease LeaseID, err error) {
	err = db.QueryRow(ctx, `INSERT INTO hookline.leases DEFAULT VALUES RETURNING id`).Scan(&lease)
	return lease, err
}

// RenewLease records a heartbeat of the lease. It returns ErrLeaseLost if the lease has been deleted.
func RenewLease(ctx context.Context, db *store.DB, lease LeaseID) error {
	tag, err := db.Exec(ctx, `UPDATE hookline.leases SET renewed_at = now() WHERE id = $1`, lease)
	if err == nil && tag.RowsAffected() == 0 {
		return ErrLeaseLost
	}
	return err
}

// appendLockLease blocks DeleteLease until b has committed, so that DeleteLease releases every claim
// that b makes. The batch fails with ErrLeaseLost if the lease is already deleted. That error does
// not roll b back, so the claiming statement must also check leaseExistsCondition.
func appendLockLease(b *pgx.Batch, lease LeaseID) {
	b.Queue(`SELECT FROM hookline.leases WHERE id = $1 FOR KEY SHARE`, lease).Query(func(rows pgx.Rows) error {
		if !rows.Next() && rows.Err() == nil {
			return ErrLeaseLost
		}
		return rows.Err()
	})
}

// leaseExistsCondition is true if the lease in parameter $1 has not been deleted.
const leaseExistsCondition = `EXISTS (SELECT FROM hookline.leases WHERE id = $1)`

// ListExpiredLeases returns the leases whose last renewal is older than ttl.
func ListExpiredLeases(ctx context.Context, db *store.DB, ttl time.Duration) ([]LeaseID, error) {
	rows, _ := db.Query(ctx, `SELECT id FROM hookline.leases WHERE renewed_at < now() - $1::interval`, ttl)
	return pgx.CollectRows(rows, pgx.RowTo[LeaseID])
}

// DeleteLease deletes the lease, releases its deliveries and backlogs, and adds the deliveries to
// their backlogs. It does nothing if the lease is already deleted.
func DeleteLease(ctx context.Context, db *store.DB, lease LeaseID) error {
	return db.Transact(ctx, func(tx store.Tx) error {
		tag, err := tx.Exec(ctx, `DELETE FROM hookline.leases WHERE id = $1`, lease)
		if err != nil || tag.RowsAffected() == 0 {
			return err
		}
		rows, _ := tx.Query(ctx,
			`UPDATE hookline.pending_deliveries SET claimed_by = NULL, claim = NULL WHERE claimed_by = $1 RETURNING id`, lease)
		released, err := pgx.CollectRows(rows, store.ScanID[model.DeliveryID])
		if err != nil {
			return err
		}
		b := store.NewIndexScanBatch()
		appendAddToBacklog(b, released)
		b.Queue(`UPDATE hookline.backlogs SET claimed_by = NULL WHERE claimed_by = $1`, lease)
		return tx.SendBatch(ctx, b).Close()
	})
}
