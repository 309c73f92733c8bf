package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// defaultStatementTimeout applies to a statement whose context has no deadline, such as River's fetch of jobs.
const defaultStatementTimeout = 30 * time.Second

// A timeoutTracer adds a timeout to every statement, batch and wait for a connection whose context has no deadline.
// It is a pgx tracer because that is the one hook that also covers transactions and River. Unlike PostgreSQL's
// statement_timeout, it also ends a statement whose connection has stopped responding.
type timeoutTracer struct{ timeout time.Duration }

// A timeoutContext passes its cancel function from a tracer's start hook to its end hook.
type timeoutContext struct {
	context.Context
	cancel context.CancelFunc
}

func (t timeoutTracer) startTimeout(ctx context.Context) context.Context {
	if _, hasDeadline := ctx.Deadline(); hasDeadline {
		return ctx
	}
	ctx, cancel := context.WithTimeout(ctx, t.timeout)
	return &timeoutContext{Context: ctx, cancel: cancel}
}

func stopTimeout(ctx context.Context) {
	if timeoutCtx, ok := ctx.(*timeoutContext); ok {
		timeoutCtx.cancel()
	}
}

func (t timeoutTracer) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return t.startTimeout(ctx)
}

func (timeoutTracer) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryEndData) {
	stopTimeout(ctx)
}

func (t timeoutTracer) TraceBatchStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceBatchStartData) context.Context {
	return t.startTimeout(ctx)
}

func (timeoutTracer) TraceBatchQuery(context.Context, *pgx.Conn, pgx.TraceBatchQueryData) {}

func (timeoutTracer) TraceBatchEnd(ctx context.Context, _ *pgx.Conn, _ pgx.TraceBatchEndData) {
	stopTimeout(ctx)
}

func (t timeoutTracer) TraceAcquireStart(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireStartData) context.Context {
	return t.startTimeout(ctx)
}

func (timeoutTracer) TraceAcquireEnd(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireEndData) {
	stopTimeout(ctx)
}
