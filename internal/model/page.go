package model

import (
	"encoding/base64"
	"encoding/binary"
	"time"

	"github.com/google/uuid"
)

// The default and the maximum of Paging.Limit.
const (
	DefaultPageSize = 50
	MaxPageSize     = 500
)

// Paging selects a page of a list. Its zero value is the first page, of DefaultPageSize items.
type Paging struct {
	Limit  int
	Cursor string // the NextCursor of the previous page
}

// A Page is a part of a list, newest first.
type Page[T any] struct {
	Items      []T
	NextCursor string // empty on the last page
}

// ErrInvalidCursor is the error for a Paging.Cursor that cannot be decoded.
var ErrInvalidCursor = Errorf(CodeInvalid, "cursor", "is not a nextCursor of this list")

func (p Paging) pageSize() int {
	if p.Limit <= 0 {
		return DefaultPageSize
	}
	return min(p.Limit, MaxPageSize)
}

// FetchLimit returns the LIMIT of the page's query. It includes one extra row, which shows whether another
// page follows.
func (p Paging) FetchLimit() int { return p.pageSize() + 1 }

// NewPage truncates rows, which were fetched with FetchLimit, to a page. encodeCursor calls EncodeIDCursor or
// EncodeNameCursor for an item.
func NewPage[T any](rows []T, p Paging, encodeCursor func(T) string) Page[T] {
	if len(rows) <= p.pageSize() {
		return Page[T]{Items: rows}
	}
	return Page[T]{Items: rows[:p.pageSize()], NextCursor: encodeCursor(rows[p.pageSize()-1])}
}

// EncodeIDCursor returns the cursor after id in a list that is ordered by id.
func EncodeIDCursor(id [16]byte) string { return base64.RawURLEncoding.EncodeToString(id[:]) }

// DecodeIDCursor returns the exclusive upper bound of the page's ids.
func (p Paging) DecodeIDCursor() (uuid.UUID, error) {
	if p.Cursor == "" {
		return uuid.Max, nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil || len(raw) != len(uuid.Max) {
		return uuid.Nil, ErrInvalidCursor
	}
	return uuid.UUID(raw), nil
}

// EncodeNameCursor returns the cursor after an item in a list that is ordered by (created_at, name).
func EncodeNameCursor(createdAt time.Time, name string) string {
	return base64.RawURLEncoding.EncodeToString(append(binary.BigEndian.AppendUint64(nil, uint64(createdAt.UnixMicro())), name...))
}

// DecodeNameCursor returns the exclusive upper bound of the page's (created_at, name).
func (p Paging) DecodeNameCursor() (createdAt time.Time, name string, err error) {
	maxCreatedAt := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	if p.Cursor == "" {
		return maxCreatedAt, "", nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil || len(raw) <= 8 {
		return maxCreatedAt, "", ErrInvalidCursor
	}
	micros, name := binary.BigEndian.Uint64(raw), string(raw[8:])
	if micros > uint64(maxCreatedAt.UnixMicro()) || ValidateLine("cursor", name) != nil {
		return maxCreatedAt, "", ErrInvalidCursor
	}
	return time.UnixMicro(int64(micros)), name, nil
}
