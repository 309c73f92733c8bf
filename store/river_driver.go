package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

// NewRiverDriver returns a River driver whose statements run with the same session settings as those of db.
func (db *DB) NewRiverDriver() riverdriver.Driver[pgx.Tx] {
	return riverDriver{Driver: riverpgxv5.New(db.Pool), db: db}
}

type riverDriver struct {
	*riverpgxv5.Driver
	db *DB
}

// GetExecutor sends River's statements through DB's methods if there is a pooler, because the settings
// must then be applied to each transaction.
func (d riverDriver) GetExecutor() riverdriver.Executor {
	if !d.db.behindPooler {
		return d.Driver.GetExecutor()
	}
	return d.UnwrapExecutor(poolAsTx{db: d.db})
}

// GetListener returns a listener that reconnects without River's backoff.
func (d riverDriver) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return &reconnectingListener{Listener: d.Driver.GetListener(params), topics: map[string]struct{}{}}
}

// poolAsTx adapts a DB to pgx.Tx, the only other type that riverpgxv5 builds an
// executor from. It implements the methods that an Executor calls.
type poolAsTx struct {
	pgx.Tx
	db *DB
}

// Config returns the pool's configuration, from which River reads the query execution mode.
func (p poolAsTx) Config() *pgxpool.Config { return p.db.Config() }

func (p poolAsTx) Begin(ctx context.Context) (pgx.Tx, error) { return p.db.Begin(ctx) }

func (p poolAsTx) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	return p.db.Exec(ctx, sql, args...)
}

func (p poolAsTx) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	return p.db.Query(ctx, sql, args...)
}

func (p poolAsTx) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return p.db.QueryRow(ctx, sql, args...)
}

func (p poolAsTx) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, source pgx.CopyFromSource) (int64, error) {
	return p.db.CopyFrom(ctx, table, columns, source)
}
