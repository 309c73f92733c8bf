package telemetry_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/telemetry"
)

// BenchmarkDelivery measures the telemetry overhead of one event with one attempt.
func BenchmarkDelivery(b *testing.B) {
	sink := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer sink.Close()
	for _, mode := range []struct{ name, env string }{
		{"off", "OTEL_METRICS_EXPORTER=none"},
		{"metrics", ""},
		{"traced", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=" + sink.URL + " OTEL_TRACES_SAMPLER=parentbased_traceidratio OTEL_TRACES_SAMPLER_ARG=0.01"},
	} {
		b.Run(mode.name, func(b *testing.B) {
			for setting := range strings.FieldsSeq(mode.env) {
				name, value, _ := strings.Cut(setting, "=")
				b.Setenv(name, value)
			}
			node, err := telemetry.Start(b.Context(), "127.0.0.1:0", slog.New(slog.DiscardHandler))
			require.NoError(b, err)
			defer node.Close()
			events := []*model.Event{{ID: model.NewID[model.EventID](), Customer: "acme", Name: "a"}}
			attempt := &model.Attempt{Number: 1, StartedAt: time.Now(), StatusCode: http.StatusOK, URL: sink.URL}
			attempt.Result = model.AttemptResult{Outcome: model.OutcomeSucceeded}
			b.ReportAllocs()
			for b.Loop() {
				events[0].SpanTraceparent = ""
				ctx, request := node.StartRequest(b.Context(), "POST /v1/events", "")
				node.StartPublish(ctx, events).End(ctx, nil)
				request.End(ctx, http.StatusAccepted)
				node.RecordAttempt(b.Context(), telemetry.Attempt{Attempt: attempt, Disposition: model.ClassifyAttempt(attempt, nil), Event: events[0], IsDirect: true})
			}
		})
	}
}
