package telemetry_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

// publishAndTerminate returns the output of a node that has published one event and flushed its telemetry.
func publishAndTerminate(t *testing.T, env ...string) string {
	process := testkit.StartServeProcess(t, testdb.CreateDatabase(t), env...)
	process.WithHeader("Traceparent", traceparent).Publish("acme", "pet.adopted", "1")
	require.Zero(t, process.Terminate())
	return process.Output()
}

func TestOTLPSettingVariantsExport(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ protocol, scheme, env string }{
		"gRPC without scheme": {protocol: "grpc", env: "OTEL_EXPORTER_OTLP_PROTOCOL=GRPC OTEL_EXPORTER_OTLP_INSECURE=true"},
		"gRPC resolver":       {protocol: "grpc", scheme: "passthrough:///", env: "OTEL_EXPORTER_OTLP_PROTOCOL=grpc OTEL_EXPORTER_OTLP_INSECURE=true"},
		"unknown signal protocol": {
			protocol: "grpc", scheme: "http://", env: "OTEL_EXPORTER_OTLP_PROTOCOL=grpc OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=thrift",
		},
		"unknown values": {
			protocol: "http/protobuf", scheme: "http://",
			env: "OTEL_EXPORTER_OTLP_PROTOCOL=thrift OTEL_TRACES_EXPORTER=zipkin OTEL_METRICS_EXPORTER=statsd,OTLP OTEL_TRACES_SAMPLER=xray " +
				"OTEL_RESOURCE_ATTRIBUTES=discarded=1,malformed OTEL_BSP_MAX_QUEUE_SIZE=-1 OTEL_METRIC_EXPORT_INTERVAL=1s OTEL_EXPORTER_OTLP_COMPRESSION=lz4",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCollector(t, test.protocol)
			endpoint := test.scheme + strings.TrimPrefix(c.url, "http://")
			output := publishAndTerminate(t, append(strings.Fields(test.env), "OTEL_EXPORTER_OTLP_ENDPOINT="+endpoint, "OTEL_SERVICE_NAME=named-service")...)
			exported, spans, metricNames := c.getReceived()
			require.NotEmpty(t, spans)
			require.Contains(t, metricNames, "hookline.request.duration")
			require.Contains(t, string(exported), "named-service")
			require.NotContains(t, string(exported), "\x09discarded", "a malformed OTEL_RESOURCE_ATTRIBUTES is discarded whole")
			require.NotContains(t, output, "invalid URL")
		})
	}
}

func TestHTTPJSONProtocolExports(t *testing.T) {
	t.Parallel()
	bodies := make(chan string, 100)
	traces := testkit.NewReceiver(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- r.Header.Get("Content-Type") + " " + string(body)
	})
	metrics := newCollector(t, "http/protobuf")
	output := publishAndTerminate(t, "OTEL_EXPORTER_OTLP_PROTOCOL=http/json",
		"OTEL_EXPORTER_OTLP_ENDPOINT="+metrics.url, "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT="+traces.URL)
	require.NotEmpty(t, bodies)
	require.Regexp(t, `(?i)^application/json \{.*"traceId":"`+traceID+`"`, <-bodies)
	_, _, metricNames := metrics.getReceived()
	require.Contains(t, metricNames, "hookline.request.duration")
	require.Contains(t, output, "metrics are exported as http/protobuf")
}

func TestConsoleExporterPrintsSpansAndMetrics(t *testing.T) {
	t.Parallel()
	c := newCollector(t, "http/protobuf")
	output := publishAndTerminate(t, "OTEL_TRACES_EXPORTER=console,otlp", "OTEL_METRICS_EXPORTER=console", "OTEL_EXPORTER_OTLP_ENDPOINT="+c.url)
	require.Contains(t, output, `"TraceID":"`+traceID+`"`)
	require.Contains(t, output, `"Name":"hookline.request.duration"`)
	_, spans, metricNames := c.getReceived()
	require.NotEmpty(t, spans)
	require.Empty(t, metricNames)
}

func TestInvalidSettingLogsWarningWithVariableName(t *testing.T) {
	for _, setting := range []string{
		"OTEL_TRACES_EXPORTER=zipkin", "OTEL_TRACES_EXPORTER=prometheus", "OTEL_METRICS_EXPORTER=logging", "OTEL_SDK_DISABLED=1",
		"OTEL_EXPORTER_OTLP_PROTOCOL=thrift", "OTEL_RESOURCE_ATTRIBUTES=password",
		"OTEL_EXPORTER_OTLP_METRICS_ENDPOINT=127.0.0.1:1", "OTEL_EXPORTER_OTLP_ENDPOINT=http://user:password@127.0.0.1:port",
	} {
		t.Run(setting, func(t *testing.T) {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
			log, err := startAndClose(t, "127.0.0.1:0")
			require.NoError(t, err)
			require.Regexp(t, "level=WARN .*"+name, log)
			require.Contains(t, log, "serving metrics")
			require.NotContains(t, log, "password")
		})
	}
}
