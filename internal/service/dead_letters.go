package service

import (
	"context"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
	"example.com/hookline/store/control"
	"example.com/hookline/store/history"
)

// ListDeadLetters returns a page of dead letters, redacted for the actor.
func (s *HistoryService) ListDeadLetters(
	ctx context.Context, actor model.Actor, filter model.DeliveryFilter, paging model.Paging,
) (model.Page[*model.Delivery], error) {
	return s.listDeliveryPage(ctx, actor, filter, paging, history.ListDeadLetters)
}

// ListDeadLetterGroups groups dead letters by subscription and cause, the largest group first.
func (s *HistoryService) ListDeadLetterGroups(
	ctx context.Context, actor model.Actor, filter model.DeliveryFilter,
) ([]model.DeadLetterGroup, error) {
	scopedFilter, err := resolveDeliveryFilter(ctx, s.db, actor, filter)
	if err != nil {
		return nil, err
	}
	release, err := s.reads.acquireQuerySlot(ctx, actor, scopedFilter.Scope())
	if err != nil {
		return nil, err
	}
	defer release()
	return history.ListDeadLetterGroups(ctx, s.db, scopedFilter)
}

// DiscardDeadLetter removes a delivery from the dead-letter queue. It stays in the history, as failed.
func (s *HistoryService) DiscardDeadLetter(ctx context.Context, actor model.Actor, id model.DeliveryID, reason string) error {
	if err := actor.RequirePermission(model.PermissionEditSubscriptions); err != nil {
		return err
	}
	delivery, err := s.GetDelivery(ctx, actor, id)
	if err != nil {
		return err
	}
	if err := actor.RequireCustomerPermission(model.PermissionEditSubscriptions, delivery.Customer); err != nil {
		return err
	}
	return s.db.Transact(ctx, func(tx store.Tx) error {
		if err := history.DiscardDeadLetter(ctx, tx, delivery); err != nil {
			return err
		}
		return control.InsertAuditEntry(ctx, tx, actor, control.AuditRecord{
			Action: "dead_letter.discarded", Subject: id.String(), Customer: delivery.Customer, Reason: reason,
		})
	})
}
