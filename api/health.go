package api

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/hookline/internal/model"
)

type health struct {
	Status string `json:"status" example:"ok"`
}

func (s *server) registerHealthRoutes() {
	s.registerRoute(operation{
		id: "checkHealth", route: "GET /healthz", isPublic: true, summary: "Check that the process is alive",
	}, func(context.Context, model.Actor, *struct{}) (health, error) {
		return health{Status: "ok"}, nil
	})
	s.registerRoute(operation{
		id: "checkReadiness", route: "GET /readyz", isPublic: true, timeout: 2 * time.Second,
		summary: "Check that the node is ready", description: "Responds with 503 while the database is unavailable or read-only.",
	}, func(ctx context.Context, _ model.Actor, _ *struct{}) (health, error) {
		return health{Status: "ok"}, s.CheckReadiness(ctx)
	})
	for _, path := range []string{"/healthz", "/readyz"} {
		s.echo.HEAD(path, func(c echo.Context) error { // wget --spider and some load balancers send HEAD
			getRequest := c.Request().Clone(c.Request().Context())
			getRequest.Method = http.MethodGet
			s.echo.ServeHTTP(c.Response(), getRequest)
			return nil
		})
	}
}
