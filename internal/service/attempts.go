package service

import (
	"context"
	"slices"
	"sync"

	"example.com/hookline/internal/message"
	"example.com/hookline/internal/model"
	"example.com/hookline/store/control"
	"example.com/hookline/store/history"
)

// ListAttempts returns a page of a delivery's attempts, redacted for the actor.
func (s *HistoryService) ListAttempts(
	ctx context.Context, actor model.Actor, id model.DeliveryID, paging model.Paging,
) (model.Page[*model.Attempt], error) {
	delivery, err := s.GetDelivery(ctx, actor, id)
	if err != nil {
		return model.Page[*model.Attempt]{}, err
	}
	page, err := history.ListAttempts(ctx, s.db, delivery, paging)
	if err != nil {
		return model.Page[*model.Attempt]{}, err
	}
	if err := s.redactStoredAttempts(ctx, actor, delivery, page.Items); err != nil {
		return model.Page[*model.Attempt]{}, err
	}
	return page, nil
}

// redactStoredAttempts applies redactAttempt to delivery's attempts, and masks the subscription's credentials
// in the response bodies of those that an older release stored.
func (s *HistoryService) redactStoredAttempts(
	ctx context.Context, actor model.Actor, delivery *model.Delivery, attempts []*model.Attempt,
) error {
	loadCredentials := sync.OnceValues(func() (model.Credentials, error) {
		subscription, err := control.GetSubscription(ctx, s.db, actor.Scope(), delivery.Subscription)
		if err != nil {
			return model.Credentials{}, err
		}
		return subscription.Credentials, nil
	})
	for _, attempt := range attempts {
		unredactedURL := attempt.URL
		redactAttempt(actor.RestrictForCustomer(delivery.Customer), attempt)
		// An attempt without a request record was stored with a mask that missed path credentials and most encodings.
		if attempt.RequestRecord == "" && len(attempt.ResponseBody) > 0 {
			credentials, err := loadCredentials()
			if err != nil && model.GetErrorCode(err) != model.CodeNotFound { // a deleted subscription has no credentials
				return err
			}
			mask := slices.Concat(message.NewCredentialMask(credentials), message.NewCredentialMask(model.Credentials{URL: unredactedURL}))
			attempt.ResponseBody = mask.Apply(attempt.ResponseBody, "")
		}
	}
	return nil
}

// redactAttempt restricts the attempt's URL and response body to what the actor may read.
func redactAttempt(actor model.Actor, attempt *model.Attempt) {
	attempt.URL = actor.RedactURL(attempt.URL)
	if !actor.Can(model.PermissionEditSubscriptions) {
		message.RedactResponse(attempt)
	}
}
