package dispatcher

import (
	"slices"
	"time"

	"example.com/hookline/store/queue"
)

const (
	// maxSmallWeight is the weight of a 1 MiB payload. A delivery with a greater weight is large: it
	// occupies one slot, and its weight in a largeBudget, so neither size can starve the other.
	maxSmallWeight = 1 + (1<<20)/queue.SlotBytes
	// reservationTTL expires a reservation whose delivery has left the backlog, for example by erasure.
	reservationTTL = time.Minute
)

// largeBudgets are the node's budgets for large deliveries. subscriptionCache.mu guards them.
type largeBudgets struct {
	shared   largeBudget
	timedOut largeBudget // used instead of shared by subscriptions whose last attempt timed out
	// The reserves have the purpose of a capacityPool's. Each grants a customer one delivery, if other
	// customers occupy the shared budget. They have no reservations.
	newReserve, responsiveReserve largeBudget

	weightByCustomer map[string]int // of all budgets except timedOut
}

func newLargeBudgets() largeBudgets {
	return largeBudgets{
		shared:            largeBudget{capacity: 2 * queue.MaxWeight},
		timedOut:          largeBudget{capacity: queue.MaxWeight},
		newReserve:        largeBudget{capacity: queue.MaxWeight},
		responsiveReserve: largeBudget{capacity: queue.MaxWeight},
		weightByCustomer:  map[string]int{},
	}
}

// tryAcquire acquires weight and returns the budget that it came from, or nil if none has capacity.
// One subscription gets at most queue.MaxWeight.
func (b *largeBudgets) tryAcquire(state *subscriptionState, weight int, now time.Time) *largeBudget {
	budget, otherBudget := &b.shared, &b.timedOut
	if state.latency == latencyTimedOut {
		budget, otherBudget = otherBudget, budget
	}
	otherBudget.cancelReservation(state)
	if state.largeWeight+weight > queue.MaxWeight {
		return nil
	}
	if !budget.tryAcquire(state, weight, now) {
		budget = b.selectReserve(state)
		if budget == nil || budget.used+weight > budget.capacity {
			return nil
		}
		budget.used += weight
		b.shared.cancelReservation(state)
	}
	state.largeWeight += weight
	if budget != &b.timedOut {
		b.weightByCustomer[state.getCustomer()] += weight
	}
	return budget
}

// selectReserve returns the reserve that the subscription is eligible for, or nil.
func (b *largeBudgets) selectReserve(state *subscriptionState) *largeBudget {
	switch {
	case b.shared.used == 0: // only reservations precede it, and the next round grants them
		return nil
	case b.weightByCustomer[state.getCustomer()] > 0:
		return nil
	case state.latency == latencyUnknown:
		return &b.newReserve
	case state.isResponsive():
		return &b.responsiveReserve
	}
	return nil
}

// release releases the weight of a large delivery's grant.
func (b *largeBudgets) release(grant slotGrant) {
	grant.largeBudget.used -= grant.largeWeight
	grant.state.largeWeight -= grant.largeWeight
	if grant.largeBudget == &b.timedOut {
		return
	}
	b.weightByCustomer[grant.customer] -= grant.largeWeight
	if b.weightByCustomer[grant.customer] == 0 {
		delete(b.weightByCustomer, grant.customer)
	}
}

// A largeBudget bounds the total weight of large deliveries. Subscriptions that do not fit wait in
// FIFO order, and capacity is reserved for them, so lighter deliveries cannot starve a heavier one.
type largeBudget struct {
	capacity     int
	used         int
	reservations []reservation // oldest first, at most one per subscription
}

type reservation struct {
	state     *subscriptionState
	weight    int
	renewedAt time.Time
}

// tryAcquire acquires weight if it fits beside the reservations that precede the subscription's.
// Otherwise it creates or renews the subscription's reservation and returns false.
func (b *largeBudget) tryAcquire(state *subscriptionState, weight int, now time.Time) bool {
	b.reservations = slices.DeleteFunc(b.reservations, func(r reservation) bool { return now.Sub(r.renewedAt) > reservationTTL })
	available := b.capacity - b.used
	index := 0
	for ; index < len(b.reservations) && b.reservations[index].state != state; index++ {
		available -= b.reservations[index].weight
	}
	if weight <= available {
		b.used += weight
		b.cancelReservation(state)
		return true
	}
	renewed := reservation{state: state, weight: weight, renewedAt: now}
	if index < len(b.reservations) {
		b.reservations[index] = renewed
	} else {
		b.reservations = append(b.reservations, renewed)
	}
	return false
}

func (b *largeBudget) cancelReservation(state *subscriptionState) {
	b.reservations = slices.DeleteFunc(b.reservations, func(r reservation) bool { return r.state == state })
}
