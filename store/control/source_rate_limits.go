package control

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

// A SourceUsage is what one node has taken from a source's token bucket.
type SourceUsage struct {
	SourceID model.SourceID
	Usage    time.Duration // the time that refills the tokens
	Age      time.Duration // since the first of them was taken
}

// AddSourceUsage takes usages from the sources' token buckets, and returns how long each bucket needs to be
// full again. It ignores deleted sources.
func AddSourceUsage(ctx context.Context, conn store.Conn, usages []SourceUsage) (map[model.SourceID]time.Duration, error) {
	rows, _ := conn.Query(ctx, `WITH usages AS (SELECT * FROM unnest($1::uuid[], $2::interval[], $3::interval[]) u (source, usage, age))
		INSERT INTO hookline.source_rate_limits AS old (source, full_at)
		SELECT source, now() - age + usage FROM usages
		WHERE source IN (SELECT id FROM hookline.sources WHERE id = ANY($1) FOR KEY SHARE) ORDER BY source
		ON CONFLICT (source) DO UPDATE
		SET full_at = greatest(excluded.full_at, old.full_at + (SELECT usage FROM usages WHERE source = excluded.source))
		RETURNING source, full_at - now()`,
		store.MapColumn(usages, func(u SourceUsage) pgtype.UUID { return store.ToUUID(u.SourceID) }),
		store.MapColumn(usages, func(u SourceUsage) time.Duration { return u.Usage }),
		store.MapColumn(usages, func(u SourceUsage) time.Duration { return u.Age }))
	refillTimes := make(map[model.SourceID]time.Duration, len(usages))
	var sourceID model.SourceID
	var refillTime time.Duration
	_, err := pgx.ForEachRow(rows, []any{store.IDScanner(&sourceID), &refillTime}, func() error {
		refillTimes[sourceID] = refillTime
		return nil
	})
	return refillTimes, err
}
