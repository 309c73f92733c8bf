package ingest

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
	"example.com/hookline/store/queue"
)

// A relayedRow is a row of the outbox or of outbox_deferred, and the result of publishing its event.
type relayedRow struct {
	*queue.OutboxRow
	validationErr error // nil if the event is valid, errDeferred if its validation is deferred, and otherwise why it is rejected
	err           error // nil if the event was published, errDeferred if it is deferred, and otherwise why it was rejected
}

// A rowClaimer returns those of rows that still exist, and the time budget for their filters. It makes sure that
// no transaction but tx relays them. It may modify the slice rows.
type rowClaimer func(ctx context.Context, tx store.Tx, rows []*relayedRow) ([]*relayedRow, *filterTimeBudget, error)

// relayRows publishes, defers or rejects the events of validatedRows in one transaction. It returns the rows
// that it claimed: none if another transaction holds the advisory lock lockName.
func (p *Publisher) relayRows(
	ctx context.Context, lockName string, validatedRows []*relayedRow, claimRows rowClaimer,
) (rows []*relayedRow, err error) {
	var endObservation func(commitErr error)
	var rejectionCount int
	err = p.db.Transact(ctx, func(tx store.Tx) error {
		rows, endObservation, rejectionCount = nil, nil, 0 // Transact calls this function again after a deadlock
		if acquired, err := store.TryAdvisoryLock(ctx, tx, lockName); !acquired {
			return err
		}
		var budget *filterTimeBudget
		rows, budget, err = claimRows(ctx, tx, slices.Clone(validatedRows))
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			row.err = row.validationErr
		}
		validRows := slices.DeleteFunc(slices.Clone(rows), func(row *relayedRow) bool { return row.err != nil })
		events := store.MapColumn(validRows, func(row *relayedRow) *model.Event { return row.Event })
		observation := p.config.Telemetry.StartPublish(ctx, events)
		eventErrors, err := p.publishInTransaction(ctx, tx, events, budget)
		endObservation = func(commitErr error) { observation.End(ctx, commitErr, eventErrors...) }
		if err != nil {
			return err
		}
		for i, row := range validRows {
			row.err = eventErrors[i]
		}
		rejectionCount, err = storeRelayResults(ctx, tx, rows)
		return err
	})
	if endObservation != nil {
		endObservation(err)
	}
	if err == nil && rejectionCount > 0 {
		p.config.Telemetry.RecordOutboxRejections(ctx, rejectionCount)
		p.config.Log.Warn("events from the outbox were rejected; the console shows the causes", "events", rejectionCount)
	}
	return rows, err
}

// storeRelayResults inserts the newly deferred rows into outbox_deferred, deletes from it the rows
// that are no longer deferred, and stores the rejected events.
func storeRelayResults(ctx context.Context, tx store.Tx, rows []*relayedRow) (rejectionCount int, err error) {
	var statements pgx.Batch
	for _, row := range rows {
		wasDeferred, isDeferred := !row.DeferredID.IsZero(), errors.Is(row.err, errDeferred)
		if row.err != nil && !isDeferred {
			rejectionCount++
			if row.DecryptionError != nil {
				queue.AppendRejectUndecryptableRow(&statements, tx, row.DeferredID, row.DecryptionError.Error())
			} else {
				queue.AppendInsertOutboxRejection(&statements, tx, row.Event, store.ToPublicError(row.err).Error())
			}
		}
		switch {
		case isDeferred && !wasDeferred:
			queue.AppendInsertDeferredRow(&statements, tx, row.OutboxRow)
		case !isDeferred && wasDeferred:
			queue.AppendDeleteDeferredRow(&statements, row.DeferredID)
		}
	}
	if statements.Len() == 0 {
		return 0, nil
	}
	return rejectionCount, tx.SendBatch(ctx, &statements).Close()
}
