package model_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
)

func TestChunkSizeConvergesToHalfASecondOfWork(t *testing.T) {
	t.Parallel()
	for perSecond, expected := range map[int]int{1: model.MinChunkSize, 200: 100, 50_000: model.MaxChunkSize} {
		chunkSize := 0
		for range 6 {
			chunkSize = model.ComputeChunkSize(chunkSize, time.Duration(chunkSize)*time.Second/time.Duration(perSecond))
		}
		require.Equal(t, expected, chunkSize)
	}
}
