package control

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

// A SourceTrafficCount is the number of requests to a source that had the same response.
type SourceTrafficCount struct {
	SourceID      model.SourceID
	Status        int    // the HTTP status code
	Cause         string // why the requests were rejected; empty if they were accepted
	RequestCount  int64
	LastRequestAt time.Time
}

// AddSourceTraffic adds each count to the row for the minute of its LastRequestAt, and deletes the
// rows of the same sources that are older than retention. It ignores the counts of deleted sources.
func AddSourceTraffic(ctx context.Context, conn store.Conn, counts []*SourceTrafficCount, retention time.Duration) error {
	_, err := conn.Exec(ctx, `WITH expired AS (
			DELETE FROM hookline.source_traffic WHERE source = ANY($1) AND minute < now() - $6::interval)
		INSERT INTO hookline.source_traffic AS old (source, minute, status, cause, requests, last_at)
		SELECT source, date_bin('1 minute', last_at, 'epoch'), status, cause, requests, last_at
		FROM unnest($1::uuid[], $2::int[], $3::text[], $4::bigint[], $5::timestamptz[]) t (source, status, cause, requests, last_at)
		WHERE source IN (SELECT id FROM hookline.sources WHERE id = ANY($1) FOR KEY SHARE) ORDER BY 1, 2, 3, 4
		ON CONFLICT (source, minute, status, cause) DO UPDATE
		SET requests = old.requests + excluded.requests, last_at = greatest(old.last_at, excluded.last_at)`,
		store.MapColumn(counts, func(c *SourceTrafficCount) pgtype.UUID { return store.ToUUID(c.SourceID) }),
		store.MapColumn(counts, func(c *SourceTrafficCount) int { return c.Status }),
		store.MapColumn(counts, func(c *SourceTrafficCount) string { return c.Cause }),
		store.MapColumn(counts, func(c *SourceTrafficCount) int64 { return c.RequestCount }),
		store.MapColumn(counts, func(c *SourceTrafficCount) time.Time { return c.LastRequestAt }),
		retention)
	return err
}
