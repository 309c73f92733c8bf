package model_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/internal/model"
)

func TestPercentileErrorIsAtMostOneBucket(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		micros := rapid.SliceOfN(rapid.IntRange(1001, 30e6), 1, 200).Draw(t, "durations")
		var halves [2]model.AttemptCounts
		for i, n := range micros {
			halves[i%2].CountOutcome(&model.Attempt{Duration: time.Duration(n) * time.Microsecond}, model.DeliveryPending)
		}
		halves[0].Add(&halves[1])
		p := float64(rapid.IntRange(1, 100).Draw(t, "percent"))
		exact := slices.Sorted(slices.Values(micros))[int(math.Ceil(float64(len(micros))*p/100))-1]
		ratio := float64(halves[0].Durations.Percentile(p)) / 1000 / float64(exact)
		require.InDelta(t, 0, math.Log2(ratio), 0.501)
	})
}
