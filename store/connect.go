package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// defaultPoolSize is the total of a node's pools. With LISTEN and the serverMonitor, a node has up to 20 connections.
	defaultPoolSize = 18
	// minPoolSize allows for migrations and the outbox relay, which use a second connection during a transaction.
	minPoolSize = 2

	defaultConnectTimeout = 3 * time.Second
	pingTimeout           = time.Second
)

// connect returns a DB for migrations and Rekey: it has one pool, no default statement timeout and no background work.
func connect(ctx context.Context, databaseURL string) (*DB, error) {
	config, err := parsePoolConfig(databaseURL)
	if err != nil {
		return nil, fmt.Errorf("DATABASE_URL: %w", err)
	}
	behindPooler, err := detectPooler(ctx, config.ConnConfig)
	if err != nil {
		return nil, fmt.Errorf("DATABASE_URL: %w", err)
	}
	if behindPooler && !strings.Contains(databaseURL, "default_query_exec_mode") {
		// A prepared statement belongs to one server session, and the pooler may choose another.
		config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		// Timestamps are scanned as UTC, regardless of the host's time zone.
		codec := &pgtype.TimestamptzCodec{ScanLocation: time.UTC}
		conn.TypeMap().RegisterType(&pgtype.Type{Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: codec})
		if behindPooler {
			return nil
		}
		_, err := conn.Exec(ctx, buildSettingsQuery(false)+";"+keepaliveSettings)
		return err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return &DB{Pool: pool, behindPooler: behindPooler}, nil
}

// parsePoolConfig parses databaseURL and applies Hookline's defaults and startupSettings.
func parsePoolConfig(databaseURL string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil { // pgx's own message could include a part of the password
		return nil, errors.New("must be a URL such as postgres://user:password@host:5432/database")
	}
	if !strings.Contains(databaseURL, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	if config.MaxConns < minPoolSize {
		return nil, fmt.Errorf("pool_max_conns is %d; it must be at least %d", config.MaxConns, minPoolSize)
	}
	parameters := config.ConnConfig.RuntimeParams
	for name, value := range startupSettings {
		maps.DeleteFunc(parameters, func(parameter, _ string) bool { return strings.EqualFold(parameter, name) })
		parameters[name] = value
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = defaultConnectTimeout
	}
	// This is target_session_attrs=read-write. Among several hosts or addresses, it also selects the primary.
	config.ConnConfig.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	config.PingTimeout = pingTimeout
	return config, nil
}

// detectPooler reports whether the server is a connection pooler such as PgBouncer. A pooler sends a
// synthetic process id in the startup handshake, because no backend process belongs to the client.
func detectPooler(ctx context.Context, config *pgx.ConnConfig) (bool, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	var backendPID uint32
	err = conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&backendPID)
	return backendPID != conn.PgConn().PID(), err
}
