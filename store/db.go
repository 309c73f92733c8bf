// Package store provides the connection pools, transactions, migrations and column encryption. The
// queries are in its subpackages: control, queue and history.
package store

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/hookline/store/encryption"
)

// Schema is the PostgreSQL schema that contains all of Hookline's tables, including River's.
const Schema = "hookline"

// closeTimeout limits the cleanup statement that Close runs.
const closeTimeout = 5 * time.Second

// Config is the configuration of Open.
type Config struct {
	DatabaseURL string
	Keys        *encryption.Keys // nil for a process that accesses no encrypted column
	Log         *slog.Logger
	Workloads   []Workload // those that get a dedicated share of pool_max_conns

	StatementTimeout time.Duration // of a statement whose context has no deadline; the default is defaultStatementTimeout
}

// A Conn runs statements. It is either a *DB or a Tx.
type Conn interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
	Keys() *encryption.Keys
}

// A DB is a connection pool that runs every statement with Hookline's settings. A direct connection
// has them for its session. Behind a pooler, sessions are shared with other clients, so
// transactionSetup is pipelined with each statement, in the same round trip.
type DB struct {
	*pgxpool.Pool
	Log *slog.Logger

	keys         *encryption.Keys
	behindPooler bool
	monitor      *serverMonitor
	general      *DB              // the DB that Open returned
	dedicated    map[Workload]*DB // shared by all the DBs of one call of Open

	// These are set only in the general DB.
	stopKeyHeartbeat func(context.Context) // nil if keys is nil
	stopClockSync    func()
}

// Open connects, migrates, and checks that config.Keys can decrypt the stored data. It returns the DB of the general pool.
func Open(ctx context.Context, config Config) (*DB, error) {
	migrationDB, err := connect(ctx, config.DatabaseURL)
	if err != nil {
		return nil, err
	}
	err = migrationDB.migrate(ctx)
	migrationDB.Close()
	if err != nil {
		return nil, err
	}
	db, err := openPools(ctx, config, migrationDB.Config(), migrationDB.behindPooler)
	if err != nil {
		return nil, err
	}
	if err := db.initialize(ctx); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// openPools divides poolConfig's connections among the general pool and config.Workloads, and starts their monitor.
func openPools(ctx context.Context, config Config, poolConfig *pgxpool.Config, behindPooler bool) (*DB, error) {
	log := cmp.Or(config.Log, slog.Default())
	registry := newConnectionRegistry()
	monitor := startServerMonitor(&poolConfig.ConnConfig.Config, registry, log)
	dedicated := map[Workload]*DB{}
	newDB := func(size int32) (*DB, error) {
		sizedConfig := poolConfig.Copy()
		sizedConfig.MaxConns = size
		sizedConfig.MinConns = poolConfig.MinConns * size / poolConfig.MaxConns
		sizedConfig.MinIdleConns = poolConfig.MinIdleConns * size / poolConfig.MaxConns
		sizedConfig.ConnConfig.Tracer = timeoutTracer{timeout: cmp.Or(config.StatementTimeout, defaultStatementTimeout)}
		pool, err := registry.newPool(ctx, sizedConfig)
		return &DB{Pool: pool, Log: log, keys: config.Keys, behindPooler: behindPooler, monitor: monitor, dedicated: dedicated}, err
	}
	sizes, generalSize := dividePool(poolConfig.MaxConns, config.Workloads)
	general, err := newDB(generalSize)
	if err != nil {
		monitor.stop()
		return nil, err
	}
	general.general = general
	for workload, size := range sizes {
		db, err := newDB(size)
		if err != nil {
			general.Close()
			return nil, err
		}
		db.general, dedicated[workload] = general, db
	}
	return general, nil
}

// initialize checks the server and the keys, and starts the background goroutines that Close stops.
func (db *DB) initialize(ctx context.Context) (err error) {
	if db.stopClockSync, err = db.startClockSync(ctx); err != nil {
		return err
	}
	// The monitor detects lost connections only if its own is as old as they are. If this fails, it retries.
	_ = db.Ping(ctx)
	if db.keys == nil {
		return nil
	}
	if err := db.verifyAndRegisterKeys(ctx); err != nil {
		return err
	}
	db.stopKeyHeartbeat, err = db.startKeyHeartbeat(ctx)
	return err
}

// Ping returns an error unless the server responds and is writable. It does not wait for a pooled connection.
func (db *DB) Ping(ctx context.Context) error { return db.monitor.checkWritable(ctx) }

// Close stops the background goroutines and closes every pool. Call it only on the DB that Open returned.
func (db *DB) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if db.stopKeyHeartbeat != nil {
		db.stopKeyHeartbeat(ctx)
	}
	if db.stopClockSync != nil {
		db.stopClockSync()
	}
	for _, dedicated := range db.dedicated {
		dedicated.Pool.Close()
	}
	db.Pool.Close()
	if db.monitor != nil {
		db.monitor.stop()
	}
}

// Keys returns the keys for encrypted columns.
func (db *DB) Keys() *encryption.Keys { return db.keys }

// IsBehindPooler reports whether sessions are shared with other clients, so that LISTEN does not work.
func (db *DB) IsBehindPooler() bool { return db.behindPooler }

// startTicker calls onTick in a goroutine after every interval until stop is called. Cancelling ctx does not stop it.
func startTicker(ctx context.Context, interval time.Duration, onTick func(context.Context)) (stop func()) {
	ctx, stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		ticks := time.Tick(interval)
		for {
			select {
			case <-ticks:
				onTick(ctx)
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}
