package main

import (
	"context"
	"sync/atomic"
	"time"
)

// A tracker records when each event was published and when each delivery first arrived.
// Its timestamps are offsets from epoch, and 0 means unset.
type tracker struct {
	workload   workload
	epoch      time.Time
	sentAt     []atomicTimestamp // by event: its scheduled send time, set only if it was accepted
	acceptedAt []atomicTimestamp // by event
	arrivedAt  []atomicTimestamp // by delivery index, which is seq*Fanout plus the subscription's index within its customer

	acceptedCount, deliveredCount, duplicateCount atomic.Int64
}

type atomicTimestamp struct{ nanos atomic.Int64 }

func (a *atomicTimestamp) get() time.Duration { return time.Duration(a.nanos.Load()) }

// setOnce stores timestamp unless one is already stored, and reports whether it did.
func (a *atomicTimestamp) setOnce(timestamp time.Duration) bool {
	return a.nanos.CompareAndSwap(0, int64(max(timestamp, 1)))
}

func newTracker(workload workload) *tracker {
	return &tracker{
		workload:   workload,
		epoch:      time.Now(),
		sentAt:     make([]atomicTimestamp, workload.Events),
		acceptedAt: make([]atomicTimestamp, workload.Events),
		arrivedAt:  make([]atomicTimestamp, workload.Events*workload.Fanout),
	}
}

func (t *tracker) elapsed() time.Duration { return time.Since(t.epoch) }

// recordAccepted records that the events in [first, end) were accepted at the current time.
func (t *tracker) recordAccepted(first, end int, scheduledAt time.Time) {
	now := t.elapsed()
	for seq := first; seq < end; seq++ {
		t.sentAt[seq].setOnce(scheduledAt.Sub(t.epoch))
		t.acceptedAt[seq].setOnce(now)
	}
	t.acceptedCount.Add(int64(end - first))
}

func (t *tracker) recordArrival(deliveryIndex int) {
	if t.arrivedAt[deliveryIndex].setOnce(t.elapsed()) {
		t.deliveredCount.Add(1)
	} else {
		t.duplicateCount.Add(1)
	}
}

// waitForArrivals returns when every accepted event has been delivered, or no delivery has arrived for stallTimeout.
func (t *tracker) waitForArrivals(ctx context.Context, stallTimeout time.Duration) {
	deliveryIndex := 0
	waitWhileProgressing(ctx, stallTimeout, &t.deliveredCount, func() bool {
		for deliveryIndex < len(t.arrivedAt) && (t.arrivedAt[deliveryIndex].get() > 0 || t.sentAt[deliveryIndex/t.workload.Fanout].get() == 0) {
			deliveryIndex++
		}
		return deliveryIndex == len(t.arrivedAt)
	})
}

// waitWhileProgressing polls isDone and reports whether it became true. It returns false if count is unchanged for stallTimeout.
func waitWhileProgressing(ctx context.Context, stallTimeout time.Duration, count *atomic.Int64, isDone func() bool) bool {
	last, lastProgressAt := count.Load(), time.Now()
	for !isDone() {
		if current := count.Load(); current != last {
			last, lastProgressAt = current, time.Now()
		}
		if time.Since(lastProgressAt) > stallTimeout || !sleepContext(ctx, 20*time.Millisecond) {
			return false
		}
	}
	return true
}

// sleepContext sleeps for d, and returns false if ctx is done first.
func sleepContext(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// computeResult computes the result of a run that published from start until publishEnd.
func (t *tracker) computeResult(start, publishEnd time.Duration) result {
	var res result
	var acceptLatencies []time.Duration
	for seq := range t.sentAt {
		if sentAt := t.sentAt[seq].get(); sentAt > 0 {
			acceptLatencies = append(acceptLatencies, t.acceptedAt[seq].get()-sentAt)
		}
	}
	res.Accepted, res.Rejected = int64(len(acceptLatencies)), int64(t.workload.Events-len(acceptLatencies))
	res.AcceptedPerS, res.AcceptP95Ms = computeRate(res.Accepted, publishEnd-start), computePercentileMs(acceptLatencies, 95)

	latencies, missing := t.computeLatencies(0, t.workload.Events)
	first, last := t.elapsed(), start
	for deliveryIndex := range t.arrivedAt {
		if arrived := t.arrivedAt[deliveryIndex].get(); arrived > 0 {
			first, last = min(first, arrived), max(last, arrived)
		}
	}
	if missing > 0 {
		last = t.elapsed()
	}
	if t.workload.Outage {
		start, res.ResumeMs = first, toMilliseconds(first-publishEnd)
	}
	res.DeliveredPerS = computeRate(int64(len(latencies))-missing, last-start)
	res.P50Ms, res.P99Ms = computePercentileMs(latencies, 50), computePercentileMs(latencies, 99)
	res.Missing, res.Duplicates, res.OutOfOrder = missing, t.duplicateCount.Load(), t.countOutOfOrder()
	return res
}

// computeLatencies returns the delivery latencies of the accepted events in [first, end). A missing delivery counts
// with the time since its event was sent.
func (t *tracker) computeLatencies(first, end int) (latencies []time.Duration, missing int64) {
	now := t.elapsed()
	for deliveryIndex := first * t.workload.Fanout; deliveryIndex < end*t.workload.Fanout; deliveryIndex++ {
		sentAt, arrived := t.sentAt[deliveryIndex/t.workload.Fanout].get(), t.arrivedAt[deliveryIndex].get()
		if sentAt == 0 {
			continue
		}
		if arrived == 0 {
			missing++
			arrived = now
		}
		latencies = append(latencies, arrived-sentAt)
	}
	return latencies, missing
}

// countOutOfOrder counts the deliveries that arrived before their predecessor in the same ordering key.
// Two events are ordered only if the first was accepted before the second was sent.
func (t *tracker) countOutOfOrder() (count int64) {
	if t.workload.Keys == 0 {
		return 0
	}
	stride := t.workload.Keys * t.workload.Fanout
	for deliveryIndex := stride; deliveryIndex < len(t.arrivedAt); deliveryIndex++ {
		seq, arrived := deliveryIndex/t.workload.Fanout, t.arrivedAt[deliveryIndex].get()
		previousAcceptedAt := t.acceptedAt[seq-t.workload.Keys].get()
		if previousAcceptedAt > 0 && previousAcceptedAt < t.sentAt[seq].get() && arrived > 0 && arrived < t.arrivedAt[deliveryIndex-stride].get() {
			count++
		}
	}
	return count
}
