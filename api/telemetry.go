package api

import "github.com/labstack/echo/v4"

// instrumentRoutes records a span and metrics for each request, labelled with its route pattern. It excludes the health
// probes, and unregistered methods and paths, which would give the label unbounded cardinality.
func (s *server) instrumentRoutes() {
	type route struct{ method, path string }
	routeNames := map[route]string{}
	for _, r := range s.echo.Routes() {
		if r.Path != "/healthz" && r.Path != "/readyz" {
			routeNames[route{method: r.Method, path: r.Path}] = r.Method + " " + r.Path
		}
	}
	s.echo.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			r := c.Request()
			name := routeNames[route{method: r.Method, path: c.Path()}]
			if name == "" {
				return next(c)
			}
			ctx, request := s.Telemetry.StartRequest(r.Context(), name, r.Header.Get("Traceparent"))
			if ctx != r.Context() {
				c.SetRequest(r.WithContext(ctx))
			}
			if err := next(c); err != nil {
				c.Error(err)
			}
			request.End(ctx, c.Response().Status)
			return nil
		}
	})
}
