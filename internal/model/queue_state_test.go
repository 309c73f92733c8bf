package model_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
)

func TestWaitReasonIsTheLongestLastingCause(t *testing.T) {
	t.Parallel()
	now := time.Now()
	past, soon, late := now.Add(-time.Minute), now.Add(time.Second), now.Add(time.Hour)
	due, circuit := model.QueueState{DueAt: past}, model.Health{CircuitOpenedAt: past, ProbeAt: soon}
	for _, test := range []struct {
		state         model.QueueState
		health        model.Health
		settings      model.SubscriptionSettings
		expected      model.WaitReason
		nextAttemptAt time.Time
	}{
		{state: model.QueueState{Claimed: true}, health: model.Health{Status: model.SubscriptionPaused}, expected: model.WaitResponse},
		{state: model.QueueState{Blocked: true}, health: model.Health{Status: model.SubscriptionPaused}, expected: model.WaitResume},
		{state: model.QueueState{Blocked: true}, health: circuit, expected: model.WaitOrderingKey},
		{state: model.QueueState{DueAt: late, Attempts: 1}, health: circuit, expected: model.WaitRetry, nextAttemptAt: late},
		{state: model.QueueState{DueAt: late}, expected: model.WaitDeliverAt, nextAttemptAt: late},
		{
			state: model.QueueState{DueAt: soon, Attempts: 1}, health: model.Health{RetryAfter: late},
			expected: model.WaitRetryAfter, nextAttemptAt: late,
		},
		{state: due, health: circuit, settings: model.SubscriptionSettings{RateLimit: 1}, expected: model.WaitCircuit, nextAttemptAt: soon},
		{state: due, settings: model.SubscriptionSettings{RateLimit: 1}, expected: model.WaitRateLimit, nextAttemptAt: past},
		{state: due, settings: model.SubscriptionSettings{MaxInFlight: 1}, expected: model.WaitMaxInFlight, nextAttemptAt: past},
		{state: due, health: model.Health{RetryAfter: past}, expected: model.WaitSlot, nextAttemptAt: past},
	} {
		reason, nextAttemptAt := test.state.GetWaitReason(&test.health, &test.settings, now)
		require.Equal(t, test.expected, reason)
		require.Equal(t, test.nextAttemptAt, nextAttemptAt, test.expected)
	}
}
