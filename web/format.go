package web

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"example.com/hookline/internal/clock"
)

// A severity is the CSS class that selects a status color.
type severity string

const (
	severityNeutral severity = "neutral"
	severityInfo    severity = "info"
	severitySuccess severity = "success"
	severityWarning severity = "warning"
	severityDanger  severity = "danger"
)

// formatNumber formats 12345 as "12,345".
func formatNumber[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func formatInteger(n float64) string { return formatNumber(int64(n)) }

// formatCount returns n with the singular or plural of noun: "1 delivery", "2 deliveries".
func formatCount[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "ry"); ok {
		noun = stem + "rie"
	}
	return formatNumber(n) + " " + noun + "s"
}

// formatPercent rounds down, so that only a ratio of 1 is shown as 100%.
func formatPercent(ratio float64) string {
	return strconv.FormatFloat(math.Floor(ratio*1000+1e-9)/10, 'f', -1, 64) + "%"
}

func toMilliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func formatDuration(d time.Duration) string { return formatMilliseconds(toMilliseconds(d)) }

func formatMilliseconds(ms float64) string {
	if ms >= 999.5 {
		return fmt.Sprintf("%.3g s", ms/1000)
	}
	if ms < 10 {
		return fmt.Sprintf("%g ms", math.Round(ms*10)/10)
	}
	return fmt.Sprintf("%.0f ms", ms)
}

func formatSize(bytes int) string {
	if bytes < 1024 {
		return formatCount(bytes, "byte")
	}
	return formatNumber((bytes+512)/1024) + " KiB"
}

// formatTimestamp formats t in full. All times on the pages are in UTC, as in the API.
func formatTimestamp(t time.Time) string { return t.UTC().Format("Mon 2 Jan 2006, 15:04:05 UTC") }

// formatRelativeTime formats t as "5 minutes ago" or "in 2 days".
func formatRelativeTime(t time.Time) string {
	interval := clock.Now().Sub(t).Abs()
	var text string
	switch {
	case interval < time.Second:
		return "just now"
	case interval < time.Minute:
		text = formatCount(int(interval.Seconds()), "second")
	case interval < time.Hour:
		text = formatCount(int(interval.Round(time.Minute).Minutes()), "minute")
	case interval < 48*time.Hour:
		text = formatCount(int(interval.Round(time.Hour).Hours()), "hour")
	default:
		text = formatCount(int(interval.Round(24*time.Hour).Hours()/24), "day")
	}
	if t.After(clock.Now()) {
		return "in " + text
	}
	return text + " ago"
}

// formatSentence capitalizes an error message and ends it with a period.
func formatSentence(text string) string {
	if text == "" {
		return ""
	}
	return strings.ToUpper(truncateUTF8(text, 1)) + strings.TrimSuffix(text[len(truncateUTF8(text, 1)):], ".") + "."
}

// toValidUTF8 converts a response body, which may contain any bytes, to text.
func toValidUTF8(body []byte) string { return strings.ToValidUTF8(string(body), "\uFFFD") }
