package queue

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

// This file applies a change of a subscription's status or settings to its pending deliveries.

// clearHealth is the SET list that resets a subscription's failure counters and closes its circuit breaker.
const clearHealth = `failing_since = NULL, failures = 0, retryable_run = 0, run_deliveries = NULL,
	circuit_opened_at = NULL, probe_at = NULL, recovered_at = NULL`

// ActivateSubscription sets the subscription's status to active and resets its health, unless it is deleted.
func ActivateSubscription(ctx context.Context, tx store.Tx, id model.SubscriptionID) error {
	if _, err := tx.Exec(ctx, `UPDATE hookline.subscriptions SET status = 'active', disabled_reason = '', `+clearHealth+`
		WHERE id = $1 AND status <> 'deleted'`, id); err != nil {
		return err
	}
	return RefreshBacklog(ctx, tx, id, false)
}

// RefreshBacklog reschedules the subscription's backlog after a change of its status or settings, and
// starts to apply a change of the setting "ordered". If urlChanged, it also resets the subscription's health.
func RefreshBacklog(ctx context.Context, tx store.Tx, id model.SubscriptionID, urlChanged bool) error {
	hasOrderingChange, _, err := stepOrderingChange(ctx, tx, id)
	if err != nil {
		return err
	}
	b := &pgx.Batch{}
	if hasOrderingChange { // the job runs the remaining batches
		AppendMaintenanceJob(b, TaskContinueSubscriptionChanges)
	}
	if urlChanged {
		b.Queue(`UPDATE hookline.subscriptions SET retry_after = NULL, `+clearHealth+` WHERE id = $1`, id)
	}
	AppendRescheduleBacklogs(b, []model.SubscriptionID{id})
	return tx.SendBatch(ctx, b).Close()
}

const (
	// maxTerminatedPerRequest bounds the transaction of a request that disables or deletes a subscription.
	maxTerminatedPerRequest = 5000
	// disabledError is the last_error of a dead letter whose subscription was disabled.
	disabledError = "the subscription is disabled"
)

// TerminateBacklog terminates up to maxTerminatedPerRequest unclaimed deliveries of a disabled or deleted
// subscription. The dispatcher terminates the rest.
func TerminateBacklog(ctx context.Context, tx store.Tx, id model.SubscriptionID) error {
	if _, err := terminateBatch(ctx, tx, id, maxTerminatedPerRequest); err != nil {
		return err
	}
	return RefreshBacklog(ctx, tx, id, false)
}

// TerminateWaitingDeliveries runs terminateBatch in its own transaction.
func TerminateWaitingDeliveries(ctx context.Context, db *store.DB, id model.SubscriptionID, limit int) (hasMore bool, err error) {
	err = db.Transact(ctx, func(tx store.Tx) error {
		hasMore, err = terminateBatch(ctx, tx, id, limit)
		return err
	})
	return hasMore, err
}

// terminateBatch removes up to limit unclaimed deliveries from the queue, and reports whether more may remain.
// They become dead letters if the subscription is disabled, and are cancelled if it is deleted.
func terminateBatch(ctx context.Context, tx store.Tx, id model.SubscriptionID, limit int) (hasMore bool, err error) {
	var health model.Health
	err = tx.QueryRow(ctx, `SELECT coalesce((SELECT status FROM hookline.subscriptions WHERE id = $1 FOR SHARE), 'deleted')`, id).
		Scan(&health.Status)
	if err != nil {
		return false, err
	}
	disposition := health.ApplySubscriptionStatus(model.Disposition{Status: model.DeliveryPending})
	if disposition.Status == model.DeliveryPending { // the subscription was resumed in the meantime
		return false, nil
	}
	var rows []*PendingRow
	b := store.NewIndexScanBatch()
	// Held deliveries are deleted first, so that none is unblocked only to be terminated by a later batch.
	store.CollectInto(b.Queue(`DELETE FROM hookline.pending_deliveries WHERE claimed_by IS NULL AND id = ANY(ARRAY(
			SELECT id FROM hookline.pending_deliveries WHERE subscription = $1 AND claimed_by IS NULL ORDER BY held DESC, due_at DESC LIMIT $2))
		RETURNING `+PendingColumns, store.ToUUID(id), limit), &rows, ScanPendingRow)
	if err := tx.SendBatch(ctx, b).Close(); err != nil || len(rows) == 0 {
		return false, err
	}
	b = &pgx.Batch{}
	if disposition.Status == model.DeliveryCancelled {
		appendInsertFinished(b, rows, disposition.Status)
	} else {
		AppendInsertDeadLetters(b, store.MapColumn(rows, func(r *PendingRow) DeadLetterRow {
			return DeadLetterRow{PendingRow: r, Reason: disposition.Reason, LastError: disabledError}
		}))
	}
	if err := tx.SendBatch(ctx, b).Close(); err != nil {
		return false, err
	}
	return len(rows) == limit, AdvanceOrderingKeys(ctx, tx, collectOrderingKeys(rows))
}
