package queue

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

// A backlog is the waiting deliveries of one subscription that no DeliverJob references. Its row in
// the table backlogs has two times: oldest is a lower bound of the deliveries' due_at, and due_at
// is when a drain should next read them, given the subscription's health. Code that leaves a
// delivery waiting without a job must add it to the backlog.

// upsertBacklogs completes a statement that defines the CTE found (subscription, oldest), where oldest
// is the least due_at of the subscription's waiting deliveries. It locks an existing row even if it
// does not change it, which recomputeBacklogs relies on.
const upsertBacklogs = ` INSERT INTO hookline.backlogs AS b (subscription, oldest, due_at)
	SELECT subscription, oldest, hookline.backlog_due(subscription, oldest) FROM found ORDER BY subscription
	ON CONFLICT (subscription) DO UPDATE SET oldest = least(b.oldest, excluded.oldest), due_at = least(b.due_at, excluded.due_at)
	WHERE excluded.oldest < b.oldest OR excluded.due_at < b.due_at AND b.due_at > now()`

// appendAddToBacklog appends the statements of AddToBacklog to b, except for those that advance probes.
func appendAddToBacklog(b *pgx.Batch, deliveries []model.DeliveryID) {
	if len(deliveries) == 0 {
		return
	}
	b.Queue(`WITH added AS MATERIALIZED (
			SELECT subscription, due_at FROM hookline.pending_deliveries WHERE id = ANY($1) AND `+isClaimable+`),
		found AS (SELECT subscription, min(due_at) AS oldest FROM added GROUP BY subscription)`+upsertBacklogs, store.ToUUIDs(deliveries))
	appendInsertDrainJob(b)
}

// AddToBacklog adds the deliveries to their subscriptions' backlogs, and enqueues a DrainJob if a
// backlog is due. It ignores deliveries that are claimed, blocked by their ordering key or not pending.
// openCircuits are the deliveries' subscriptions whose circuit breaker is open; a new delivery advances their next probe.
func AddToBacklog(ctx context.Context, db *store.DB, deliveries []model.DeliveryID, openCircuits []model.SubscriptionID) error {
	b := store.NewIndexScanBatch()
	appendAdvanceProbes(b, openCircuits)
	appendAddToBacklog(b, deliveries)
	return db.SendBatch(ctx, b).Close()
}

// AppendRescheduleBacklogs recomputes when the subscriptions' backlogs are due, after a change of
// their status or health.
func AppendRescheduleBacklogs(b *pgx.Batch, subscriptions []model.SubscriptionID) {
	if len(subscriptions) == 0 {
		return
	}
	b.Queue(`UPDATE hookline.backlogs SET due_at = hookline.backlog_due(subscription, oldest) WHERE subscription = ANY($1)`,
		store.ToUUIDs(subscriptions))
	appendInsertDrainJob(b)
}

// EnqueueDrainJob inserts a DrainJob if an unclaimed backlog is due and no such job is available.
// It returns the delay until the next unclaimed backlog is due, at most maxDelay.
func EnqueueDrainJob(ctx context.Context, db *store.DB, maxDelay time.Duration) (delay time.Duration, err error) {
	err = db.QueryRow(ctx, `SELECT least(min(due_at), now() + $1::interval) - now() FROM hookline.backlogs WHERE claimed_by IS NULL`,
		maxDelay).Scan(&delay)
	if err != nil || delay > 0 {
		return delay, err
	}
	b := store.NewIndexScanBatch()
	appendInsertDrainJob(b)
	return 0, db.SendBatch(ctx, b).Close()
}

// pendingSubscriptions is a recursive CTE that lists the subscriptions with pending deliveries. It is
// a loose index scan: one index lookup per subscription.
const pendingSubscriptions = `pending (subscription) AS (
	(SELECT subscription FROM hookline.pending_deliveries ORDER BY subscription LIMIT 1)
	UNION ALL
	SELECT (SELECT subscription FROM hookline.pending_deliveries WHERE subscription > p.subscription ORDER BY subscription LIMIT 1)
	FROM pending p WHERE subscription IS NOT NULL)`

