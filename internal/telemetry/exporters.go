package telemetry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetricgrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	otelprometheus "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/exporters/stdout/stdoutmetric"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

// DefaultListen is the default value of HOOKLINE_METRICS_LISTEN, the address of /metrics.
const DefaultListen = "127.0.0.1:9464"

// newSpanExporters returns the exporters that settings select.
func newSpanExporters(ctx context.Context, settings exportSettings) ([]sdktrace.SpanExporter, error) {
	var otlpExporter sdktrace.SpanExporter
	var err error
	switch settings.otlpProtocol {
	case protocolGRPC:
		otlpExporter, err = otlptracegrpc.New(ctx)
	case protocolHTTPProtobuf:
		otlpExporter, err = otlptracehttp.New(ctx, otlptracehttp.WithEncoding(otlptracehttp.EncodingProtobuf))
	case protocolHTTPJSON:
		otlpExporter, err = otlptracehttp.New(ctx, otlptracehttp.WithEncoding(otlptracehttp.EncodingJSON))
	}
	var exporters []sdktrace.SpanExporter
	if otlpExporter != nil {
		exporters = append(exporters, otlpExporter)
	}
	if err != nil || !settings.hasConsole {
		return exporters, err
	}
	consoleExporter, err := stdouttrace.New()
	return append(exporters, consoleExporter), err
}

// newMetricExporters returns the push exporters that settings select.
func newMetricExporters(ctx context.Context, settings exportSettings, log *slog.Logger) ([]sdkmetric.Exporter, error) {
	var otlpExporter sdkmetric.Exporter
	var err error
	switch settings.otlpProtocol {
	case protocolGRPC:
		otlpExporter, err = otlpmetricgrpc.New(ctx)
	case protocolHTTPJSON: // optional in the specification
		log.Warn("metrics are exported as http/protobuf: the OpenTelemetry SDK supports http/json only for traces")
		fallthrough
	case protocolHTTPProtobuf:
		otlpExporter, err = otlpmetrichttp.New(ctx)
	}
	var exporters []sdkmetric.Exporter
	if otlpExporter != nil {
		exporters = append(exporters, otlpExporter)
	}
	if err != nil || !settings.hasConsole {
		return exporters, err
	}
	consoleExporter, err := stdoutmetric.New()
	return append(exporters, consoleExporter), err
}

// servePrometheus serves /metrics on listen and returns its reader. It returns nil if listen is empty, or
// is DefaultListen and already in use.
func (t *Telemetry) servePrometheus(listen string, log *slog.Logger) (sdkmetric.Reader, error) {
	if listen == "" {
		return nil, nil
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	reader, err := otelprometheus.New(otelprometheus.WithRegisterer(registry), otelprometheus.WithoutScopeInfo())
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", listen)
	if listen == DefaultListen && errors.Is(err, syscall.EADDRINUSE) {
		log.Warn("this node serves no /metrics: the default address is in use; set HOOKLINE_METRICS_LISTEN", "address", listen)
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("HOOKLINE_METRICS_LISTEN: %w", err)
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	server := &http.Server{Handler: routes, ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() { _ = server.Serve(listener) }() // it returns only when closed
	log.Info("serving metrics", "url", "http://"+listener.Addr().String()+"/metrics")
	t.shutdownFuncs = append(t.shutdownFuncs, func(context.Context) error { return server.Close() })
	return reader, nil
}
