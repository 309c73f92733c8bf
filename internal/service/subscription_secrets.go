package service

import (
	"context"

	"example.com/hookline/internal/clock"
	"example.com/hookline/internal/model"
	"example.com/hookline/store"
	"example.com/hookline/store/control"
)

// RevealSecret returns the subscription's secret, after recording the access in the audit log.
func (s *SubscriptionService) RevealSecret(ctx context.Context, actor model.Actor, id model.SubscriptionID) (model.RotationState, error) {
	subscription, err := getAuthorizedSubscription(ctx, s.db, actor, model.PermissionEditSubscriptions, id)
	if err != nil {
		return model.RotationState{}, err
	}
	if err := auditSubscription(ctx, s.db, actor, "subscription.secret_revealed", subscription, ""); err != nil {
		return model.RotationState{}, err
	}
	return subscription.GetRotationState(clock.Now()), nil
}

// RotateSecret makes secret the subscription's current secret, or generates one if secret is empty.
// The previous secret stays valid for overlap; see model.RotateSecrets.
func (s *SubscriptionService) RotateSecret(
	ctx context.Context, actor model.Actor, id model.SubscriptionID, secret string, overlap model.Duration, reason string,
) (model.RotationState, error) {
	var rotation model.RotationState
	err := s.editSubscription(ctx, actor, id, func(tx store.Tx, subscription *model.Subscription) error {
		now := clock.Now()
		newSecret, err := model.ValidateOrGenerateSecret(actor, secret)
		if err != nil {
			return err
		}
		subscription.Secrets, err = model.RotateSecrets(subscription.Secrets, newSecret, overlap, now)
		if err != nil {
			return err
		}
		if err := control.UpdateSubscription(ctx, tx, actor.Scope(), subscription); err != nil {
			return err
		}
		rotation = subscription.GetRotationState(now)
		return auditSubscription(ctx, tx, actor, "subscription.secret_rotated", subscription, reason)
	})
	return rotation, err
}
