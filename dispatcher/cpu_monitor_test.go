package dispatcher

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestCPUMonitorDetectsLongRunQueue(t *testing.T) {
	var monitor cpuMonitor
	var isStopped atomic.Bool
	var spinners sync.WaitGroup
	for range 2 * saturatedRunQueueLength * runtime.GOMAXPROCS(0) {
		spinners.Go(func() {
			for !isStopped.Load() {
				runtime.Gosched()
			}
		})
	}
	stopSpinners := func() {
		isStopped.Store(true)
		spinners.Wait()
	}
	defer stopSpinners()
	require.Eventually(t, monitor.isSaturated, time.Minute, cpuSampleInterval)

	stopSpinners()
	require.Eventually(t, func() bool { return !monitor.isSaturated() }, time.Minute, cpuSampleInterval)
}
