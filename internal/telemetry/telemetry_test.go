package telemetry_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"log/slog"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"

	"example.com/hookline/internal/telemetry"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/internal/testkit/testsmtp"
)

const (
	traceID     = "0af7651916cd43dd8448eb211c80319c"
	callerSpan  = "b7ad6b7169203331"
	traceparent = "00-" + traceID + "-" + callerSpan + "-01"
)

func getExportEnvironment(c *collector, extraEnv ...string) []string {
	return append(extraEnv, "OTEL_EXPORTER_OTLP_ENDPOINT="+c.url, "OTEL_BSP_SCHEDULE_DELAY=20", "OTEL_METRIC_EXPORT_INTERVAL=500", "HOOKLINE_LOG_LEVEL=debug")
}

var metricsAddressPattern = regexp.MustCompile(`"serving metrics","url":"http://([^/]+)/`)

func getMetricsAddress(p *testkit.Process) string {
	return metricsAddressPattern.FindStringSubmatch(p.Output())[1]
}

func scrapeMetrics(t *testing.T, p *testkit.Process) string {
	return string(testkit.NewClient(t, "http://"+getMetricsAddress(p), "").Do("GET", "/metrics", nil).RequireStatus(http.StatusOK).Body)
}

func findChildSpans(spans []*tracepb.Span, parent []byte, name string) []*tracepb.Span {
	return slices.DeleteFunc(slices.Clone(spans), func(s *tracepb.Span) bool { return s.Name != name || string(s.ParentSpanId) != string(parent) })
}

// sendGitHubWebhook creates a source, and sends it one signed webhook.
func sendGitHubWebhook(c *testkit.Client, secret, body string) {
	source := c.Do("POST", "/v1/sources", testkit.Object{"name": "github", "customer": "acme", "provider": "github", "secret": secret}).
		RequireStatus(http.StatusCreated).Object()
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	provider := c.WithKey("").WithHeader("X-GitHub-Event", "push").WithHeader("X-GitHub-Delivery", "1")
	provider.WithHeader("X-Hub-Signature-256", "sha256=00").Do("POST", "/in/"+source["id"].(string), body).RequireStatus(http.StatusUnauthorized)
	provider.WithHeader("X-Hub-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil))).Do("POST", "/in/"+source["id"].(string), body).RequireStatus(http.StatusAccepted)
}

func TestTraceContextPropagatesToEveryAttempt(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"http/protobuf", "grpc"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			c, database := newCollector(t, protocol), testdb.CreateDatabase(t)
			// One process accepts and another sends, so the trace has to propagate through the database.
			api := testkit.StartServeProcess(t, database, getExportEnvironment(c, "OTEL_EXPORTER_OTLP_PROTOCOL="+protocol, "HOOKLINE_ONLY=api")...)
			sender := testkit.StartServeProcess(t, database, getExportEnvironment(c, "OTEL_EXPORTER_OTLP_PROTOCOL="+protocol, "HOOKLINE_ONLY=dispatcher")...)
			endpoint := testkit.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("X-Webhook-Attempt") == "1" {
					w.WriteHeader(http.StatusInternalServerError)
				}
			})
			api.Subscribe(testkit.Object{"url": endpoint.URL, "retrySchedule": []string{"10ms"}})
			api.WithHeader("Traceparent", "00-"+strings.Repeat("1", 32)+"-"+callerSpan+"-00").Publish("acme", "unsampled", "1")
			api.WithHeader("Traceparent", traceparent).Publish("acme", "pet.adopted", "1")
			testdb.Exec(t, database, `SELECT hookline.publish('acme', 'outbox', '1')`)
			sendGitHubWebhook(api.Client, "a-secret-of-some-length", "{}")
			api.WaitForDeliveries("status=succeeded", 4)
			require.Zero(t, api.Terminate())
			require.Zero(t, sender.Terminate()) // shutdown flushes the buffered spans

			_, spans, metricNames := c.getReceived()
			requireAttempts := func(parents []*tracepb.Span) {
				t.Helper()
				require.Len(t, parents, 1)
				attempts := findChildSpans(spans, parents[0].SpanId, "attempt")
				require.Len(t, attempts, 2)
				require.Equal(t, []tracepb.Status_StatusCode{tracepb.Status_STATUS_CODE_ERROR, tracepb.Status_STATUS_CODE_UNSET},
					[]tracepb.Status_StatusCode{attempts[0].Status.Code, attempts[1].Status.Code})
				require.Equal(t, parents[0].TraceId, attempts[1].TraceId)
			}
			caller, _ := hex.DecodeString(callerSpan)
			requests := findChildSpans(spans, caller, "POST /v1/events")
			require.Len(t, requests, 1)
			require.Equal(t, traceID, hex.EncodeToString(requests[0].TraceId))
			requireAttempts(findChildSpans(spans, requests[0].SpanId, "publish"))
			requireAttempts(findChildSpans(spans, nil, "publish")) // the outbox event's span has no parent
			requireAttempts(findChildSpans(spans, findChildSpans(spans, nil, "POST /in/:id")[1].SpanId, "publish"))

			require.Subset(t, metricNames, []string{"hookline.attempts", "hookline.request.duration", "hookline.backlog"})
			require.Regexp(t, `"an attempt failed".*"trace_id":"`+traceID+`"`, sender.Output())
		})
	}
}