// AddOverdueToBacklog adds to the backlogs the waiting deliveries that have been due for longer than
// overdue and that no backlog covers, for example because their job was lost. It costs two index
// lookups per subscription with pending deliveries.
func AddOverdueToBacklog(ctx context.Context, db *store.DB, overdue time.Duration) error {
	b := store.NewIndexScanBatch()
	b.Queue(`WITH RECURSIVE `+pendingSubscriptions+`, found AS (
			SELECT subscription, oldest FROM pending p, LATERAL (
				SELECT due_at AS oldest FROM hookline.pending_deliveries
				WHERE subscription = p.subscription AND held = false AND due_at < now() - $1::interval AND claimed_by IS NULL
				ORDER BY due_at LIMIT 1) d
			WHERE (SELECT b.oldest <= d.oldest AND (b.due_at <= now() OR b.due_at <= hookline.backlog_due(b.subscription, d.oldest))
				FROM hookline.backlogs b WHERE b.subscription = p.subscription) IS NOT TRUE
		)`+upsertBacklogs, overdue)
	return db.SendBatch(ctx, b).Close()
}

// ClaimBacklogs makes the lease the exclusive owner of up to limit due backlogs, earliest first, and
// returns their subscriptions.
func ClaimBacklogs(ctx context.Context, db *store.DB, lease LeaseID, limit int) (claimed []model.SubscriptionID, err error) {
	b := store.NewIndexScanBatch()
	appendLockLease(b, lease)
	store.CollectInto(b.Queue(`UPDATE hookline.backlogs SET claimed_by = $1 WHERE `+leaseExistsCondition+` AND subscription = ANY(ARRAY(
			SELECT subscription FROM hookline.backlogs WHERE due_at <= now() AND claimed_by IS NULL
			ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED))
		RETURNING subscription`, lease, limit), &claimed, store.ScanID)
	err = db.SendBatch(ctx, b).Close()
	return claimed, err
}

// UpdateBacklogs recomputes oldest and due_at of the subscriptions' backlogs, which the lease continues to own.
func UpdateBacklogs(ctx context.Context, db *store.DB, lease LeaseID, subscriptions []model.SubscriptionID) error {
	return recomputeBacklogs(ctx, db, lease, subscriptions, false)
}

// ReleaseBacklogs is like UpdateBacklogs, but also ends the lease's ownership and deletes the empty backlogs.
func ReleaseBacklogs(ctx context.Context, db *store.DB, lease LeaseID, subscriptions []model.SubscriptionID) error {
	return recomputeBacklogs(ctx, db, lease, subscriptions, true)
}

func recomputeBacklogs(ctx context.Context, db *store.DB, lease LeaseID, subscriptions []model.SubscriptionID, release bool) error {
	if len(subscriptions) == 0 {
		return nil
	}
	b, ids := store.NewIndexScanBatch(), store.ToUUIDs(subscriptions)
	// Lock in a separate statement, so that the UPDATE's snapshot includes every delivery added before the lock was acquired.
	b.Queue(`SELECT FROM hookline.backlogs WHERE subscription = ANY($1) ORDER BY subscription FOR UPDATE`, ids)
	b.Queue(`UPDATE hookline.backlogs b SET claimed_by = CASE WHEN NOT $3 THEN claimed_by END,
			(oldest, due_at) = (SELECT coalesce(min(due_at), 'infinity'),
					hookline.backlog_due(b.subscription, coalesce(min(due_at), 'infinity'))
				FROM (SELECT due_at FROM hookline.pending_deliveries
					WHERE subscription = b.subscription AND held = false AND due_at >= b.oldest AND claimed_by IS NULL ORDER BY due_at LIMIT 1) d)
		WHERE subscription = ANY($1) AND claimed_by = $2`, ids, lease, release)
	b.Queue(`DELETE FROM hookline.backlogs WHERE subscription = ANY($1) AND (claimed_by IS NULL AND oldest = 'infinity') IS TRUE`, ids)
	return db.SendBatch(ctx, b).Close()
}
