package service

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
	"example.com/hookline/store/history"
)

// findTokenMismatches returns the ids that a search for url must exclude: those of the subscriptions
// whose redacted URL equals that of url but whose path has different tokens. It compares only the
// tokens that actor may read, so that a search cannot confirm a guessed token. The result is never
// nil, which SQL would read as NULL.
func findTokenMismatches(ctx context.Context, db *store.DB, actor model.Actor, scope model.Scope, url string) ([]uuid.UUID, error) {
	mismatchedIDs := []uuid.UUID{}
	tokens := model.ListPathCredentials(url)
	if !actor.Can(model.PermissionEditSubscriptions) || len(tokens) == 0 || slices.Contains(tokens, model.Redacted) {
		return mismatchedIDs, nil
	}
	subscriptions, err := history.FindSubscriptionsByRedactedURL(ctx, db, scope, model.RedactURL(url))
	if err != nil {
		return nil, err
	}
	for _, subscription := range subscriptions {
		canReadTokens := actor.RestrictForCustomer(subscription.Customer).Can(model.PermissionEditSubscriptions)
		if canReadTokens && !slices.Equal(model.ListPathCredentials(subscription.URL), tokens) {
			mismatchedIDs = append(mismatchedIDs, uuid.UUID(subscription.ID))
		}
	}
	return mismatchedIDs, nil
}
