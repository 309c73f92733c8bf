package message_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/message"
	"example.com/hookline/internal/model"
)

var signedAt = time.Date(2026, 3, 13, 17, 30, 0, 5e8, time.FixedZone("", 7*3600))

func newTestEvent() *model.Event {
	return &model.Event{
		ExternalID: "a-1", Customer: `a/"b"`, Name: "pet.adopted", APIVersion: `v"1`, OccurredAt: signedAt.Add(-988 * time.Millisecond),
		Data: []byte(`{"b":10.50,"a":"<&>"}`),
	}
}

func computeHMAC(key, text string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func TestEachFormatBuildsItsBody(t *testing.T) {
	t.Parallel()
	const data, occurred = `{"b":10.50,"a":"<&>"}`, `"2026-03-13T10:29:59.512Z"`
	for format, expected := range map[model.Format]string{
		"envelope": `{"id":"a-1","event":"pet.adopted","timestamp":"2026-03-13T10:30:00Z","occurredAt":` + occurred +
			`,"apiVersion":"v\"1","data":` + data + `}`,
		"standard": `{"type":"pet.adopted","timestamp":` + occurred + `,"data":` + data + `}`,
		"cloudevents": `{"specversion":"1.0","id":"a-1","source":"/customers/a%2F%22b%22","type":"pet.adopted","time":` + occurred +
			`,"datacontenttype":"application/json","data":` + data + `}`,
		"raw": data,
	} {
		require.NoError(t, format.Validate())
		require.Equal(t, expected, string(message.BuildCanonicalRequest(&model.Subscription{Format: format}, newTestEvent(), 1, signedAt).Body))
	}
	require.ErrorContains(t, model.Format("xml").Validate(), "format: ")
}

func TestRequestHasStandardAndCustomHeaders(t *testing.T) {
	t.Parallel()
	const traceparent, secret = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01", "whsec_a2V5"
	sub := &model.Subscription{
		IDHeader: "X-Id", Secrets: []model.Secret{{Text: secret}}, Headers: map[string]string{"x-team": "a: b"},
	}
	event := newTestEvent()
	event.Traceparent = traceparent
	request := message.BuildCanonicalRequest(sub, event, 3, signedAt)
	require.Equal(t, http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"Hookline/" + model.Version}, "Traceparent": {traceparent}, "Accept": {"*/*"},
		"Webhook-Id": {"a-1"}, "Webhook-Timestamp": {"1773397800"}, "X-Id": {"a-1"}, "X-Team": {"a: b"},
		"Webhook-Signature":   {"v1," + base64.StdEncoding.EncodeToString(computeHMAC("key", "a-1.1773397800."+string(request.Body)))},
		"X-Webhook-Signature": {"sha256=" + hex.EncodeToString(computeHMAC(secret, string(request.Body)))},
		"X-Webhook-Event":     {"pet.adopted"}, "X-Webhook-Attempt": {"3"},
	}, request.Header)

	sub.Signature.Scheme = model.SignatureSchemeSvix
	request = message.BuildCanonicalRequest(sub, event, 1, signedAt)
	require.NotContains(t, request.Header, "X-Webhook-Signature")
	for _, name := range []string{"Id", "Timestamp", "Signature"} {
		require.Equal(t, request.Header["Webhook-"+name], request.Header["Svix-"+name])
	}
}

func TestEachSecretSignsUntilItsOwnExpiry(t *testing.T) {
	t.Parallel()
	sub := &model.Subscription{Format: model.FormatRaw, Secrets: []model.Secret{
		{Text: "first", ExpiresAt: signedAt.Add(time.Hour)}, {Text: "second!", ExpiresAt: signedAt.Add(2 * time.Hour)}, {Text: "third"},
	}}
	body := string(newTestEvent().Data)
	for hours, activeSecrets := range [][]string{{"first", "second!", "third"}, {"second!", "third"}, {"third"}} {
		now, oldest := signedAt.Add(time.Duration(hours)*time.Hour), computeHMAC(activeSecrets[0], body)
		stripe := fmt.Sprint("t=", now.Unix())
		for _, secret := range activeSecrets {
			stripe += fmt.Sprintf(",v1=%x", computeHMAC(secret, fmt.Sprint(now.Unix(), ".", body)))
		}
		for scheme, expected := range map[string]string{
			"sha256": "sha256=" + hex.EncodeToString(oldest), "hex": hex.EncodeToString(oldest),
			"base64": base64.StdEncoding.EncodeToString(oldest), "stripe": stripe, "none": "",
		} {
			sub.Signature = model.Signature{Scheme: scheme, Header: "X-Mine"}
			require.NoError(t, model.ValidateSignature(sub.Signature))
			header := message.BuildCanonicalRequest(sub, newTestEvent(), 1, now).Header
			require.Equal(t, expected, header.Get("X-Mine"))
			require.Len(t, strings.Fields(header.Get("Webhook-Signature")), len(activeSecrets))
		}
	}
}
