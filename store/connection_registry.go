package store

import (
	"context"
	"net"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// connectionCloseTimeout limits how long a discarded connection counts towards its pool's size. Without it, pgx
	// waits 15 seconds for an unresponsive server to acknowledge the cancel request and close the socket.
	connectionCloseTimeout = 2 * time.Second
	// abortFuncKey is the key of a connection's abort function in its pgconn.PgConn.CustomData.
	abortFuncKey = "hookline.abort"
)

// A connectionRegistry tracks the sockets of a process's pools, so that it can abort connections that are in use.
// That includes River's LISTEN connection, which River removes from its pool.
type connectionRegistry struct {
	mu      sync.Mutex
	pools   []*pgxpool.Pool
	sockets map[*trackedSocket]struct{}
}

// A trackedSocket is a socket that is in its registry until it is closed.
type trackedSocket struct {
	net.Conn
	registry        *connectionRegistry
	openedAt        time.Time
	abortConnection context.CancelFunc
}

func (s *trackedSocket) Close() error {
	s.registry.mu.Lock()
	delete(s.registry.sockets, s)
	s.registry.mu.Unlock()
	return s.Conn.Close()
}

func newConnectionRegistry() *connectionRegistry {
	return &connectionRegistry{sockets: map[*trackedSocket]struct{}{}}
}

// newPool returns a pool whose connections are tracked. It modifies config.
func (r *connectionRegistry) newPool(ctx context.Context, config *pgxpool.Config) (*pgxpool.Pool, error) {
	config.BeforeConnect = func(_ context.Context, connConfig *pgx.ConnConfig) error {
		r.trackConnection(&connConfig.Config)
		return nil
	}
	config.BeforeClose = func(conn *pgx.Conn) {
		if abort, ok := conn.PgConn().CustomData()[abortFuncKey].(context.CancelFunc); ok {
			time.AfterFunc(connectionCloseTimeout, abort)
		}
	}
	defaultOnPgError := config.ConnConfig.OnPgError
	config.ConnConfig.OnPgError = func(conn *pgconn.PgConn, pgErr *pgconn.PgError) (keepOpen bool) {
		if pgErr.Code == readOnlyTransaction { // the other connections lead to the same server
			r.abortConnections(time.Now())
			return false
		}
		return defaultOnPgError(conn, pgErr)
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pools = append(r.pools, pool)
	return pool, nil
}

// trackConnection modifies the config of one connection so that it can be aborted. That closes its socket, and
// interrupts the cancel request for which pgx then dials the same, possibly unreachable, server.
func (r *connectionRegistry) trackConnection(config *pgconn.Config) {
	connectionCtx, abort := context.WithCancel(context.Background())
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if connectionCtx.Err() != nil {
			return nil, net.ErrClosed
		}
		ctx, cancelDial := context.WithCancel(ctx)
		defer cancelDial()
		defer context.AfterFunc(connectionCtx, cancelDial)()
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		socket := &trackedSocket{Conn: conn, registry: r, openedAt: time.Now(), abortConnection: abort}
		r.mu.Lock()
		r.sockets[socket] = struct{}{}
		r.mu.Unlock()
		context.AfterFunc(connectionCtx, func() { _ = socket.Close() })
		return socket, nil
	}
	config.AfterConnect = func(_ context.Context, conn *pgconn.PgConn) error {
		conn.CustomData()[abortFuncKey] = abort
		return nil
	}
}

// resetPools closes the idle connections now, and the others when they are released.
func (r *connectionRegistry) resetPools() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, pool := range r.pools {
		pool.Reset()
	}
}

// abortConnections resets the pools, and fails the statements on connections that were opened before openedBefore.
func (r *connectionRegistry) abortConnections(openedBefore time.Time) {
	r.resetPools()
	r.mu.Lock()
	defer r.mu.Unlock()
	for socket := range r.sockets {
		if socket.openedAt.Before(openedBefore) {
			socket.abortConnection()
		}
	}
}
