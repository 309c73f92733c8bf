package service

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
	"example.com/hookline/store/history"
)

const (
	payloadMemoryBytes   = 2 * model.MaxPayloadBytes // the capacity of a PayloadMemory
	payloadMemoryTimeout = 4 * time.Second           // how long a request waits for its reservation
)

var errPayloadMemoryTimeout = model.Errorf(model.CodeUnavailable, "", "this node is serving other large payloads; try again shortly")

// PayloadMemory limits the total size of the large payloads that a node's HTTP requests have loaded.
type PayloadMemory struct{ available *semaphore.Weighted }

// NewPayloadMemory returns the limit for one node.
func NewPayloadMemory() *PayloadMemory {
	return &PayloadMemory{available: semaphore.NewWeighted(payloadMemoryBytes)}
}

// A PayloadReservation is one request's share of PayloadMemory. It is not safe for concurrent use.
type PayloadReservation struct {
	memory    *PayloadMemory
	byteCount int64
}

type payloadReservationKey struct{}

// NewReservation returns a context in which the services charge large payloads to an empty reservation.
// The caller releases it after it has written the response.
func (m *PayloadMemory) NewReservation(ctx context.Context) (context.Context, *PayloadReservation) {
	reservation := &PayloadReservation{memory: m}
	return context.WithValue(ctx, payloadReservationKey{}, reservation), reservation
}

// Release returns the reserved memory.
func (r *PayloadReservation) Release() {
	if r.byteCount > 0 {
		r.memory.available.Release(r.byteCount)
		r.byteCount = 0
	}
}

// reservePayloadMemory waits until the request in ctx may load byteCount bytes of payloads. Call it
// without a database connection. A request reserves only once, because two requests that each had a
// reservation and waited for more could deadlock.
func reservePayloadMemory(ctx context.Context, byteCount int64) error {
	reservation, ok := ctx.Value(payloadReservationKey{}).(*PayloadReservation)
	if !ok || reservation.byteCount > 0 || byteCount <= store.LargePayloadBytes {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, payloadMemoryTimeout)
	defer cancel()
	byteCount = min(byteCount, payloadMemoryBytes)
	if reservation.memory.available.Acquire(ctx, byteCount) != nil {
		return errPayloadMemoryTimeout
	}
	reservation.byteCount = byteCount
	return nil
}

// loadLargePayloads reserves memory for the payloads that store.SmallPayloadColumn omitted, and loads them.
func loadLargePayloads(ctx context.Context, db *store.DB, events ...*model.Event) error {
	var incompleteEvents []*model.Event
	for _, event := range events {
		if event.Data == nil {
			incompleteEvents = append(incompleteEvents, event)
		}
	}
	if len(incompleteEvents) == 0 {
		return nil
	}
	byteCount, err := history.SumPayloadSizes(ctx, db, incompleteEvents)
	if err != nil {
		return err
	}
	if err := reservePayloadMemory(ctx, byteCount); err != nil {
		return err
	}
	for _, event := range incompleteEvents {
		if event.Data, err = history.GetPayload(ctx, db, event); err != nil {
			return err
		}
	}
	return nil
}
