package telemetry_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	metrics "go.opentelemetry.io/proto/otlp/collector/metrics/v1"
	traces "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
)

// A collector is an OTLP server that records what it receives. It uses the protocol's generated types.
type collector struct {
	url string

	mu      sync.Mutex
	raw     []byte
	spans   []*tracepb.Span
	metrics []string
}

type traceService struct {
	traces.UnimplementedTraceServiceServer
	*collector
}

func (s traceService) Export(_ context.Context, r *traces.ExportTraceServiceRequest) (*traces.ExportTraceServiceResponse, error) {
	return &traces.ExportTraceServiceResponse{}, s.recordRequest(r, func() {
		for _, resource := range r.ResourceSpans {
			for _, scope := range resource.ScopeSpans {
				s.spans = append(s.spans, scope.Spans...)
			}
		}
	})
}

type metricService struct {
	metrics.UnimplementedMetricsServiceServer
	*collector
}

func (s metricService) Export(_ context.Context, r *metrics.ExportMetricsServiceRequest) (*metrics.ExportMetricsServiceResponse, error) {
	return &metrics.ExportMetricsServiceResponse{}, s.recordRequest(r, func() {
		for _, resource := range r.ResourceMetrics {
			for _, scope := range resource.ScopeMetrics {
				for _, metric := range scope.Metrics {
					s.metrics = append(s.metrics, metric.Name)
				}
			}
		}
	})
}

// recordRequest appends message to c.raw, and calls extract under the same lock.
func (c *collector) recordRequest(message proto.Message, extract func()) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	extract()
	c.raw, err = proto.MarshalOptions{}.MarshalAppend(c.raw, message)
	return err
}

func (c *collector) getReceived() (raw []byte, spans []*tracepb.Span, metricNames []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.raw), slices.Clip(c.spans), slices.Clip(c.metrics)
}

func newCollector(t *testing.T, protocol string) *collector {
	c := &collector{}
	if protocol == "grpc" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		server := grpc.NewServer()
		traces.RegisterTraceServiceServer(server, traceService{collector: c})
		metrics.RegisterMetricsServiceServer(server, metricService{collector: c})
		go func() { _ = server.Serve(listener) }()
		t.Cleanup(server.Stop)
		c.url = "http://" + listener.Addr().String()
		return c
	}
	routes := http.NewServeMux()
	routes.Handle("POST /v1/traces", newHTTPHandler(t, traceService{collector: c}.Export))
	routes.Handle("POST /v1/metrics", newHTTPHandler(t, metricService{collector: c}.Export))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	c.url = server.URL
	return c
}

func newHTTPHandler[In, Out any](t *testing.T, export func(context.Context, *In) (Out, error)) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil { // the node was killed
			return
		}
		request := new(In)
		if err = proto.Unmarshal(body, any(request).(proto.Message)); err == nil {
			_, err = export(r.Context(), request)
		}
		if err != nil {
			t.Error(err)
		}
	}
}
