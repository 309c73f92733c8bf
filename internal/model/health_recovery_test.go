package model

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// applyAttempts applies attemptCount attempts of distinct deliveries, which all end at now.
func applyAttempts(health *Health, attemptCount int, result AttemptResult, now time.Time) {
	for range attemptCount {
		health.ApplyAttempt(NewID[DeliveryID](), &Attempt{Result: result, StartedAt: now}, time.Hour)
	}
}

func TestCircuitThresholdAfterSuccess(t *testing.T) {
	failure, overload := AttemptResult{Outcome: OutcomeRetryable}, AttemptResult{Outcome: OutcomeRetryable, Overloaded: true}
	for name, test := range map[string]struct {
		failuresBeforeSuccess int
		delay                 time.Duration
		result                AttemptResult
		expectedThreshold     int
	}{
		"no failure streak":       {failuresBeforeSuccess: FailureStreakLength - 1, result: failure, expectedThreshold: 10},
		"within the grace period": {failuresBeforeSuccess: 10, delay: 9 * time.Second, result: failure, expectedThreshold: 1000},
		"after the grace period":  {failuresBeforeSuccess: 10, delay: 10 * time.Second, result: failure, expectedThreshold: 10},
		"overloaded destination":  {failuresBeforeSuccess: 10, result: overload, expectedThreshold: 10},
	} {
		t.Run(name, func(t *testing.T) {
			health, now := Health{Status: SubscriptionActive}, time.Unix(1e9, 0)
			applyAttempts(&health, test.failuresBeforeSuccess, failure, now)
			applyAttempts(&health, 1, AttemptResult{Outcome: OutcomeSucceeded}, now)
			applyAttempts(&health, test.expectedThreshold-1, test.result, now.Add(test.delay))
			require.False(t, health.IsCircuitOpen())
			applyAttempts(&health, 1, test.result, now.Add(test.delay))
			require.True(t, health.IsCircuitOpen())
			require.Len(t, health.FailingDeliveryIDs, FailureStreakLength)
		})
	}
}
