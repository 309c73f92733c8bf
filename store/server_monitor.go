package store

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/sync/singleflight"
)

const (
	probeInterval = time.Second
	// probeTimeout is how long a probe may be unanswered before the monitor opens a second connection.
	probeTimeout = time.Second
	// probeGracePeriod is how much longer it may be unanswered once the second connection works. This distinguishes
	// a dead connection from a slow server or a suspended node, whose connections must not be aborted.
	probeGracePeriod = 500 * time.Millisecond
)

// A serverMonitor checks that the server is writable, on a connection outside the pools so that their load does not
// affect it. It aborts the pools' connections if the server has become read-only or has been replaced, or if
// established connections have stopped responding while new ones work.
type serverMonitor struct {
	config   *pgconn.Config
	registry *connectionRegistry
	log      *slog.Logger
	checks   singleflight.Group

	lifetimeCtx    context.Context
	cancelLifetime context.CancelFunc

	// These are accessed only within checks.
	conn            *pgconn.PgConn // nil if disconnected
	pendingProbe    *probe         // the unanswered probe on conn, or nil
	serverStartTime string         // identifies the server; empty before the first probe
}

// A probe is one query of the server's state. Its results are set when done is closed.
type probe struct {
	sentAt time.Time
	done   chan struct{}
	cancel context.CancelFunc

	serverStartTime string
	isReadOnly      bool
	err             error
}

// startServerMonitor returns a monitor that checks the server every probeInterval until stop is called.
func startServerMonitor(config *pgconn.Config, registry *connectionRegistry, log *slog.Logger) *serverMonitor {
	m := &serverMonitor{config: config, registry: registry, log: log}
	m.lifetimeCtx, m.cancelLifetime = context.WithCancel(context.Background())
	stopTicker := startTicker(m.lifetimeCtx, probeInterval, func(ctx context.Context) { _ = m.checkWritable(ctx) })
	context.AfterFunc(m.lifetimeCtx, stopTicker)
	return m
}

// stop ends the checks and closes the connection.
func (m *serverMonitor) stop() {
	m.cancelLifetime()
	for isDisconnected := false; !isDisconnected; { // Do skips the function if a check is still running
		_, _, _ = m.checks.Do("", func() (any, error) {
			m.disconnect()
			isDisconnected = true
			return nil, context.Canceled
		})
	}
}

// checkWritable returns an error unless the server responds and is writable. Concurrent callers share one check.
func (m *serverMonitor) checkWritable(ctx context.Context) error {
	select {
	case result := <-m.checks.DoChan("", func() (any, error) { return nil, m.runCheck() }):
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m *serverMonitor) runCheck() error {
	startedAt := time.Now()
	if m.conn != nil {
		if m.pendingProbe == nil {
			m.pendingProbe = startProbe(m.lifetimeCtx, m.conn)
		}
		if m.pendingProbe.waitForResult(time.Until(m.pendingProbe.sentAt.Add(probeTimeout))) {
			if m.pendingProbe.err == nil {
				return m.applyProbeResult(startedAt)
			}
			m.registry.resetPools() // idle connections were probably closed too, and each would fail one statement
			m.disconnect()
		}
	}
	newConn, err := pgconn.ConnectConfig(m.lifetimeCtx, m.config)
	if err != nil {
		return err
	}
	if unanswered := m.pendingProbe; unanswered != nil {
		if !unanswered.waitForResult(probeGracePeriod) || unanswered.err != nil {
			m.abortConnections("established connections do not respond", unanswered.sentAt)
		}
		m.disconnect()
	}
	m.conn, m.pendingProbe = newConn, startProbe(m.lifetimeCtx, newConn)
	if !m.pendingProbe.waitForResult(probeTimeout) {
		return context.DeadlineExceeded
	}
	if err := m.pendingProbe.err; err != nil {
		m.disconnect()
		return err
	}
	return m.applyProbeResult(startedAt)
}

// applyProbeResult consumes pendingProbe, which has succeeded.
func (m *serverMonitor) applyProbeResult(checkStartedAt time.Time) error {
	result := m.pendingProbe
	m.pendingProbe = nil
	if result.isReadOnly {
		m.abortConnections("the server is read-only", time.Now())
		m.disconnect()
		return pgconn.ErrReadOnlyConnection
	}
	if m.serverStartTime != "" && m.serverStartTime != result.serverStartTime {
		m.abortConnections("the server was restarted or replaced", checkStartedAt)
	}
	m.serverStartTime = result.serverStartTime
	return nil
}

func (m *serverMonitor) abortConnections(cause string, openedBefore time.Time) {
	if m.lifetimeCtx.Err() == nil {
		m.log.Warn("replacing the database connections", "cause", cause)
		m.registry.abortConnections(openedBefore)
	}
}

func (m *serverMonitor) disconnect() {
	if m.pendingProbe != nil {
		m.pendingProbe.cancel()
		<-m.pendingProbe.done
	}
	if m.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), connectionCloseTimeout)
		defer cancel()
		_ = m.conn.Close(ctx)
	}
	m.conn, m.pendingProbe = nil, nil
}

// startProbe sends a probe on conn, which must not be used until the probe is done.
func startProbe(ctx context.Context, conn *pgconn.PgConn) *probe {
	ctx, cancel := context.WithCancel(ctx)
	p := &probe{sentAt: time.Now(), done: make(chan struct{}), cancel: cancel}
	go func() {
		defer close(p.done)
		defer cancel()
		results, err := conn.Exec(ctx, `SELECT pg_catalog.pg_postmaster_start_time(), pg_catalog.current_setting('transaction_read_only')`).ReadAll()
		if p.err = err; err == nil {
			row := results[0].Rows[0]
			p.serverStartTime, p.isReadOnly = string(row[0]), string(row[1]) == "on"
		}
	}()
	return p
}

// waitForResult reports whether the probe is done within timeout.
func (p *probe) waitForResult(timeout time.Duration) bool {
	select {
	case <-p.done:
		return true
	case <-time.After(timeout):
	}
	select {
	case <-p.done: // select chooses at random if timeout had already elapsed
		return true
	default:
		return false
	}
}
