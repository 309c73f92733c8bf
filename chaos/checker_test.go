package chaos

import (
	"fmt"
	"slices"
	"sync"
)

// An acceptedEvent is an event whose publish request got a 202 response.
type acceptedEvent struct {
	id             string
	number         int // assigned by the test, and sent in the event's data
	previousNumber int // the number of the event before it with the same ordering key, or 0
	customer       int
}

// A receivedRequest is a delivery attempt that reached a receiver.
type receivedRequest struct {
	id           string
	number       int
	subscription int
	succeeded    bool // the receiver responded with 200
}

// An acceptedRedelivery is a redelivery of a succeeded delivery whose API request got a 2xx response.
type acceptedRedelivery struct {
	eventID           string
	subscription      int
	priorRequestCount int // length of history.requests before the delivery was read as succeeded
}

// A history records the accepted events and redeliveries and the received requests, each in chronological order.
type history struct {
	mu           sync.Mutex
	accepted     []acceptedEvent
	redeliveries []acceptedRedelivery
	requests     []receivedRequest
}

func (h *history) recordAccepted(events ...acceptedEvent) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.accepted = append(h.accepted, events...)
}

func (h *history) recordRequest(request receivedRequest) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = append(h.requests, request)
}

func (h *history) recordRedelivery(redelivery acceptedRedelivery) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.redeliveries = append(h.redeliveries, redelivery)
}

func (h *history) countRequests() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.requests)
}

// A checkResult is the comparison of a history's accepted events with its received requests.
type checkResult struct {
	events, deliveries int
	lost               int // deliveries and redeliveries without a successful request
	stuck              int // deliveries and bulk redeliveries still pending after the faults had ended
	outOfOrder         int // first arrived before their predecessor in the ordering key succeeded
	misrouted          int // arrived with a different ID than in the 202 response, or at another customer
	duplicates         int // succeeded more than once, which is allowed under faults; includes redeliveries
	examples           []string
}

func (r checkResult) isValid() bool {
	return r.lost+r.stuck+r.outOfOrder+r.misrouted == 0
}

func (r checkResult) String() string {
	return fmt.Sprintf("%d events, %d deliveries: %d lost, %d stuck, %d out of order, %d misrouted, %d duplicates %v",
		r.events, r.deliveries, r.lost, r.stuck, r.outOfOrder, r.misrouted, r.duplicates, r.examples)
}

// addViolation increments counter, and keeps the first three violations of each kind as examples.
func (r *checkResult) addViolation(counter *int, label, id string, subscription int) {
	*counter++
	if *counter <= 3 {
		r.examples = append(r.examples, fmt.Sprintf("%s: %s to subscription %d;", label, id, subscription))
	}
}

// checkDeliveries verifies the history. subscriptionCustomers maps a subscription's index to its customer. Every
// subscription matches all events of its customer.
func (h *history) checkDeliveries(subscriptionCustomers []int, pending int) checkResult {
	h.mu.Lock()
	defer h.mu.Unlock()
	result := checkResult{events: len(h.accepted), stuck: pending}
	accepted := make(map[int]*acceptedEvent, len(h.accepted))
	for i := range h.accepted {
		accepted[h.accepted[i].number] = &h.accepted[i]
	}

	type delivery struct{ number, subscription int }
	succeeded := make(map[delivery]bool, len(h.requests)) // false if all of its requests so far were rejected
	for _, request := range h.requests {
		key := delivery{number: request.number, subscription: request.subscription}
		hadSucceeded, arrived := succeeded[key]
		succeeded[key] = hadSucceeded || request.succeeded
		if hadSucceeded && request.succeeded {
			result.duplicates++
		}
		// An event whose publish request got no response may or may not be delivered.
		switch event := accepted[request.number]; {
		case event == nil:
		case event.id != request.id || event.customer != subscriptionCustomers[request.subscription]:
			result.addViolation(&result.misrouted, "misrouted", request.id, request.subscription)
		case !arrived && event.previousNumber != 0 && !succeeded[delivery{number: event.previousNumber, subscription: request.subscription}]:
			result.addViolation(&result.outOfOrder, "out of order", request.id, request.subscription)
		}
	}

	for _, event := range h.accepted {
		for subscription, customer := range subscriptionCustomers {
			if customer != event.customer {
				continue
			}
			result.deliveries++
			if !succeeded[delivery{number: event.number, subscription: subscription}] {
				result.addViolation(&result.lost, "lost", event.id, subscription)
			}
		}
	}
	for _, redelivery := range h.redeliveries {
		if !slices.ContainsFunc(h.requests[redelivery.priorRequestCount:], func(request receivedRequest) bool {
			return request.succeeded && request.subscription == redelivery.subscription && request.id == redelivery.eventID
		}) {
			result.addViolation(&result.lost, "lost redelivery", redelivery.eventID, redelivery.subscription)
		}
	}
	return result
}
