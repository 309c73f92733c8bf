package periodic

import (
	"context"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestBlockedRunTimesOutAndRepeats(t *testing.T) {
	for timeout, expectedRunCount := range map[time.Duration]int{0: 3, 100 * time.Second: 2, NoTimeout: 1} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 150*time.Second)
			defer cancel()
			runCount := 0
			task := Task{Name: "blocked", Interval: time.Second, Timeout: timeout, Run: func(ctx context.Context) error {
				runCount++
				<-ctx.Done()
				return ctx.Err()
			}}
			task.Repeat(ctx, slog.New(slog.DiscardHandler), nil)
			require.Equal(t, expectedRunCount, runCount, "Timeout %v", timeout)
		})
	}
}
