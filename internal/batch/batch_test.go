package batch

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestItemsThatArriveDuringProcessingShareTheNextBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		batches := make(chan []int)
		b := New(3, time.Second, func(_ context.Context, items []int) { batches <- items })
		for item := range 4 {
			go b.Do(item, 1)
			synctest.Wait()
		}
		require.Equal(t, []int{0}, <-batches)
		require.Equal(t, []int{1, 2, 3}, <-batches)

		go b.Do(4, 100)
		require.Equal(t, []int{4}, <-batches, "an item heavier than maxWeight forms its own batch")
	})
}

func TestEveryItemIsProcessedOnce(t *testing.T) {
	b := New(5, time.Second, func(_ context.Context, items []*int) {
		for _, processCount := range items {
			*processCount++
		}
	})
	results := make(chan int)
	for i := range 1000 {
		go func() {
			processCount := 0
			b.Do(&processCount, 1+i%7)
			results <- processCount
		}()
	}
	for range 1000 {
		require.Equal(t, 1, <-results)
	}
}
