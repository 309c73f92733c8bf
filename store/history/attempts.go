package history

import (
	"context"
	"math"
	"strconv"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

// ListAttempts returns a page of the attempts of a delivery that a scoped query has returned. Their
// URLs and response bodies are decrypted and not redacted. The page cursor is an attempt number.
func ListAttempts(ctx context.Context, conn store.Conn, delivery *model.Delivery, paging model.Paging) (model.Page[*model.Attempt], error) {
	beforeNumber := int64(math.MaxInt32)
	if paging.Cursor != "" {
		var err error
		if beforeNumber, err = strconv.ParseInt(paging.Cursor, 10, 32); err != nil {
			return model.Page[*model.Attempt]{}, model.ErrInvalidCursor
		}
	}
	rows, _ := conn.Query(ctx, `SELECT number, started_at, duration_us * 1000::bigint, status_code, error, exchange
		FROM hookline.attempts WHERE delivery = $1 AND number < $2 ORDER BY number DESC LIMIT $3`,
		delivery.ID, beforeNumber, paging.FetchLimit())
	attempts, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (*model.Attempt, error) {
		var attempt model.Attempt
		var encryptedDetails []byte
		err := row.Scan(&attempt.Number, &attempt.StartedAt, (*int64)(&attempt.Duration), &attempt.StatusCode, &attempt.Error, &encryptedDetails)
		if err != nil {
			return nil, err
		}
		return &attempt, store.DecryptAttemptDetails(conn, delivery.ID, encryptedDetails, &attempt)
	})
	return model.NewPage(attempts, paging, func(attempt *model.Attempt) string { return strconv.Itoa(attempt.Number) }), err
}
