package dispatcher

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	minOperationTimeout = 3 * time.Second
	maxOperationTimeout = time.Minute
)

// An adaptiveTimeout is the timeout of one kind of database operation: twice the duration of the previous
// call, within minOperationTimeout and maxOperationTimeout. A call on a connection that silently drops
// packets therefore fails within seconds, while a call that is only slow gets twice as long on each retry.
// The zero value is ready for concurrent use.
type adaptiveTimeout struct {
	previousDuration atomic.Int64 // a time.Duration
}

// start returns the context for one call. The caller must call finish as soon as that call returns.
func (t *adaptiveTimeout) start(ctx context.Context) (callCtx context.Context, finish func()) {
	return t.startExtended(ctx, 0)
}

// startExtended is like start, for a call that is expected to take extension longer than others.
func (t *adaptiveTimeout) startExtended(ctx context.Context, extension time.Duration) (callCtx context.Context, finish func()) {
	startedAt := time.Now()
	timeout := min(max(2*time.Duration(t.previousDuration.Load()), minOperationTimeout), maxOperationTimeout)
	callCtx, cancel := context.WithTimeout(ctx, timeout+extension)
	return callCtx, func() {
		cancel()
		t.previousDuration.Store(int64(time.Since(startedAt) - extension))
	}
}
