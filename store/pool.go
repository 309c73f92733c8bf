package store

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// The methods in this file override those of pgxpool.Pool, to run transactionSetup before each
// statement when the database is behind a pooler.

// SendBatch sends batch as one implicit transaction.
func (db *DB) SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults {
	return db.sendBatchOn(ctx, db.Pool, batch)
}

// RunTimedBatch runs batch and returns when it was sent, which excludes the wait for a connection.
func (db *DB) RunTimedBatch(ctx context.Context, batch *pgx.Batch) (sentAt time.Time, err error) {
	err = db.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		sentAt = time.Now()
		return db.sendBatchOn(ctx, conn, batch).Close()
	})
	return sentAt, err
}

// A batchSender is the pool or one of its connections.
type batchSender interface {
	SendBatch(context.Context, *pgx.Batch) pgx.BatchResults
}

// sendBatchOn sends batch, preceded by transactionSetup if the database is behind a pooler.
func (db *DB) sendBatchOn(ctx context.Context, sender batchSender, batch *pgx.Batch) pgx.BatchResults {
	if !db.behindPooler {
		return sender.SendBatch(ctx, batch)
	}
	var prefixed pgx.Batch
	for _, sql := range transactionSetup {
		prefixed.Queue(sql)
	}
	prefixed.QueuedQueries = slices.Concat(prefixed.QueuedQueries, batch.QueuedQueries)
	results := sender.SendBatch(ctx, &prefixed)
	for range transactionSetup {
		_, _ = results.Exec() // results retains the error and returns it from every later call
	}
	return results
}

// Exec runs one statement.
func (db *DB) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	// River's concurrent reindexing cannot share a transaction with transactionSetup.
	if !db.behindPooler || strings.Contains(sql, " INDEX CONCURRENTLY ") {
		return db.Pool.Exec(ctx, sql, args...)
	}
	rows, _ := db.Query(ctx, sql, args...)
	rows.Close()
	return rows.CommandTag(), rows.Err()
}

// Query runs one query.
func (db *DB) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	if !db.behindPooler {
		return db.Pool.Query(ctx, sql, args...)
	}
	var batch pgx.Batch
	batch.Queue(sql, args...)
	results := db.SendBatch(ctx, &batch)
	rows, err := results.Query()
	wrapped := &batchRows{Rows: rows, results: results}
	if err != nil {
		wrapped.Close()
	}
	return wrapped, err
}

// QueryRow runs one query that returns at most one row.
func (db *DB) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	if !db.behindPooler {
		return db.Pool.QueryRow(ctx, sql, args...)
	}
	rows, _ := db.Query(ctx, sql, args...)
	return firstRow{rows: rows}
}

// batchRows are the rows of a batch's last query. Closing them closes the batch.
type batchRows struct {
	pgx.Rows
	results  pgx.BatchResults // nil once closed
	closeErr error
}

func (r *batchRows) Next() bool {
	hasRow := r.Rows.Next()
	if !hasRow {
		r.Close()
	}
	return hasRow
}

func (r *batchRows) Close() {
	if r.results != nil {
		r.Rows.Close()
		r.closeErr = r.results.Close()
		r.results = nil
	}
}

func (r *batchRows) Err() error {
	if err := r.Rows.Err(); err != nil {
		return err
	}
	return r.closeErr
}

// firstRow adapts pgx.Rows to pgx.Row.
type firstRow struct{ rows pgx.Rows }

func (r firstRow) Scan(destinations ...any) error {
	_, err := pgx.CollectOneRow(r.rows, func(row pgx.CollectableRow) (struct{}, error) {
		return struct{}{}, row.Scan(destinations...)
	})
	return err
}
