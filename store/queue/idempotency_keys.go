package queue

import (
	"github.com/jackc/pgx/v5"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

// An IdempotencyKey identifies at most one stored event. Keys are unique within a customer.
type IdempotencyKey struct {
	CustomerID string
	Key        string
}

// GetIdempotencyKey returns the event's key, whose Key is empty if the event has none.
func GetIdempotencyKey(event *model.Event) IdempotencyKey {
	return IdempotencyKey{CustomerID: event.Customer, Key: event.IdempotencyKey}
}

// AppendFindEventsByIdempotencyKey appends the statements that find the stored events with the keys of
// newEvents, and returns a map that is filled when b is sent. Without newEvents, it appends nothing and returns nil.
//
// A stored event's Data is nil unless it has the size of a new event's, since it cannot be equal
// otherwise. So the loaded payloads are no larger than those of newEvents.
func AppendFindEventsByIdempotencyKey(b *pgx.Batch, conn store.Conn, newEvents []*model.Event) map[IdempotencyKey]*model.Event {
	if len(newEvents) == 0 {
		return nil
	}
	customerColumn := store.MapColumn(newEvents, func(e *model.Event) string { return e.Customer })
	keyColumn := store.MapColumn(newEvents, func(e *model.Event) string { return e.IdempotencyKey })
	sizeColumn := store.MapColumn(newEvents, func(e *model.Event) int { return len(e.Data) })

	// Events that await erasure release their keys first. Otherwise a new event would be treated as a
	// duplicate of such an event, and be lost when that is deleted.
	//
	// In both statements, IS TRUE prevents the planner from choosing the index on customer, as it may
	// when its statistics show an empty table.
	b.Queue(`UPDATE hookline.events SET idempotency_key = NULL WHERE EXISTS (SELECT FROM hookline.erasures) AND id = ANY (ARRAY(
		SELECT e.id FROM unnest($1::text[], $2::text[]) k (customer, key), LATERAL (
			SELECT id FROM hookline.events e WHERE e.idempotency_key = k.key AND (e.customer = k.customer) IS TRUE
				AND NOT `+store.EventIsNotErased+` LIMIT 1) e))`,
		customerColumn, keyColumn)

	// A duplicate from a source is detected by its key alone, so the payload of a source's event is not loaded.
	eventsByKey := make(map[IdempotencyKey]*model.Event, len(newEvents))
	b.Queue(`SELECT `+store.EventColumns+`, CASE WHEN e.source IS NULL AND e.size = k.size THEN e.data END
		FROM unnest($1::text[], $2::text[], $3::int[]) k (customer, key, size), LATERAL (
			SELECT * FROM hookline.events e WHERE e.idempotency_key = k.key AND (e.customer = k.customer) IS TRUE LIMIT 1) e`,
		customerColumn, keyColumn, sizeColumn).Query(func(rows pgx.Rows) error {
		events, err := pgx.CollectRows(rows, store.BindConn(conn, store.ScanEvent))
		for _, event := range events {
			// A key that several of newEvents use has a row for each, and only some may have the payload.
			if key := GetIdempotencyKey(event); eventsByKey[key] == nil || event.Data != nil {
				eventsByKey[key] = event
			}
		}
		return err
	})
	return eventsByKey
}
