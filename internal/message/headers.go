package message

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"example.com/hookline/internal/model"
)

// A requestLayout is the non-secret settings that determine a subscription's requests.
type requestLayout struct {
	version           string // of Hookline, for User-Agent
	format            model.Format
	signature         model.Signature // with defaults applied
	idHeader          string
	secretHeaderNames []string // the custom headers, and Authorization if it comes from the URL
}

// hasConfiguredHeader reports whether the subscription sets the header name, in any case.
func (l *requestLayout) hasConfiguredHeader(name string) bool {
	matches := func(other string) bool { return strings.EqualFold(name, other) }
	return matches(l.idHeader) || matches(l.signature.Header) || slices.ContainsFunc(l.secretHeaderNames, matches)
}

// buildStaticHeaders returns the headers that are the same in every request.
func (l *requestLayout) buildStaticHeaders(getSecretValue func(name string) string) []headerField {
	fields := []headerField{
		{name: "Content-Type", values: []string{getContentType(l.format)}},
		{name: "User-Agent", values: []string{"Hookline/" + l.version}},
	}
	if !l.hasConfiguredHeader("Accept") {
		fields = append(fields, headerField{name: "Accept", values: []string{"*/*"}})
	}
	for _, name := range l.secretHeaderNames {
		fields = append(fields, headerField{name: name, values: []string{getSecretValue(name)}})
	}
	return fields
}

// attemptHeaderValues are the inputs of buildHeader that differ between attempts.
type attemptHeaderValues struct {
	eventID                            string
	number                             int
	time                               time.Time
	standardSignature, secondSignature string
}

const typicalAttemptHeaderCount = 6

// buildHeader returns all headers of an attempt except Host and Content-Length.
func (l *requestLayout) buildHeader(staticHeaders []headerField, event *model.Event, attempt attemptHeaderValues) http.Header {
	header := make(http.Header, len(staticHeaders)+typicalAttemptHeaderCount+len(event.ProviderHeaders))
	for _, field := range staticHeaders {
		header[field.name] = field.values
	}
	values := make([]string, 0, typicalAttemptHeaderCount) // one allocation for all value slices
	setHeader := func(name, value string) {
		values = append(values, value)
		header[name] = slices.Clip(values[len(values)-1:])
	}
	timestamp := strconv.FormatInt(attempt.time.Unix(), 10)
	setHeader("webhook-id", attempt.eventID)
	setHeader("webhook-timestamp", timestamp)
	setHeader("webhook-signature", attempt.standardSignature)
	setHeader("X-Webhook-Event", event.Name)
	setHeader("X-Webhook-Attempt", strconv.Itoa(attempt.number))
	if l.signature.Header != "" {
		setHeader(l.signature.Header, attempt.secondSignature)
	}
	if l.idHeader != "" {
		setHeader(l.idHeader, attempt.eventID)
	}
	if l.signature.Scheme == model.SignatureSchemeSvix {
		setHeader("svix-id", attempt.eventID)
		setHeader("svix-timestamp", timestamp)
		setHeader("svix-signature", attempt.standardSignature)
	}
	if parent := event.OutboundTraceparent(); model.IsValidName(parent, "-") {
		setHeader("traceparent", parent)
	}
	for name, value := range event.ProviderHeaders {
		if isForwardable(header, name, value) {
			setHeader(name, value)
		}
	}
	return header
}

// isForwardable reports whether a provider's header is valid, is not reserved and is not in header yet.
func isForwardable(header http.Header, name, value string) bool {
	for existingName := range header {
		if strings.EqualFold(existingName, name) {
			return false
		}
	}
	return model.ValidateHeaderName("", name) == nil && httpguts.ValidHeaderFieldValue(value)
}
