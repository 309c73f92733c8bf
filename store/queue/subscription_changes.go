package queue

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

// A subscriptionChange is an unfinished resume, or an unfinished change of the setting "ordered".
type subscriptionChange struct {
	Subscription model.SubscriptionID
	IsResume     bool
}

// ContinueSubscriptionChanges completes unfinished resumes and ordering changes. It runs their batches
// round-robin, so that a large backlog does not delay another subscription's change.
func ContinueSubscriptionChanges(ctx context.Context, db *store.DB) error {
	for {
		rows, _ := db.Query(ctx, `SELECT subscription, true FROM hookline.resumes
			UNION ALL SELECT subscription, false FROM hookline.ordering_changes`)
		changes, err := pgx.CollectRows(rows, pgx.RowToStructByPos[subscriptionChange])
		if err != nil || len(changes) == 0 {
			return err
		}
		anyHasMore := false
		for _, change := range changes {
			err = errors.Join(err, db.Transact(ctx, func(tx store.Tx) error {
				hasMore, err := change.runBatch(ctx, tx)
				anyHasMore = anyHasMore || hasMore
				return err
			}))
		}
		if err != nil {
			return err
		}
		if !anyHasMore { // an ordering change must be applied again until its orderingChangeGracePeriod has ended
			return ScheduleMaintenanceJob(ctx, db, TaskContinueSubscriptionChanges, 0)
		}
	}
}

func (c subscriptionChange) runBatch(ctx context.Context, tx store.Tx) (hasMore bool, err error) {
	if c.IsResume {
		return StepResume(ctx, tx, c.Subscription)
	}
	_, hasMore, err = stepOrderingChange(ctx, tx, c.Subscription)
	return hasMore, err
}
