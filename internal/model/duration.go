package model

import (
	"strconv"
	"strings"
	"time"
)

// A Duration is a time.Duration whose text form is a string such as "5s", "1h30m" or "30d".
type Duration time.Duration

// String returns the duration without trailing zero units: "2h" instead of "2h0m0s".
func (d Duration) String() string {
	text := time.Duration(d).String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler. It rejects a negative duration.
func (d *Duration) UnmarshalText(text []byte) error {
	durationText := strings.TrimSpace(string(text))
	if count, ok := strings.CutSuffix(durationText, "d"); ok {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			durationText = strconv.FormatUint(days*24, 10) + "h"
		}
	}
	parsed, err := time.ParseDuration(durationText)
	if err != nil || parsed < 0 {
		return Errorf(CodeInvalid, "", `must be a duration such as "5s", "2h" or "30d"`)
	}
	*d = Duration(parsed)
	return nil
}
