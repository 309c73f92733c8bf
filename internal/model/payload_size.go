package model

import "fmt"

// Limits on the size of an event's data, measured without the white space between tokens.
const (
	// MaxPayloadBytes is the limit for sources, and the maximum of HOOKLINE_MAX_PAYLOAD_BYTES. It
	// covers the 25 MB that GitHub sends at most.
	MaxPayloadBytes = 25 << 20
	// DefaultPublishLimit is the default of HOOKLINE_MAX_PAYLOAD_BYTES.
	DefaultPublishLimit = 1 << 20
	// MinPublishLimit is its minimum. hookline.publish does not read the setting for smaller data.
	MinPublishLimit = 1 << 10
)

// ValidateSize returns a CodeTooLarge error if the normalized event's Data is longer than limitBytes.
func (e *Event) ValidateSize(limitBytes int) error {
	if len(e.Data) > limitBytes {
		return Errorf(CodeTooLarge, "data", "is %d bytes; the limit is %s", len(e.Data), FormatByteLimit(limitBytes))
	}
	return nil
}

// FormatByteLimit formats a limit exactly: in MiB if it is a whole number of them, else in bytes.
func FormatByteLimit(limitBytes int) string {
	if limitBytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", limitBytes>>20)
	}
	return fmt.Sprintf("%d bytes", limitBytes)
}
