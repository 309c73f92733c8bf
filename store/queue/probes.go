package queue

import (
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

const (
	// A new delivery may succeed where the earlier ones failed, so it does not wait for the probes' backoff.
	// While a delivery that became due within newDeliveryAge has had no attempt, the next probe is at most
	// newDeliveryProbeInterval away.
	newDeliveryProbeInterval = 2 * time.Second
	newDeliveryAge           = 30 * time.Second
)

// AppendProbeNow makes the next probe of the subscriptions' open circuit breakers due immediately. A
// redelivery calls it, because the user who requests one expects the endpoint to be fixed.
func AppendProbeNow(b *pgx.Batch, subscriptions []model.SubscriptionID) {
	b.Queue(`UPDATE hookline.subscriptions SET probe_at = now() WHERE id = ANY($1) AND probe_at > now()`, store.ToUUIDs(subscriptions))
}

// appendAdvanceProbes applies newDeliveryProbeInterval to the subscriptions, whose circuit breakers are open.
func appendAdvanceProbes(b *pgx.Batch, subscriptions []model.SubscriptionID) {
	if len(subscriptions) == 0 {
		return
	}
	ids := store.ToUUIDs(subscriptions)
	// Lock in a separate statement, so that the UPDATE reads the probe_at that a concurrent RecordOutcomes commits.
	b.Queue(`SELECT FROM hookline.subscriptions WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE`, ids)
	b.Queue(`UPDATE hookline.subscriptions s SET probe_at = least(s.probe_at, (
			SELECT greatest(due_at, now() + $2::interval) FROM hookline.pending_deliveries
			WHERE subscription = s.id AND held = false AND due_at > now() - $3::interval AND due_at < s.probe_at
				AND retries = 0 AND claimed_by IS NULL
			ORDER BY due_at LIMIT 1))
		WHERE id = ANY($1) AND (probe_at > now() + $2::interval) IS TRUE`, ids, newDeliveryProbeInterval, newDeliveryAge)
}
