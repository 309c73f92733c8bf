package inbound

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestRateLimitersThatShareBucketAllowItsRateTogether(t *testing.T) {
	t.Parallel()
	const nodeCount, seconds = 5, 60
	for _, rateLimit := range []int{1, 50} {
		synctest.Test(t, func(t *testing.T) {
			var limiters [nodeCount]*RateLimiter
			for i := range limiters {
				limiters[i] = newRateLimiter(rateLimit)
			}
			fullAt, allowedCount := time.Now(), 0
			for tick := range seconds * 100 {
				synctest.Sleep(10 * time.Millisecond)
				for i, limiter := range limiters {
					for limiter.allowRequest() {
						allowedCount++
					}
					if tick%20 != i { // each node synchronizes every 200 ms
						continue
					}
					if usage, age := limiter.TakeUsage(); usage > 0 { // as in control.AddSourceUsage
						fullAt = time.Now().Add(max(time.Until(fullAt), -age) + usage)
						limiter.SetRefillTime(time.Now(), time.Until(fullAt))
					}
				}
			}
			require.GreaterOrEqual(t, allowedCount, rateLimit*seconds)
			require.LessOrEqual(t, allowedCount, rateLimit*(seconds+2*nodeCount))
		})
	}
}
