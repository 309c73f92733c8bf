package webhook

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
)

func TestStatusCodeDeterminesResult(t *testing.T) {
	t.Parallel()
	for outcome, codes := range map[model.AttemptOutcome][]int{
		model.OutcomeSucceeded: {200, 204, 299},
		model.OutcomeRetryable: {408, 429, 500, 502, 503, 999},
		model.OutcomeRejected:  {301, 400, 401, 404, 422},
		model.OutcomeGone:      {410},
	} {
		for _, code := range codes {
			expected := model.AttemptResult{Outcome: outcome, Responded: true, Overloaded: code == 429 || code == 503}
			require.Equal(t, expected, classifyResponse(response{statusCode: code}, time.Now()), code)
		}
	}
}

func TestRetryAfterIsParsedAndLimitedToAnHour(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 3, 13, 10, 30, 0, 0, time.UTC)
	getRetryAfterTime := func(statusCode int, header string) time.Time {
		attempt := model.Attempt{StartedAt: now, Result: classifyResponse(response{statusCode: statusCode, retryAfter: header}, now)}
		return attempt.RetryAfterTime()
	}
	for header, expected := range map[string]time.Time{
		"120": now.Add(2 * time.Minute), now.Add(time.Minute).Format(http.TimeFormat): now.Add(time.Minute),
		"9999999999": now.Add(time.Hour), "99999999999999999999999": now.Add(time.Hour),
		"-1": {}, "soon": {}, "": {}, "0": {}, now.Add(-time.Minute).Format(http.TimeFormat): {},
	} {
		require.Equal(t, expected, getRetryAfterTime(http.StatusServiceUnavailable, header), header)
	}
	require.Zero(t, getRetryAfterTime(http.StatusInternalServerError, "120"))
}
