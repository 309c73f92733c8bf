package store

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/store/encryption"
)

// A Tx is an open transaction.
type Tx struct {
	pgx.Tx
	keys *encryption.Keys
}

// Keys returns the keys for encrypted columns.
func (tx Tx) Keys() *encryption.Keys { return tx.keys }

// Begin starts a transaction.
func (db *DB) Begin(ctx context.Context) (pgx.Tx, error) {
	return db.BeginTx(ctx, pgx.TxOptions{BeginQuery: "BEGIN"})
}

// BeginTx starts a transaction with options.BeginQuery, which must not take a snapshot.
func (db *DB) BeginTx(ctx context.Context, options pgx.TxOptions) (pgx.Tx, error) {
	if db.behindPooler {
		options.BeginQuery += ";" + strings.Join(transactionSetup, ";")
	}
	return db.Pool.BeginTx(ctx, options)
}

// Transact runs work in a transaction, and retries it if PostgreSQL aborts it to resolve a deadlock.
// The server terminates a transaction that is idle for 5 seconds, so that the locks of a suspended
// node do not block the other nodes.
func (db *DB) Transact(ctx context.Context, work func(Tx) error) error {
	options := pgx.TxOptions{BeginQuery: `BEGIN; SET LOCAL idle_in_transaction_session_timeout = '5s'`}
	for {
		err := pgx.BeginTxFunc(ctx, db, options, func(tx pgx.Tx) error { return work(Tx{Tx: tx, keys: db.keys}) })
		if SQLState(err) != deadlockDetected {
			return err
		}
	}
}

// TransactWhile runs work in consecutive transactions until it returns false or an error.
func (db *DB) TransactWhile(ctx context.Context, work func(Tx) (hasMore bool, err error)) error {
	for {
		var hasMore bool
		err := db.Transact(ctx, func(tx Tx) (err error) {
			hasMore, err = work(tx)
			return err
		})
		if err != nil || !hasMore {
			return err
		}
	}
}

// TryAdvisoryLock acquires the cluster-wide advisory lock with the given name until tx ends. It does
// not wait: acquired is false if another transaction has the lock.
func TryAdvisoryLock(ctx context.Context, tx Tx, name string) (acquired bool, err error) {
	err = tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(hashtext('hookline ' || $1::text))`, name).Scan(&acquired)
	return acquired, err
}
