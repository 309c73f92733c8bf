package model

import (
	"strings"
	"time"
)

// Layouts after normalization. time.Parse also accepts fractional seconds in each.
var (
	zonedTimeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07"}
	localTimeLayouts = []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}
)

// ParseTime parses an RFC 3339 time and returns it in UTC, or a CodeInvalid error for field. It also
// accepts what databases and strftime write: a space in place of the T, and an offset such as +0000
// or +00.
func ParseTime(field, text string) (time.Time, error) {
	text = strings.ToUpper(text)
	if index := len(time.DateOnly); len(text) > index && text[index] == ' ' {
		text = text[:index] + "T" + text[index+1:]
	}
	for _, layout := range zonedTimeLayouts {
		parsed, err := time.Parse(layout, text)
		parsed = parsed.UTC()
		if err == nil && parsed.Year() >= 1 && parsed.Year() <= 9999 {
			return parsed, nil
		}
	}
	const requirement = "must be an RFC 3339 time, such as 2026-03-13T10:30:00Z"
	for _, layout := range localTimeLayouts {
		if _, err := time.Parse(layout, text); err == nil {
			return time.Time{}, Errorf(CodeInvalid, field, "has no time zone, so it is ambiguous; it %s", requirement)
		}
	}
	return time.Time{}, Errorf(CodeInvalid, field, requirement)
}
