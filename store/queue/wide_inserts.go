package queue

import (
	"context"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

// AddSubscriptionsToBacklog adds all waiting deliveries of the subscriptions to their backlogs, with one
// index lookup for each. It follows a commit with NoJobs, and is not part of that transaction because it
// would lock backlogs after ordering keys, and deadlock with RecordOutcomes.
func AddSubscriptionsToBacklog(ctx context.Context, db *store.DB, subscriptions []model.SubscriptionID) error {
	b := store.NewIndexScanBatch()
	b.Queue(`WITH found AS (
			SELECT subscription, oldest FROM unnest($1::uuid[]) s (subscription), LATERAL (
				SELECT due_at AS oldest FROM hookline.pending_deliveries
				WHERE subscription = s.subscription AND held = false AND claimed_by IS NULL ORDER BY due_at LIMIT 1) d
		)`+upsertBacklogs, store.ToUUIDs(subscriptions))
	appendInsertDrainJob(b)
	return db.SendBatch(ctx, b).Close()
}
