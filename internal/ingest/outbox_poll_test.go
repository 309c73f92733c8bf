package ingest

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestOutboxPollIntervalGrowsWithIdleTime(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		rowInsertedAt := time.Now().Add(time.Minute)
		lastRowAt, lastPollAt := time.Now(), time.Now()
		var intervals []time.Duration
		relayBatch := func(context.Context) (rowCount int, hasMore bool, err error) {
			interval := time.Since(lastPollAt)
			intervals = append(intervals, interval)
			require.LessOrEqual(t, interval, min(max(lastPollAt.Sub(lastRowAt)/20, 10*time.Millisecond), time.Second))
			lastPollAt = time.Now()
			if lastRowAt.Before(rowInsertedAt) && lastPollAt.After(rowInsertedAt) {
				lastRowAt = lastPollAt
				return 1, false, nil
			}
			return 0, false, nil
		}
		newPollingTask("relay", nil, relayBatch).Repeat(ctx, nil, nil)
		require.True(t, lastRowAt.After(rowInsertedAt))
		require.Equal(t, time.Second, intervals[len(intervals)-1])
		require.Less(t, len(intervals), 320)
	})
}