func TestSecretsAndPayloadsDoNotLeak(t *testing.T) {
	t.Parallel()
	const marker = "zq9marker"
	c, database, mails := newCollector(t, "http/protobuf"), testdb.CreateDatabase(t), testsmtp.Start(t, testsmtp.Plain)
	p := testkit.StartServeProcess(t, database, getExportEnvironment(c, "HOOKLINE_NOTICE_AFTER=100ms", "HOOKLINE_MAIL_FROM=hooks@pets.example",
		"HOOKLINE_SMTP_URL=smtp://"+testsmtp.Login+"@"+mails.Address)...)
	echoEndpoint := testkit.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		echoCredentials(w, r)
		_, _ = io.Copy(w, r.Body)
	})
	malformedEndpoint := testkit.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, r.RequestURI+" is not HTTP\r\n\r\n")
			_ = conn.Close()
		}
	})
	p.Do("PUT", "/v1/customers/acme", `{"email":"ops@acme.example"}`).RequireStatus(http.StatusOK)
	p.Do("PUT", "/v1/event-types/strict", `{"schema":{"additionalProperties":false}}`).RequireStatus(http.StatusOK)
	for base, filter := range map[string]string{echoEndpoint.URL: "", malformedEndpoint.URL: "", "http://" + testkit.FindFreeAddress(t): "", echoEndpoint.URL + "/": "int(data.card) > 0"} {
		p.Subscribe(testkit.Object{
			"url":    strings.Replace(base, "//", "//user:"+marker+"password%26%2B@", 1) + "/hooks/" + marker + "path+&=?token=" + marker + "query%26%2B",
			"secret": marker + "secret-0123456789", "headers": testkit.Object{"X-Token": marker + `header&+/<">`},
			"filter": filter, "retrySchedule": []string{},
		})
	}
	data := `{"card":"` + marker + `payload","` + marker + `key":1}`
	p.WithHeader("Traceparent", traceparent).Publish("acme", "a", data, testkit.Object{"idempotencyKey": "k"})
	p.Do("POST", "/v1/events", `{"customer":"acme","event":"strict","data":`+data+`}`).RequireStatus(http.StatusUnprocessableEntity)
	p.Do("POST", "/v1/events", `{"data":`+data+marker).RequireStatus(http.StatusBadRequest)
	p.WithKey(marker+"key").Do("GET", "/v1/events/"+marker+"?event="+marker, nil).RequireStatus(http.StatusUnauthorized)
	p.Do(strings.ToUpper(marker), "/"+marker, nil)
	testdb.Exec(t, database, `SELECT hookline.publish('acme', 'strict', $1::text::json), hookline.publish('acme', 'b', $1::text::json, 'k'),
		hookline.publish('acme', 'b', $1::text::json)`, data)
	sendGitHubWebhook(p.Client, marker+"source-0123456789", data)
	p.WaitForDeliveries("status=failed", 3*4)
	testkit.WaitUntil(t, "the notices", func() bool { return len(mails.Mails()) == 4 })

	responses := readAsSupport(t, p.Client)
	credential := regexp.MustCompile(marker + `(password|path|query|header|secret|source)|` + strings.Join(listDerivedCredentials(echoEndpoint), "|"))
	for path, response := range responses {
		require.Empty(t, credential.FindAllString(response, -1), "support reads credentials in %s", path)
	}

	page := scrapeMetrics(t, p)
	require.Contains(t, page, "hookline_outbox_rejections_total 2")
	require.NotContains(t, page, "acme", "no label grows with the customers")
	require.Zero(t, p.Terminate())
	exported, spans, _ := c.getReceived()
	require.NotEmpty(t, spans)
	outputs := map[string]string{"the log": p.Output(), "/metrics": page, "OTLP": string(exported), "the dump": string(testkit.DumpDatabase(t, database))}
	for _, mail := range mails.Mails() {
		outputs["the mail"] += mail.Subject + mail.Body
	}
	for outputName, text := range outputs {
		for _, form := range []string{marker, hex.EncodeToString([]byte(marker)), testkit.AdminKey, strings.ToLower(testkit.EncryptionKey)} {
			if offset := strings.Index(strings.ToLower(text), form); offset >= 0 {
				t.Errorf("%s contains %q", outputName, text[max(offset-200, 0):offset+len(form)])
			}
		}
	}
}

func startAndClose(t *testing.T, listen string) (log string, err error) {
	var logged strings.Builder
	started, err := telemetry.Start(t.Context(), listen, slog.New(slog.NewTextHandler(&logged, nil)))
	started.Close()
	return logged.String(), err
}

func TestMetricsAddressInUseFailsStartupUnlessDefault(t *testing.T) {
	t.Parallel()
	if first, err := net.Listen("tcp", telemetry.DefaultListen); err == nil { // otherwise it is already in use
		defer first.Close()
		log, err := startAndClose(t, telemetry.DefaultListen)
		require.NoError(t, err)
		require.Contains(t, log, "HOOKLINE_METRICS_LISTEN")
	}
	other, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer other.Close()
	_, err = startAndClose(t, other.Addr().String())
	require.ErrorContains(t, err, "HOOKLINE_METRICS_LISTEN")
}

func TestEnvironmentEnablesOrDisablesMetrics(t *testing.T) {
	for setting, expectedState := range map[string]string{
		"OTEL_METRICS_EXPORTER=none": "off", "OTEL_SDK_DISABLED=TRUE": "off", "OTEL_TRACES_EXPORTER=none": "on",
		"OTEL_TRACES_EXPORTER=zipkin": "on", "OTEL_EXPORTER_OTLP_METRICS_ENDPOINT=127.0.0.1:1": "on",
	} {
		t.Run(setting, func(t *testing.T) {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
			log, err := startAndClose(t, "127.0.0.1:0")
			require.NoError(t, err)
			require.Equal(t, expectedState == "on", strings.Contains(log, "serving metrics"))
		})
	}
}
