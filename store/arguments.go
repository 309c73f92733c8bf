package store

import (
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
)

// MapColumn returns one field of each row, for a statement that takes its rows as one array per column.
func MapColumn[R, F any](rows []R, getField func(R) F) pgtype.FlatArray[F] {
	values := make([]F, len(rows))
	for i, row := range rows {
		values[i] = getField(row)
	}
	return values
}

// MapSparseColumn is MapColumn for a field that is usually unset. It omits the trailing zero values,
// because unnest pads a shorter array with NULL.
func MapSparseColumn[R any, F comparable](rows []R, getField func(R) F) pgtype.FlatArray[F] {
	var zero F
	for len(rows) > 0 && getField(rows[len(rows)-1]) == zero {
		rows = rows[:len(rows)-1]
	}
	return MapColumn(rows, getField)
}

// ToUUID returns id as a type that pgx encodes directly, without converting it to text. The zero id is NULL.
func ToUUID[I ~[16]byte](id I) pgtype.UUID { return pgtype.UUID{Bytes: id, Valid: id != I{}} }

// ToUUIDs applies ToUUID to each of ids.
func ToUUIDs[I ~[16]byte](ids []I) pgtype.FlatArray[pgtype.UUID] { return MapColumn(ids, ToUUID) }

// SanitizeText replaces invalid UTF-8 and NUL bytes, which PostgreSQL rejects, with U+FFFD. It is for
// text that includes untrusted input, such as the name in a certificate.
func SanitizeText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
