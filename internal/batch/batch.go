// Package batch combines the items of concurrent callers into one function call, as in a group commit.
package batch

import (
	"context"
	"sync"
	"time"
)

const defaultMaxWorkers = 4

// A Batcher collects the items that arrive while one batch is processed into the next batch. It has
// no timer, so an item that arrives while it is idle is processed immediately.
type Batcher[T any] struct {
	// MaxWorkers limits how many batches are processed concurrently. More than one worker runs only
	// while full batches are queued. It may be changed before the first call of Do.
	MaxWorkers int

	maxWeight int
	timeout   time.Duration
	process   func(context.Context, []T)

	mu          sync.Mutex
	queue       []*batch[T]
	workerCount int
}

type batch[T any] struct {
	items    []T
	weight   int
	deadline time.Time
	done     chan struct{}
}

// New returns a Batcher that calls process for each batch; process stores its results in the items.
// A batch's total weight is at most maxWeight, unless it is a single heavier item. Its context
// expires timeout after its first item arrived.
func New[T any](maxWeight int, timeout time.Duration, process func(context.Context, []T)) *Batcher[T] {
	return &Batcher[T]{MaxWorkers: defaultMaxWorkers, maxWeight: maxWeight, timeout: timeout, process: process}
}

// Do adds item to a batch and blocks until that batch has been processed.
func (b *Batcher[T]) Do(item T, weight int) {
	b.mu.Lock()
	if len(b.queue) == 0 || b.queue[len(b.queue)-1].weight+weight > b.maxWeight {
		b.queue = append(b.queue, &batch[T]{deadline: time.Now().Add(b.timeout), done: make(chan struct{})})
		if b.workerCount < min(len(b.queue), b.MaxWorkers) {
			b.workerCount++
			go b.runWorker()
		}
	}
	last := b.queue[len(b.queue)-1]
	last.items = append(last.items, item)
	last.weight += weight
	b.mu.Unlock()
	<-last.done
}

func (b *Batcher[T]) runWorker() {
	for next := b.dequeueBatch(); next != nil; next = b.dequeueBatch() {
		ctx, cancel := context.WithDeadline(context.Background(), next.deadline)
		b.process(ctx, next.items)
		cancel()
		close(next.done)
	}
}

// dequeueBatch returns the oldest batch, or nil if the calling worker must exit because there are
// more workers than queued batches.
func (b *Batcher[T]) dequeueBatch() *batch[T] {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.queue) < b.workerCount {
		b.workerCount--
		return nil
	}
	next := b.queue[0]
	b.queue[0] = nil // lets the batch be garbage collected
	b.queue = b.queue[1:]
	return next
}
