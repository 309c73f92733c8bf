package api

import (
	"cmp"
	"context"
	"net/http"

	"example.com/hookline/internal/model"
)

type deliveryRedelivery struct {
	Reason string `json:"reason,omitempty" doc:"Recorded in the audit log."`
}

type eventRedelivery struct {
	Subscription model.SubscriptionID `json:"subscription,omitempty" doc:"The default is every subscription that has a delivery of the event."`
	Customer     string               `json:"customer,omitempty" doc:"Required only if several customers have used this external id."`
	Reason       string               `json:"reason,omitempty" doc:"Recorded in the audit log."`
}

type singleRedeliveryResponse struct {
	Deliveries int `json:"deliveries" doc:"The number of deliveries that are pending again."`
}

func (s *server) registerSingleRedeliveryRoutes() {
	s.registerRoute(operation{
		id: "redeliverDelivery", route: "POST /v1/deliveries/{id}/redeliver", permission: model.PermissionOperate, status: http.StatusAccepted,
		summary: "Redeliver a delivery",
		description: "A finished delivery restarts its retry schedule and is queued last for its ordering key. " +
			"A pending delivery is sent immediately.",
	}, s.redeliverDelivery)
	s.registerRoute(operation{
		id: "redeliverEvent", route: "POST /v1/events/{id}/redeliver", permission: model.PermissionOperate, status: http.StatusAccepted,
		summary: "Redeliver an event",
	}, s.redeliverEvent)
}

type redeliverDeliveryInput struct {
	DeliveryPath
	Body *deliveryRedelivery
}

func (s *server) redeliverDelivery(ctx context.Context, actor model.Actor, in *redeliverDeliveryInput) (singleRedeliveryResponse, error) {
	body := cmp.Or(in.Body, &deliveryRedelivery{})
	err := s.Redeliveries.RedeliverDelivery(ctx, actor, in.ID, body.Reason)
	return singleRedeliveryResponse{Deliveries: 1}, err
}

type redeliverEventInput struct {
	ID   string `path:"id" doc:"Hookline's event id, or the external id that was sent to receivers."`
	Body *eventRedelivery
}

func (s *server) redeliverEvent(ctx context.Context, actor model.Actor, in *redeliverEventInput) (singleRedeliveryResponse, error) {
	body := cmp.Or(in.Body, &eventRedelivery{})
	deliveryCount, err := s.Redeliveries.RedeliverEvent(ctx, actor, in.ID, body.Customer, body.Subscription, body.Reason)
	return singleRedeliveryResponse{Deliveries: deliveryCount}, err
}
