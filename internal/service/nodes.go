package service

import (
	"context"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
	"example.com/hookline/store/control"
)

// NodeService reads the status of the nodes.
type NodeService struct {
	db *store.DB
}

// ListNodes returns the nodes that have sent a heartbeat within model.NodeRetention.
func (s *NodeService) ListNodes(ctx context.Context, actor model.Actor) ([]model.Node, error) {
	if err := actor.RequirePermission(model.PermissionReadNodes); err != nil {
		return nil, err
	}
	return control.ListNodes(ctx, s.db)
}
