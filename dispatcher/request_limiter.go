package dispatcher

import (
	"maps"
	"net/url"
	"strings"
)

// A requestLimiter bounds the concurrent requests of the node, and to each host. A subscription needs
// one permit for each of its workers. Permits are not tied to tasks, because most tasks of a fast
// destination wait in its queue and use no connection. subscriptionCache.mu guards the limiter.
type requestLimiter struct {
	node  *capacityPool
	hosts map[string]*capacityPool
}

// requestPermits are the permits that a subscription has, from both the node's pool and a host's.
type requestPermits struct {
	counts tierUsage
	host   *capacityPool // the pool that they count against; nil if there are none
}

func newRequestLimiter(maxRequests int) *requestLimiter {
	return &requestLimiter{node: newCapacityPool(maxRequests), hosts: map[string]*capacityPool{}}
}

// parseHost returns the name or address in a subscription's URL, without the port.
func parseHost(rawURL string) string {
	parsed, err := url.Parse(strings.TrimSpace(rawURL))
	if err != nil { // the destination makes no request either
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
}

func (l *requestLimiter) getOrCreateHost(name string) *capacityPool {
	host := l.hosts[name]
	if host == nil {
		host = newCapacityPool(l.node.capacity * 5 / 8) // its shared tier is less than 2/3 of the node's
		l.hosts[name] = host
	}
	return host
}

// findTier returns the first tier in which both the node and the subscription's host have a permit for it.
func (l *requestLimiter) findTier(state *subscriptionState) (t tier, ok bool) {
	host, permitCount := l.getOrCreateHost(state.host), state.permits.counts.sum()
	for t := range tierCount {
		if host.countFree(t, state, permitCount, 1) > 0 && l.node.countFree(t, state, permitCount, 1) > 0 {
			return t, true
		}
	}
	return 0, false
}

// tryEnsurePermits reports whether the subscription has permitCount permits. If it has fewer, it first tries to acquire one more.
func (l *requestLimiter) tryEnsurePermits(state *subscriptionState, permitCount int) bool {
	permits := &state.permits
	if permits.counts.sum() >= permitCount {
		return true
	}
	t, ok := l.findTier(state)
	if !ok {
		return false
	}
	customer, host := state.getCustomer(), l.getOrCreateHost(state.host)
	if permits.host != nil && permits.host != host { // the URL has changed
		for heldTier, count := range permits.counts {
			permits.host.addUsage(tier(heldTier), customer, -count)
			host.addUsage(tier(heldTier), customer, count)
		}
	}
	permits.host = host
	l.addPermits(state, t, 1)
	return permits.counts.sum() >= permitCount
}

// releaseUnneededPermits releases the permits that exceed the subscription's demand, those of the reserves first.
func (l *requestLimiter) releaseUnneededPermits(state *subscriptionState) {
	excess := state.permits.counts.sum() - state.countNeededPermits()
	for t := tierCount - 1; excess > 0; t-- {
		if count := min(excess, state.permits.counts[t]); count > 0 {
			l.addPermits(state, t, -count)
			excess -= count
		}
	}
	if state.permits.counts.sum() == 0 {
		state.permits.host = nil
	}
}

func (l *requestLimiter) addPermits(state *subscriptionState, t tier, delta int) {
	state.permits.counts[t] += delta
	state.permits.host.addUsage(t, state.getCustomer(), delta)
	l.node.addUsage(t, state.getCustomer(), delta)
}

// evictIdleHosts deletes the pools that have no permits in use.
func (l *requestLimiter) evictIdleHosts() {
	maps.DeleteFunc(l.hosts, func(_ string, host *capacityPool) bool { return host.used.sum() == 0 })
}
