package dispatcher

// A tier is a part of a capacityPool. The two reserves are an eighth of the pool each. Only a
// subscription that the shared tier has rejected uses them, and only for its first few tasks. So
// however much the busy, slow or hung subscriptions occupy, the others can start.
type tier int

const (
	sharedTier        tier = iota
	newReserve             // for the first task of a subscription that is not known to be responsive
	responsiveReserve      // for the first initialConcurrencyLimit tasks of a responsive subscription
	tierCount
)

// reserveShareDivisor limits a customer to this fraction of a reserve's free capacity, so that a few
// customers with many subscriptions cannot exhaust it.
const reserveShareDivisor = 8

// A tierUsage is an amount for each tier.
type tierUsage [tierCount]int

func (u tierUsage) sum() int { return u[sharedTier] + u[newReserve] + u[responsiveReserve] }

// A capacityPool divides a resource, slots or concurrent requests, among customers.
//
// A customer is granted more of a tier only while it has less than the tier has free (a dynamic
// threshold, as in the shared buffer of a network switch). Busy customers therefore converge on equal
// shares, and leave about one share free for the next. subscriptionCache.mu guards a pool.
type capacityPool struct {
	capacity       int
	used           tierUsage
	usedByCustomer map[string]tierUsage
}

func newCapacityPool(capacity int) *capacityPool {
	return &capacityPool{capacity: capacity, usedByCustomer: map[string]tierUsage{}}
}

// countFree returns how much of t the subscription may be granted, in grants of the weight. grantCount
// is the number of grants that it already has. The result may be negative.
func (p *capacityPool) countFree(t tier, state *subscriptionState, grantCount, weight int) int {
	limit := p.getUsageLimit(t, state, grantCount, weight)
	if limit <= p.used[t] {
		return 0
	}
	free, customerUsage := limit-p.used[t], p.usedByCustomer[state.getCustomer()][t]
	if t == sharedTier {
		return min(free, p.capacity/4) - customerUsage
	}
	return free - reserveShareDivisor*customerUsage
}

// getUsageLimit returns the total usage of t up to which the subscription is eligible for it.
func (p *capacityPool) getUsageLimit(t tier, state *subscriptionState, grantCount, weight int) int {
	reserve, isFirst := p.capacity/8, grantCount == 0
	switch t {
	case sharedTier:
		if state.latency == latencyUnknown && (!isFirst || weight > 1) { // its destination might hang
			return p.capacity / 2
		}
		return p.capacity - 2*reserve
	case newReserve:
		if isFirst && state.latency == latencyUnknown {
			return reserve
		}
		if isFirst && !state.isResponsive() {
			return reserve / 2
		}
	case responsiveReserve:
		if isFirst && state.isResponsive() {
			return reserve
		}
		if grantCount < initialConcurrencyLimit && state.isResponsive() {
			return reserve / 2
		}
	}
	return 0
}

// addUsage adds delta to the usage of t. customer is empty if the subscription has not been read.
func (p *capacityPool) addUsage(t tier, customer string, delta int) {
	p.used[t] += delta
	if customer == "" {
		return
	}
	usage := p.usedByCustomer[customer]
	usage[t] += delta
	if usage == (tierUsage{}) {
		delete(p.usedByCustomer, customer)
	} else {
		p.usedByCustomer[customer] = usage
	}
}
