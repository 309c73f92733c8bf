package api

import (
	"context"
	"net/http"

	"example.com/hookline/internal/model"
)

type listenerRequest struct {
	Customer string          `json:"customer,omitempty" doc:"Optional with a customer's API key." example:"acme"`
	Events   []model.Pattern `json:"events,omitempty" maxItems:"500" doc:"Event name patterns. The default matches every event."`
}

type listener struct {
	ID       model.ListenerID `json:"id"`
	Customer string           `json:"customer"`
	Events   []model.Pattern  `json:"events"`
}

// ListenerPath is the path parameter that identifies one listener.
type ListenerPath struct {
	ID model.ListenerID `path:"id"`
}

type listenerPoll struct {
	Received []model.EventID `json:"received,omitempty" maxItems:"500" doc:"The ids of events to acknowledge, which are not returned again."`
}

func (s *server) registerListenerRoutes() {
	s.registerRoute(operation{
		id: "createListener", route: "POST /v1/listeners", permission: model.PermissionRead, status: http.StatusCreated,
		summary:     "Create a listener for a customer's events",
		description: "`hookline listen` uses this. A listener expires when it has not been polled for ten minutes.",
	}, s.createListener)
	s.registerRoute(operation{
		id: "pollListener", route: "POST /v1/listeners/{id}/poll", permission: model.PermissionRead,
		summary:     "Poll a listener for events",
		description: "Oldest first. Each event is returned again until a poll lists it in received.",
	}, s.pollListener)
	s.registerNoContentRoute(operation{
		id: "deleteListener", route: "DELETE /v1/listeners/{id}", permission: model.PermissionRead,
		summary: "Delete a listener",
	}, func(ctx context.Context, actor model.Actor, in *ListenerPath) error {
		return s.Listeners.DeleteListener(ctx, actor, in.ID)
	})
}

func (s *server) createListener(ctx context.Context, actor model.Actor, in *struct{ Body listenerRequest }) (listener, error) {
	created := model.Listener{Customer: in.Body.Customer, Events: in.Body.Events}
	err := s.Listeners.CreateListener(ctx, actor, &created)
	return listener(created), err
}

type pollListenerInput struct {
	ListenerPath
	Body listenerPoll
}

func (s *server) pollListener(ctx context.Context, actor model.Actor, in *pollListenerInput) (list[storedEvent], error) {
	events, err := s.Listeners.PollListener(ctx, actor, in.ID, in.Body.Received)
	return toListResponse(model.Page[*model.Event]{Items: events}, toEventResponse), err
}
