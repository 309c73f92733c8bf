package telemetry

import (
	"cmp"
	"context"
	"log/slog"

	"go.opentelemetry.io/otel/trace"

	"example.com/hookline/internal/model"
)

// WithTraceIDs returns a logger that adds trace_id and span_id to records whose context has a span.
func WithTraceIDs(log *slog.Logger) *slog.Logger {
	return slog.New(traceHandler{Handler: log.Handler()})
}

// WithEventTrace returns a context in the event's trace, for logging about it.
func WithEventTrace(ctx context.Context, event *model.Event) context.Context {
	return withTraceparent(ctx, cmp.Or(event.SpanTraceparent, event.Traceparent))
}

type traceHandler struct{ slog.Handler }

func (h traceHandler) Handle(ctx context.Context, record slog.Record) error {
	if span := trace.SpanContextFromContext(ctx); span.IsValid() {
		record = record.Clone()
		record.AddAttrs(slog.String("trace_id", span.TraceID().String()), slog.String("span_id", span.SpanID().String()))
	}
	return h.Handler.Handle(ctx, record)
}

func (h traceHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return traceHandler{Handler: h.Handler.WithAttrs(attrs)}
}

func (h traceHandler) WithGroup(name string) slog.Handler {
	return traceHandler{Handler: h.Handler.WithGroup(name)}
}
