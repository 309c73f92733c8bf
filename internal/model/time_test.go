package model_test

import (
	"strings"
	"testing"
	"time"

	"example.com/hookline/internal/model"
)

func TestDecodeEventAcceptsCommonTimeFormats(t *testing.T) {
	expected := time.Date(2026, 3, 13, 10, 30, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-03-13T10:30:00Z", "2026-03-13t10:30:00z", "2026-03-13 10:30:00Z", "2026-03-13T10:30:00+0000",
		"2026-03-13 10:30:00+00", "2026-03-13 12:30:00.000+02", "2026-03-13 05:00:00-0530", "2026-03-13 11:30:00+01:00",
	} {
		event, err := model.DecodeEvent([]byte(`{"occurredAt":"` + text + `","deliverAt":"` + text + `"}`))
		if err != nil || !event.OccurredAt.Equal(expected) || !event.DeliverAt.Equal(expected) {
			t.Errorf("%s: actual %+v, %v; expected %s", text, event, err, expected)
		}
	}
}

func TestParseTimeReportsMissingTimeZone(t *testing.T) {
	for text, ambiguous := range map[string]bool{
		"2026-03-13 10:30:00": true, "2026-03-13T10:30:00.5": true, "2026-03-13": true,
		"": false, "tomorrow": false, "2026-02-30 10:30:00Z": false, "0001-01-01T00:00:00+01": false,
	} {
		_, err := model.ParseTime("deliverAt", text)
		if model.GetErrorCode(err) != model.CodeInvalid || strings.Contains(err.Error(), "no time zone") != ambiguous {
			t.Errorf("%q: actual %v; expected CodeInvalid with ambiguous=%t", text, err, ambiguous)
		}
	}
}

func FuzzParseTime(f *testing.F) {
	f.Add("2026-03-13 10:30:00.25+02")
	f.Add("9999-12-31T23:59:59-0100")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := model.ParseTime("occurredAt", text)
		if err != nil {
			return
		}
		if reparsed, err := time.Parse(time.RFC3339, parsed.Format(time.RFC3339Nano)); err != nil || !reparsed.Equal(parsed) {
			t.Errorf("%q parsed as %s, which does not round-trip: %v", text, parsed, err)
		}
	})
}
