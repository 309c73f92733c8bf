package dispatcher

import (
	"sync/atomic"
	"time"
)

// monotonicEpoch is the origin of every atomicTime. It has a monotonic clock reading, so a step of
// the wall clock does not affect them.
var monotonicEpoch = time.Now()

// An atomicTime is a local time that is loaded and stored without a lock or an allocation. Its zero
// value is the zero time.
type atomicTime struct {
	nanosecondsSinceEpoch atomic.Int64
}

func (a *atomicTime) Load() time.Time {
	offset := time.Duration(a.nanosecondsSinceEpoch.Load())
	if offset == 0 {
		return time.Time{}
	}
	return monotonicEpoch.Add(offset)
}

func (a *atomicTime) Store(t time.Time) { a.nanosecondsSinceEpoch.Store(int64(t.Sub(monotonicEpoch))) }
