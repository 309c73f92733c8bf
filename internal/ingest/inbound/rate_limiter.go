package inbound

import (
	"sync"
	"time"
)

// burstDuration is the capacity of a RateLimiter: an idle source may send this much of its rate at once.
const burstDuration = time.Second

// A RateLimiter is a node's replica of a source's token bucket. It measures tokens in the time that refills
// them, and decides without I/O. Its owner exchanges TakeUsage and SetRefillTime with the bucket that all
// nodes share. What the nodes allow in excess between exchanges overdraws that bucket, and delays later
// requests, so the rate holds across nodes on average. It is safe for concurrent use.
type RateLimiter struct {
	requestCost time.Duration

	mu          sync.Mutex
	fullAt      time.Time     // when the bucket is full again
	usage       time.Duration // since the last TakeUsage
	firstUsedAt time.Time     // of usage
}

func newRateLimiter(requestsPerSecond int) *RateLimiter {
	return &RateLimiter{requestCost: time.Second / time.Duration(requestsPerSecond)}
}

func (l *RateLimiter) allowRequest() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	refillTime := max(l.fullAt.Sub(now), 0) + l.requestCost
	if refillTime > burstDuration {
		return false
	}
	l.fullAt = now.Add(refillTime)
	if l.usage == 0 {
		l.firstUsedAt = now
	}
	l.usage += l.requestCost
	return true
}

// TakeUsage returns the cost of the requests that were allowed since the previous call, and the age of the first.
func (l *RateLimiter) TakeUsage() (usage, age time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	usage, l.usage = l.usage, 0
	return usage, time.Since(l.firstUsedAt)
}

// SetRefillTime sets how long the shared bucket needed to be full at measuredAt, including the result of the last TakeUsage.
func (l *RateLimiter) SetRefillTime(measuredAt time.Time, refillTime time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if fullAt := measuredAt.Add(refillTime + l.usage); fullAt.After(l.fullAt) {
		l.fullAt = fullAt
	}
}
