package node

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	busyBytesPerSecond = 32 << 20         // the allocation rate above which the process is busy
	headroomBytes      = 96 << 20         // the garbage that a busy process may accumulate between collections
	idleTimeout        = 10 * time.Second // the time below busyBytesPerSecond after which the default GOGC is restored
)

// TuneHeap raises GOGC while the process is busy, and returns the memory to the OS afterwards. The live
// heap is small, so by default the collector would run many times per second; a constant high GOGC would
// instead multiply the heap that thousands of open requests need. It runs until ctx is cancelled, and
// returns immediately if the GOGC environment variable is set.
func TuneHeap(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	var idleTimer <-chan time.Time // nil unless the process is busy
	var previousAllocatedBytes uint64
	previousCollectionAt := time.Now()
	collected := watchNextCollection()
	for {
		select {
		case <-ctx.Done():
			return
		case <-idleTimer:
			idleTimer = nil
			debug.SetGCPercent(100)
			debug.FreeOSMemory()
		case <-collected:
			metrics.Read(samples)
			allocatedBytes := samples[0].Value.Uint64()
			liveBytes := max(samples[1].Value.Uint64(), 4<<20)
			if float64(allocatedBytes-previousAllocatedBytes) > busyBytesPerSecond*time.Since(previousCollectionAt).Seconds() {
				idleTimer = time.After(idleTimeout)
			}
			// This also runs while the rate is briefly low: a percentage computed for a small heap must not multiply a larger one.
			if idleTimer != nil {
				debug.SetGCPercent(int(max(100*headroomBytes/liveBytes, 75)))
			}
			collected = watchNextCollection()
			previousAllocatedBytes, previousCollectionAt = allocatedBytes, time.Now()
		}
	}
}

// watchNextCollection returns a channel that is closed after the next garbage collection. Unlike a ticker,
// it never wakes an idle process.
func watchNextCollection() <-chan struct{} {
	collected := make(chan struct{})
	runtime.AddCleanup(new(*byte), func(c chan struct{}) { close(c) }, collected)
	return collected
}
