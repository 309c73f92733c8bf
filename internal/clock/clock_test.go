package clock

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestErrorIsBoundedByShortestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawDuration := func(label string, low, high time.Duration) time.Duration {
			return time.Duration(rapid.Int64Range(int64(low), int64(high)).Draw(t, label))
		}
		now, offset := time.Now(), drawDuration("offset", -time.Hour, time.Hour)
		estimate, errorBound := &reference{local: now, database: now.Round(0)}, time.Hour
		for range rapid.IntRange(1, 10).Draw(t, "sampleCount") {
			sentAt := now
			readAt := sentAt.Add(drawDuration("requestLatency", 0, time.Second))
			now = readAt.Add(drawDuration("responseLatency", 0, time.Second))
			estimate, errorBound = estimate.adjust(readAt.Add(offset).Round(0), sentAt, now), min(errorBound, now.Sub(sentAt))
			require.LessOrEqual(t, estimate.convert(now).Sub(now.Add(offset)).Abs(), errorBound)
		}
	})
}
