package control

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/store"
)

// queryOne scans the first row of query into the fields of a T, by position. If there is no row, it
// returns the NotFound error for noun.
func queryOne[T any](ctx context.Context, conn store.Conn, noun, query string, args ...any) (*T, error) {
	rows, _ := conn.Query(ctx, query, args...)
	value, err := pgx.CollectOneRow(rows, pgx.RowToAddrOfStructByPos[T])
	return value, store.WrapNoRows(err, noun)
}
