package store

import "github.com/jackc/pgx/v5"

// NewIndexScanBatch starts a batch whose statements use index scans and cached generic plans. The
// queue's tables alternate between empty and very large, so a plan chosen from the latest statistics
// may be wrong a second later. Outside a transaction, a batch is an implicit transaction and takes
// one round trip.
func NewIndexScanBatch() *pgx.Batch {
	var batch pgx.Batch
	batch.Queue(`SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
		set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true)`)
	return &batch
}

// CollectInto appends the rows of query to *destination when its batch runs.
func CollectInto[T any](query *pgx.QueuedQuery, destination *[]T, scan pgx.RowToFunc[T]) {
	query.Query(func(rows pgx.Rows) (err error) {
		*destination, err = pgx.AppendRows(*destination, rows, scan)
		return err
	})
}
