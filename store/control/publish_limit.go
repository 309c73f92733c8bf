package control

import (
	"context"

	"example.com/hookline/store"
)

// SetMaxPublishPayloadBytes sets the limit that the SQL function hookline.publish applies to an event's data. The outbox
// relay does not apply it again, so lowering it rejects no event that is already committed.
func SetMaxPublishPayloadBytes(ctx context.Context, db *store.DB, limitBytes int) error {
	_, err := db.Exec(ctx, `INSERT INTO hookline.publish_limit (max_payload_bytes) VALUES ($1)
		ON CONFLICT (singleton) DO UPDATE SET max_payload_bytes = excluded.max_payload_bytes`, limitBytes)
	return err
}
