package store

import (
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgtype/zeronull"
)

// ErrUndecryptable is wrapped by the error for a row whose encrypted column cannot be decrypted.
// The scan function still returns the row's other columns.
var ErrUndecryptable = errors.New("cannot be decrypted")

// NullTime adapts t so that the zero time corresponds to NULL.
func NullTime(t *time.Time) *zeronull.Timestamptz { return (*zeronull.Timestamptz)(t) }

// NullText adapts text so that the empty string corresponds to NULL.
func NullText(text *string) *zeronull.Text { return (*zeronull.Text)(text) }

// IDScanner returns a scan target that decodes a uuid into id without converting it to text. NULL is the zero id.
func IDScanner[I ~[16]byte](id *I) pgtype.UUIDScanner { return uuidScanner[I]{id: id} }

type uuidScanner[I ~[16]byte] struct{ id *I }

func (s uuidScanner[I]) ScanUUID(value pgtype.UUID) error {
	*s.id = value.Bytes
	return nil
}

// ScanID scans a row whose only column is a uuid.
func ScanID[I ~[16]byte](row pgx.CollectableRow) (id I, err error) {
	err = row.Scan(IDScanner(&id))
	return id, err
}

// BindConn adapts a scan function that decrypts with conn's keys, such as ScanEvent, to pgx.
func BindConn[T any](conn Conn, scan func(Conn, pgx.CollectableRow) (T, error)) pgx.RowToFunc[T] {
	return func(row pgx.CollectableRow) (T, error) { return scan(conn, row) }
}
