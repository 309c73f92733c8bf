// Package telemetry records and exports Hookline's traces and metrics, configured by the standard OTEL_* variables.
// They contain no payload, secret or URL path, and no label's cardinality grows with the number of customers.
package telemetry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"example.com/hookline/internal/model"
)

const instrumentationScope = "example.com/hookline"

// Telemetry is one node's traces and metrics. A nil *Telemetry records nothing.
type Telemetry struct {
	tracer        trace.Tracer // nil while tracing is off
	metrics       *metrics     // nil while metrics are off
	tasks         taskRegistry
	shutdownFuncs []func(context.Context) error
}

// Start starts the exporters. It serves /metrics on listen, unless that is empty.
func Start(ctx context.Context, listen string, log *slog.Logger) (*Telemetry, error) {
	t, env := &Telemetry{}, environment{log: log}
	if env.readEnum("OTEL_SDK_DISABLED", "true", "false") == "true" {
		return t, nil
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("OpenTelemetry SDK error", "error", err) }))
	env.discardMalformedResourceAttributes(ctx)
	nodeResource, err := resource.New(ctx, resource.WithAttributes(
		attribute.String("service.name", "hookline"),
		attribute.String("service.version", model.Version),
		attribute.String("service.instance.id", uuid.NewString()),
	), resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("create the telemetry resource: %w", err)
	}
	traceSettings, metricSettings := env.readExportSettings("TRACES"), env.readExportSettings("METRICS", "prometheus")
	if err := errors.Join(t.startTraces(ctx, nodeResource, traceSettings), t.startMetrics(ctx, nodeResource, metricSettings, listen, log)); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Telemetry) startTraces(ctx context.Context, nodeResource *resource.Resource, settings exportSettings) error {
	exporters, err := newSpanExporters(ctx, settings)
	if len(exporters) == 0 || err != nil {
		return err
	}
	options := []sdktrace.TracerProviderOption{sdktrace.WithResource(nodeResource)}
	for _, exporter := range exporters {
		options = append(options, sdktrace.WithBatcher(exporter))
	}
	provider := sdktrace.NewTracerProvider(options...)
	t.tracer = provider.Tracer(instrumentationScope)
	t.shutdownFuncs = append(t.shutdownFuncs, provider.Shutdown)
	return nil
}

func (t *Telemetry) startMetrics(ctx context.Context, nodeResource *resource.Resource, settings exportSettings, listen string, log *slog.Logger) error {
	if settings.isDisabled {
		return nil
	}
	var readers []sdkmetric.Option
	exporters, err := newMetricExporters(ctx, settings, log)
	if err != nil {
		return err
	}
	for _, exporter := range exporters {
		readers = append(readers, sdkmetric.WithReader(sdkmetric.NewPeriodicReader(exporter)))
	}
	prometheusReader, err := t.servePrometheus(listen, log)
	if err != nil {
		return err
	}
	if prometheusReader != nil {
		readers = append(readers, sdkmetric.WithReader(prometheusReader))
	}
	if len(readers) == 0 {
		return nil
	}
	provider := sdkmetric.NewMeterProvider(append(readers, sdkmetric.WithResource(nodeResource))...)
	t.shutdownFuncs = append(t.shutdownFuncs, provider.Shutdown)
	meter := provider.Meter(instrumentationScope, metric.WithInstrumentationVersion(model.Version))
	t.metrics, err = newMetrics(meter)
	return errors.Join(err, t.registerTaskGauges(meter))
}

// Close flushes and stops the exporters. It waits at most two seconds for an unavailable collector.
func (t *Telemetry) Close() {
	if t == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	var shutdowns sync.WaitGroup
	for _, stop := range t.shutdownFuncs {
		shutdowns.Go(func() {
			if err := stop(ctx); err != nil {
				otel.Handle(err)
			}
		})
	}
	shutdowns.Wait()
}

func (t *Telemetry) hasTracer() bool  { return t != nil && t.tracer != nil }
func (t *Telemetry) hasMetrics() bool { return t != nil && t.metrics != nil }
