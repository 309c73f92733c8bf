package model

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestDefaultScheduleMakesTenAttemptsInADay(t *testing.T) {
	var total time.Duration
	for _, delay := range DefaultRetrySchedule() {
		total += time.Duration(delay)
	}
	require.Len(t, DefaultRetrySchedule(), 9)
	require.InDelta(t, 24, total.Hours(), 0.5)
}

func TestRetryDelayHasTwentyPercentJitter(t *testing.T) {
	minDelay, maxDelay := time.Hour, time.Duration(0)
	for range 2000 {
		delay := ClassifyAttempt(&Attempt{Result: AttemptResult{Outcome: OutcomeRetryable}}, []Duration{Duration(time.Second)}).RetryDelay
		minDelay, maxDelay = min(minDelay, delay), max(maxDelay, delay)
	}
	require.InDelta(t, 0.81, minDelay.Seconds(), 0.01)
	require.InDelta(t, 1.19, maxDelay.Seconds(), 0.01)
}
