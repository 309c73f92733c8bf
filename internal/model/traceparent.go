package model

import (
	"cmp"
	"encoding/hex"
	"regexp"
	"strings"
)

var traceparentPattern = regexp.MustCompile(`^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$`)

// ParseTraceparent returns text if it is a well-formed traceparent, and otherwise "": W3C Trace Context
// requires a malformed one to be ignored.
func ParseTraceparent(text string) string {
	if !traceparentPattern.MatchString(text) {
		return ""
	}
	return text
}

// TraceID returns the id of the event's trace, or "".
func (e *Event) TraceID() string {
	_, rest, _ := strings.Cut(cmp.Or(e.SpanTraceparent, e.OutboundTraceparent()), "-")
	id, _, _ := strings.Cut(rest, "-")
	return id
}

// OutboundTraceparent returns the traceparent header for receivers, or "". An event from a source has one even
// if its provider sent none: that of Hookline's span if it was sampled, and otherwise one derived from the
// event's id.
func (e *Event) OutboundTraceparent() string {
	if e.Traceparent != "" || e.Source.IsZero() {
		return e.Traceparent
	}
	id := hex.EncodeToString(e.ID[:])
	return cmp.Or(e.SpanTraceparent, "00-"+id+"-"+id[16:]+"-00")
}
