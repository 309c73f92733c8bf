package model

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestRepeatedFailuresOfOneDeliveryDoNotOpenTheCircuit(t *testing.T) {
	health, delivery := Health{Status: SubscriptionActive}, NewID[DeliveryID]()
	for range 30 {
		health.ApplyAttempt(delivery, &Attempt{Result: AttemptResult{Outcome: OutcomeRetryable}, StartedAt: time.Now()}, time.Hour)
	}
	require.False(t, health.IsCircuitOpen())
}

func TestHealthMatchesAnySequenceOfAttempts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const disableAfter = 3 * time.Hour
		health, now := Health{Status: SubscriptionActive}, time.Unix(1e9, 0)
		var failureTimes []time.Time
		retryableCount := 0
		for range 100 {
			now = now.Add(time.Duration(rapid.IntRange(1, 3600).Draw(t, "seconds")) * time.Second)
			attempt := &Attempt{StartedAt: now, Result: AttemptResult{Outcome: OutcomeRetryable}}
			if rapid.IntRange(0, 15).Draw(t, "one in 16") == 7 {
				attempt.Result.Outcome = rapid.SampledFrom([]AttemptOutcome{OutcomeSucceeded, OutcomeRejected, OutcomeRetryable}).Draw(t, "outcome")
			}
			health.ApplyAttempt(NewID[DeliveryID](), attempt, disableAfter)
			retryableCount++
			if attempt.Result.Outcome != OutcomeRetryable {
				retryableCount = 0
			}
			require.Equal(t, retryableCount >= 10, health.IsCircuitOpen())
			require.False(t, health.ProbeAt.After(now.Add(time.Minute)))
			failureTimes = append(failureTimes, now)
			if attempt.Succeeded() {
				failureTimes = nil
				require.Zero(t, health.FailingSince)
				continue
			}
			require.Equal(t, failureTimes[0], health.FailingSince)
			require.Equal(t, len(failureTimes) >= 10 && now.Sub(failureTimes[0]) >= disableAfter, health.Status == SubscriptionDisabled)
			if health.Status == SubscriptionDisabled {
				return
			}
		}
	})
}
