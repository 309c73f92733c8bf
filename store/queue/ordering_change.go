package queue

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

const (
	orderingChangeBatchSize = 2000
	// orderingChangeGracePeriod keeps a change open for commits that were routed with the previous setting.
	orderingChangeGracePeriod = WidePublishTimeout + PublishTimeout
)

// stepOrderingChange applies an unfinished change of the setting "ordered" to one batch of pending
// deliveries. It reports whether the subscription had such a change, and whether more deliveries remain.
func stepOrderingChange(ctx context.Context, tx store.Tx, id model.SubscriptionID) (found, hasMore bool, err error) {
	var ordered, gracePeriodEnded bool
	err = tx.QueryRow(ctx, `SELECT ordered, changed_at < now() - $2::interval FROM hookline.ordering_changes
		WHERE subscription = $1 FOR UPDATE`, id, orderingChangeGracePeriod).Scan(&ordered, &gracePeriodEnded)
	if errors.Is(err, pgx.ErrNoRows) {
		return false, false, nil
	}
	if err != nil {
		return false, false, err
	}
	applyBatch := releaseHeldDeliveries
	if ordered {
		applyBatch = assignOrderingKeys
	}
	rowCount, err := applyBatch(ctx, tx, id)
	hasMore = rowCount == orderingChangeBatchSize
	if err == nil && !hasMore && gracePeriodEnded {
		_, err = tx.Exec(ctx, `DELETE FROM hookline.ordering_changes WHERE subscription = $1`, id)
	}
	return true, hasMore, err
}

// releaseHeldDeliveries unblocks one batch of deliveries after ordering was disabled. They keep their
// ordering keys, so that the last to finish still deletes the row of ordering_keys.
func releaseHeldDeliveries(ctx context.Context, tx store.Tx, id model.SubscriptionID) (rowCount int, err error) {
	var released []model.DeliveryID
	b := store.NewIndexScanBatch()
	store.CollectInto(b.Queue(`UPDATE hookline.pending_deliveries SET held = false WHERE id = ANY(ARRAY(
		SELECT id FROM hookline.pending_deliveries WHERE subscription = $1 AND held = true ORDER BY due_at LIMIT $2)) RETURNING id`,
		store.ToUUID(id), orderingChangeBatchSize), &released, store.ScanID)
	if err := tx.SendBatch(ctx, b).Close(); err != nil || len(released) == 0 {
		return 0, err
	}
	b = store.NewIndexScanBatch()
	appendAddToBacklog(b, released)
	return len(released), tx.SendBatch(ctx, b).Close()
}

// assignOrderingKeys puts one batch of deliveries at the head of their events' ordering keys, in
// acceptance order, after ordering was enabled. Those published since the change are already at the tail.
func assignOrderingKeys(ctx context.Context, tx store.Tx, id model.SubscriptionID) (rowCount int, err error) {
	var keyed []*PendingRow
	var lastID model.DeliveryID
	var lastDueAt time.Time
	var eventKey string
	b := store.NewIndexScanBatch()
	b.Queue(`SELECT d.id, d.due_at, (SELECT ordering_key FROM hookline.events WHERE id = d.event_id)
		FROM hookline.pending_deliveries d
		WHERE subscription = $1 AND held = false
			AND due_at >= (SELECT coalesce(last_due_at, '-infinity') FROM hookline.ordering_changes WHERE subscription = $1)
			AND ((due_at, id) <= (SELECT last_due_at, last_id FROM hookline.ordering_changes WHERE subscription = $1)) IS NOT TRUE
		ORDER BY due_at, id LIMIT $2`, store.ToUUID(id), orderingChangeBatchSize).Query(func(rows pgx.Rows) error {
		tag, err := pgx.ForEachRow(rows, []any{store.IDScanner(&lastID), &lastDueAt, store.NullText(&eventKey)}, func() error {
			if eventKey != "" {
				keyed = append(keyed, &PendingRow{Delivery: lastID, key: newOrderingKey(id, eventKey)})
			}
			return nil
		})
		rowCount = int(tag.RowsAffected())
		return err
	})
	if err := tx.SendBatch(ctx, b).Close(); err != nil || rowCount == 0 {
		return 0, err
	}
	return rowCount, moveToKeyHeads(ctx, tx, keyed, func(b *pgx.Batch) {
		b.Queue(`UPDATE hookline.pending_deliveries d SET (ordering_key, position) = (r.key, r.position)
			FROM unnest($1::uuid[], $2::uuid[], $3::bigint[]) r (id, key, position) WHERE d.id = r.id`,
			store.MapColumn(keyed, (*PendingRow).deliveryUUID), store.MapColumn(keyed, func(r *PendingRow) pgtype.UUID { return store.ToUUID(r.key) }),
			store.MapColumn(keyed, func(r *PendingRow) int64 { return r.position }))
		b.Queue(`UPDATE hookline.ordering_changes SET last_due_at = $2, last_id = $3 WHERE subscription = $1`,
			store.ToUUID(id), lastDueAt, store.ToUUID(lastID))
	})
}
