package model_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/internal/model"
)

const (
	noAttempt = model.OutcomeUnknown
	succeeded = model.OutcomeSucceeded
	retryable = model.OutcomeRetryable
	rejected  = model.OutcomeRejected
	gone      = model.OutcomeGone
)

// A simulation evaluates a subscription's health and notices every five seconds of simulated time.
type simulation struct {
	state   model.NotificationState
	health  model.Health
	now     time.Time
	notices []model.NoticeKind
}

func newSimulation() *simulation {
	return &simulation{health: model.Health{Status: model.SubscriptionActive}, now: time.Date(2026, 3, 13, 0, 0, 0, 0, time.UTC)}
}

// runAttempts advances the time by duration, with one attempt that has outcome at each step. With noAttempt,
// it makes none.
func (s *simulation) runAttempts(outcome model.AttemptOutcome, duration time.Duration) *simulation {
	for end := s.now.Add(duration); s.now.Before(end); s.now = s.now.Add(5 * time.Second) {
		if outcome != noAttempt {
			attempt := &model.Attempt{StartedAt: s.now, Result: model.AttemptResult{Outcome: outcome}}
			s.health.ApplyAttempt(model.DeliveryID{}, attempt, 72*time.Hour)
			s.state.HasNewDeadLetters = s.state.HasNewDeadLetters || outcome == rejected || outcome == gone
		}
		if kind := s.state.ConsumeDueNotice(&s.health, s.now, model.DefaultNoticeAfter); kind != "" {
			s.notices = append(s.notices, kind)
		}
	}
	return s
}

func (s *simulation) setStatus(status model.SubscriptionStatus) *simulation {
	s.health = model.Health{Status: status}
	return s
}

func TestIncidentProducesExpectedNotices(t *testing.T) {
	t.Parallel()
	const (
		failing, recovered    = model.NoticeFailing, model.NoticeRecovered
		disabled, deadLetters = model.NoticeDisabled, model.NoticeDeadLetters
		second, hour          = time.Second, time.Hour
	)
	type notices = []model.NoticeKind
	for name, test := range map[string]struct {
		*simulation
		expected notices
	}{
		"a brief outage": {
			simulation: newSimulation().runAttempts(retryable, 50*second).runAttempts(succeeded, hour),
			expected:   nil,
		},
		"one failure, then no traffic": {
			simulation: newSimulation().runAttempts(retryable, second).runAttempts(noAttempt, hour),
			expected:   nil,
		},
		"an outage": {
			simulation: newSimulation().runAttempts(retryable, hour).runAttempts(succeeded, 70*second),
			expected:   notices{failing, recovered},
		},
		"one rejection": {
			simulation: newSimulation().runAttempts(rejected, second).runAttempts(succeeded, 50*hour),
			expected:   notices{deadLetters},
		},
		"rejections for days": {
			simulation: newSimulation().runAttempts(rejected, 80*hour),
			expected:   notices{deadLetters, failing, disabled},
		},
		"gone": {
			simulation: newSimulation().runAttempts(gone, hour),
			expected:   notices{disabled},
		},
		"gone again once resumed": {
			simulation: newSimulation().runAttempts(gone, hour).
				setStatus(model.SubscriptionActive).runAttempts(noAttempt, second).runAttempts(gone, hour),
			expected: notices{disabled, disabled},
		},
		"resumed and healthy": {
			simulation: newSimulation().runAttempts(gone, hour).
				setStatus(model.SubscriptionActive).runAttempts(succeeded, hour),
			expected: notices{disabled, recovered},
		},
		"paused while failing": {
			simulation: newSimulation().runAttempts(retryable, hour).
				setStatus(model.SubscriptionPaused).runAttempts(noAttempt, hour),
			expected: notices{failing},
		},
		"deleted while failing": {
			simulation: newSimulation().runAttempts(retryable, hour).
				setStatus(model.SubscriptionDeleted).runAttempts(noAttempt, hour),
			expected: notices{failing},
		},
		"outages days apart": {
			simulation: newSimulation().runAttempts(retryable, hour).runAttempts(succeeded, 48*hour).runAttempts(retryable,
				hour).runAttempts(succeeded, 70*second),
			expected: notices{failing, recovered, failing, recovered},
		},
	} {
		require.Equal(t, test.expected, test.notices, name)
	}
}

func TestFlappingIsOneIncident(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := newSimulation()
		for range 20 {
			s.runAttempts(retryable, time.Duration(rapid.IntRange(2, 10).Draw(t, "down"))*time.Minute)
			s.runAttempts(succeeded, time.Duration(rapid.IntRange(1, 50).Draw(t, "up"))*time.Minute)
		}
		require.LessOrEqual(t, len(s.notices), 3)
		s.runAttempts(retryable, 2*time.Minute)
		require.Equal(t, model.NoticeFailing, s.notices[len(s.notices)-1], "the last notice must match the current state")
		s.runAttempts(succeeded, 2*time.Hour)
		require.Equal(t, model.NoticeRecovered, s.notices[len(s.notices)-1])
	})
}
