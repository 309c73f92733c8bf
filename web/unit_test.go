package web

import (
	"bytes"
	"encoding/json"
	"math"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/internal/model"
)

func FuzzJSONIndentationPreservesContent(f *testing.F) {
	for _, seed := range []string{`{"b":1E+3,"a":[10.50,{},[],null],"s":"\"\\: ,{\u0000é"}`, `"text"`, `[[[]]]`, `]"\`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var expected, actual bytes.Buffer
		if text := formatEditableJSON(data); json.Compact(&expected, data) == nil {
			require.NoError(t, json.Compact(&actual, []byte(text)))
			require.Equal(t, expected.String(), actual.String())
		}
	})
}

func TestSubscriptionFormRoundTripChangesNothing(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		durationGenerator := rapid.Map(rapid.Int64Range(0, 30_000), func(ms int64) model.Duration { return model.Duration(ms * 1e6) })
		actor, sub := model.Actor{Role: model.RoleManager}, model.NewSubscription("acme")
		_, err := sub.ApplyChange(actor, model.SubscriptionChange{
			URL:           new("https://user:pass@client.example/Hooks?a=%2F"),
			Events:        new(rapid.SampledFrom([][]model.Pattern{{"*"}, {"order.paid", "pet.*"}, {"pet.*", "order.paid", "a/b"}}).Draw(t, "events")),
			Description:   new(rapid.SampledFrom([]string{"", "two\nlines"}).Draw(t, "description")),
			Headers:       new(rapid.MapOfN(rapid.StringMatching(`X-[a-z]{3}`), rapid.StringMatching(`[a-z:,]{1,3}( [a-z])?`), 0, 3).Draw(t, "headers")),
			Signature:     &model.Signature{Scheme: rapid.SampledFrom([]string{"", "stripe", "svix", "none"}).Draw(t, "scheme")},
			Ed25519:       new(rapid.Bool().Draw(t, "ed25519")),
			Ordered:       new(rapid.Bool().Draw(t, "ordered")),
			RateLimit:     new(rapid.IntRange(0, 9).Draw(t, "rateLimit")),
			MaxInFlight:   new(rapid.IntRange(0, 9).Draw(t, "maxInFlight")),
			Timeout:       new(durationGenerator.Draw(t, "timeout")),
			RetrySchedule: new(rapid.OneOf(rapid.Just[[]model.Duration](nil), rapid.SliceOfN(durationGenerator, 0, 3)).Draw(t, "retrySchedule")),
		})
		require.NoError(t, err)

		posted, err := url.ParseQuery(encodeSubscriptionForm(sub.RedactFor(actor), []*model.EventType{{Name: "order.paid"}}).Encode())
		require.NoError(t, err)
		change, err := (&form{Values: posted}).parseSubscriptionChange()
		require.NoError(t, err)
		require.ElementsMatch(t, sub.Events, *change.Events)
		change.Events = nil
		changed, err := sub.ApplyChange(actor, change)
		require.NoError(t, err)
		require.Empty(t, changed)
	})
}

func TestParseTimeAcceptsDatesAndTimestamps(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"2026-03-13", "2026-03-13T00:00", "2026-03-13T00:00:00Z", "2026-03-13T07:00:00+07:00", "2026-03-13T07:00:00 07:00"} {
		f := form{Values: url.Values{"since": {text}}}
		require.Equal(t, time.Date(2026, 3, 13, 0, 0, 0, 0, time.UTC), f.parseTime("since").UTC(), text)
		require.Equal(t, "2026-03-13T00:00:00", f.Get("since"))
	}
}

func TestChartLineSkipsBucketsWithoutData(t *testing.T) {
	t.Parallel()
	c := chart{}.plotPoints([]chartPoint{{value: 0}, {value: 7}, {value: math.NaN()}, {value: 4}}, 0, formatInteger)
	require.Equal(t, []string{"8", "4", "0"}, c.YLabels)
	require.Equal(t, "M75.0 100.0L225.0 12.5M525.0 50.0", c.Line)
	require.Equal(t, "M525.0 50.0h0", c.Dots)
	require.Equal(t, 2, strings.Count(c.Area, "Z"))
}

func TestNumberAndTimeFormatting(t *testing.T) {
	t.Parallel()
	require.Equal(t, "99.9%", formatPercent(0.99999))
	require.Equal(t, "1,234,567 deliveries", formatCount(1234567, "delivery"))
	require.Equal(t, "1.25 s", formatMilliseconds(1250))
	require.Equal(t, "3 days ago", formatRelativeTime(time.Now().Add(-71*time.Hour)))
}
