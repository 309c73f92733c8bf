package service

import (
	"context"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
	"example.com/hookline/store/control"
)

// AuditService reads the audit log.
type AuditService struct {
	db    *store.DB
	reads *readLimiter
}

// ListAuditEntries returns one page of the entries that match filter, newest first.
func (s *AuditService) ListAuditEntries(
	ctx context.Context, actor model.Actor, filter model.AuditFilter, paging model.Paging,
) (model.Page[model.AuditEntry], error) {
	if err := actor.RequirePermission(model.PermissionReadAuditLog); err != nil {
		return model.Page[model.AuditEntry]{}, err
	}
	release, err := s.reads.acquireQuerySlot(ctx, actor, actor.Scope())
	if err != nil {
		return model.Page[model.AuditEntry]{}, err
	}
	defer release()
	return control.ListAuditEntries(ctx, s.db, actor.Scope(), filter, paging)
}
