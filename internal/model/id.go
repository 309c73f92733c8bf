package model

import (
	"database/sql/driver"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"example.com/hookline/internal/clock"
)

// An IDKind is an entity type, which determines the prefix of its ids.
type IDKind interface{ Prefix() string }

// An ID is a UUIDv7, written as its kind's prefix and 32 hexadecimal digits.
type ID[K IDKind] [16]byte

type (
	eventKind        struct{}
	deliveryKind     struct{}
	subscriptionKind struct{}
	sourceKind       struct{}
)

func (eventKind) Prefix() string        { return "evt_" }
func (deliveryKind) Prefix() string     { return "dlv_" }
func (subscriptionKind) Prefix() string { return "sub_" }
func (sourceKind) Prefix() string       { return "src_" }

// The id types of the core entities.
type (
	EventID        = ID[eventKind]
	DeliveryID     = ID[deliveryKind]
	SubscriptionID = ID[subscriptionKind]
	SourceID       = ID[sourceKind]
)

// NewID returns an id that sorts after all that this process has generated, as in NewID[EventID]().
// Its timestamp is from the database's clock, so the ids of different nodes are comparable.
func NewID[I ~[16]byte]() I {
	id, timestamp := uuid.New(), nextIDTimestamp()
	binary.BigEndian.PutUint64(id[:], timestamp>>12<<16|0x7000|timestamp&0xfff) // milliseconds, version, fraction
	return I(id)
}

var lastIDTimestamp atomic.Uint64

// nextIDTimestamp returns a strictly increasing Unix time, in units of 1/4096 ms (RFC 9562, section 6.2, method 3).
func nextIDTimestamp() uint64 {
	now := clock.Now()
	timestamp := uint64(now.UnixMilli())<<12 | uint64(now.Nanosecond()%1e6)<<12/1e6
	for {
		last := lastIDTimestamp.Load()
		if next := max(timestamp, last+1); lastIDTimestamp.CompareAndSwap(last, next) {
			return next
		}
	}
}

// MinIDAt returns the lowest id whose timestamp is not before t. Id timestamps have millisecond precision.
func MinIDAt[I ~[16]byte](t time.Time) I {
	var id [16]byte
	milliseconds := min(max(t.Add(time.Millisecond-1).UnixMilli(), 0), 1<<48-1)
	binary.BigEndian.PutUint64(id[:], uint64(milliseconds)<<16)
	return id
}

// DeriveDeliveryID returns the id of the event's delivery to the subscription. Its first 12 bytes are the
// event's, so deliveries need no index by event. It is deterministic, so an event cannot have two deliveries
// to one subscription.
func DeriveDeliveryID(event EventID, subscription SubscriptionID) DeliveryID {
	for i := 12; i < 16; i++ {
		event[i] ^= subscription[i]
	}
	return DeliveryID(event)
}

// DeriveEventID is the inverse of DeriveDeliveryID.
func DeriveEventID(delivery DeliveryID, subscription SubscriptionID) EventID {
	return EventID(DeriveDeliveryID(EventID(delivery), subscription))
}

// DeriveDeliveryIDRange returns the inclusive bounds of the ids of the event's deliveries. The range may also
// contain deliveries of another event.
func DeriveDeliveryIDRange(event EventID) (first, last DeliveryID) {
	copy(first[:12], event[:])
	last = first
	copy(last[12:], "\xff\xff\xff\xff")
	return first, last
}

// Append appends the id's text to dst.
func (id ID[K]) Append(dst []byte) []byte {
	var kind K
	return hex.AppendEncode(append(dst, kind.Prefix()...), id[:])
}

// String returns the id's prefix and hexadecimal digits.
func (id ID[K]) String() string { return string(id.Append(make([]byte, 0, 40))) }

// IsZero reports whether the id is unset.
func (id ID[K]) IsZero() bool { return id == ID[K]{} }

// Time returns when the id was generated, to the millisecond.
func (id ID[K]) Time() time.Time {
	return time.UnixMilli(int64(binary.BigEndian.Uint64(id[:]) >> 16)).UTC()
}

// MarshalText implements encoding.TextMarshaler.
func (id ID[K]) MarshalText() ([]byte, error) { return id.Append(nil), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID[K]) UnmarshalText(text []byte) error {
	var kind K
	digits, ok := strings.CutPrefix(string(text), kind.Prefix())
	raw, err := hex.DecodeString(digits)
	if !ok || err != nil || len(raw) != len(id) {
		return Errorf(CodeInvalid, "", "an id here is %s and 32 hexadecimal digits", kind.Prefix())
	}
	*id = ID[K](raw)
	return nil
}

// Value implements driver.Valuer. The zero id is NULL.
func (id ID[K]) Value() (driver.Value, error) {
	if id.IsZero() {
		return nil, nil
	}
	return uuid.UUID(id).Value()
}

// Scan implements sql.Scanner.
func (id *ID[K]) Scan(src any) error { return (*uuid.UUID)(id).Scan(src) }
