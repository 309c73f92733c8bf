package telemetry

import (
	"context"
	"log/slog"
	"net/url"
	"os"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/sdk/resource"
)

// The values of OTEL_EXPORTER_OTLP_PROTOCOL.
const (
	protocolGRPC         = "grpc"
	protocolHTTPProtobuf = "http/protobuf"
	protocolHTTPJSON     = "http/json"
)

// An environment reads the OTEL_* variables that the SDK leaves to its caller. As the OpenTelemetry
// specification requires, enum values are case-insensitive, and an unknown one is logged and ignored.
type environment struct{ log *slog.Logger }

// parseEnum returns value in lower case, or "" if it is empty or not allowed.
func (e environment) parseEnum(variable, value string, allowed ...string) string {
	value = strings.ToLower(strings.TrimSpace(value))
	if value != "" && !slices.Contains(allowed, value) {
		e.log.Warn("ignoring an unsupported value", "variable", variable, "value", value, "supported", strings.Join(allowed, ", "))
		return ""
	}
	return value
}

func (e environment) readEnum(variable string, allowed ...string) string {
	return e.parseEnum(variable, os.Getenv(variable), allowed...)
}

// exportSettings determine where one signal is exported. Prometheus is configured by HOOKLINE_METRICS_LISTEN.
type exportSettings struct {
	isDisabled   bool
	hasConsole   bool
	otlpProtocol string // empty if there is no OTLP export
}

// readExportSettings reads the settings for signal, which is "TRACES" or "METRICS".
func (e environment) readExportSettings(signal string, extraExporters ...string) exportSettings {
	variable := "OTEL_" + signal + "_EXPORTER"
	var exporters []string
	for value := range strings.SplitSeq(os.Getenv(variable), ",") {
		if name := e.parseEnum(variable, value, append([]string{"otlp", "console", "none"}, extraExporters...)...); name != "" {
			exporters = append(exporters, name)
		}
	}
	if slices.Contains(exporters, "none") {
		return exportSettings{isDisabled: true}
	}
	settings := exportSettings{hasConsole: slices.Contains(exporters, "console")}
	if len(exporters) == 0 || slices.Contains(exporters, "otlp") {
		if protocol := e.readProtocol(signal); e.prepareEndpoint(signal, protocol) {
			settings.otlpProtocol = protocol
		}
	}
	return settings
}

// listOTLPVariables returns the names of an OTLP setting in order of precedence.
func listOTLPVariables(signal, setting string) []string {
	return []string{"OTEL_EXPORTER_OTLP_" + signal + "_" + setting, "OTEL_EXPORTER_OTLP_" + setting}
}

func (e environment) readProtocol(signal string) string {
	for _, variable := range listOTLPVariables(signal, "PROTOCOL") {
		if protocol := e.readEnum(variable, protocolHTTPProtobuf, protocolHTTPJSON, protocolGRPC); protocol != "" {
			return protocol
		}
	}
	return protocolHTTPProtobuf
}

// prepareEndpoint reports whether signal has an endpoint that the SDK can use. Without one, the SDK would export to localhost.
func (e environment) prepareEndpoint(signal, protocol string) bool {
	for _, variable := range listOTLPVariables(signal, "ENDPOINT") {
		endpoint := strings.TrimSpace(os.Getenv(variable))
		if endpoint == "" {
			continue
		}
		address, err := url.Parse(endpoint)
		if protocol == protocolGRPC {
			if err == nil {
				return true
			}
			// The SDK passes the variable to url.Parse, which accepts a target such as 10.0.0.1:4317 only after "//".
			// An exporter option would not do: the SDK would log an error and take TLS settings from the other variable.
			if _, err := url.Parse("//" + endpoint); err == nil && !strings.Contains(endpoint, "/") {
				return os.Setenv(variable, "//"+endpoint) == nil
			}
		} else if err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https") {
			return true
		}
		// The value is not logged, as it may contain a password.
		e.log.Warn("OTLP export is off: the endpoint must be a URL such as http://collector:4318, or host:port with OTEL_EXPORTER_OTLP_PROTOCOL=grpc",
			"variable", variable, "signal", strings.ToLower(signal))
		break
	}
	return false
}

// discardMalformedResourceAttributes unsets OTEL_RESOURCE_ATTRIBUTES if it does not parse, as the specification
// discards such a list whole. Each provider of the SDK reads the variable itself.
func (e environment) discardMalformedResourceAttributes(ctx context.Context) {
	const variable = "OTEL_RESOURCE_ATTRIBUTES"
	if _, err := resource.New(ctx, resource.WithFromEnv()); err != nil {
		e.log.Warn("ignoring a malformed list; the format is key=value,key=value", "variable", variable)
		_ = os.Unsetenv(variable) // it fails only for an invalid name
	}
}
