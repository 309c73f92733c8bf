package dispatcher

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	saturatedRunQueueLength = 32 // runnable goroutines per CPU
	cpuSampleInterval       = 10 * time.Millisecond
	cpuSaturationTTL        = 200 * time.Millisecond // the run queue empties between network polls, even under overload
)

// A cpuMonitor detects that the process has more runnable goroutines than its CPUs can serve.
type cpuMonitor struct {
	mu                     sync.Mutex
	sampledAt, saturatedAt time.Time
}

// isSaturated reports whether the scheduler's run queue was long within the last cpuSaturationTTL.
func (m *cpuMonitor) isSaturated() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	if now.Sub(m.sampledAt) >= cpuSampleInterval {
		m.sampledAt = now
		samples := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
		metrics.Read(samples)
		if int(samples[0].Value.Uint64()) > saturatedRunQueueLength*runtime.GOMAXPROCS(0) {
			m.saturatedAt = now
		}
	}
	return now.Sub(m.saturatedAt) < cpuSaturationTTL
}
