package dispatcher_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
)

func TestLowFileLimitConsumesNoAttempts(t *testing.T) {
	t.Parallel()
	const fileLimit, hostCapacity, customerCount, subscriptionCount, eventCount = 256, 40, 10, 50, 100
	respond := make(chan struct{})
	n, receiver := testkit.StartNode(t, withRole(node.RoleAPI)), testkit.NewReceiver(t, func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-respond:
		case <-r.Context().Done():
		}
	})
	getCustomer := func(index int) object { return object{"customer": fmt.Sprint("c", index%customerCount)} }
	for i := range subscriptionCount {
		n.Subscribe(object{"customer": getCustomer(i)["customer"], "url": receiver.URL, "timeout": "30s", "retrySchedule": []string{}})
	}
	publishEvents(n, eventCount, getCustomer)

	launcher := filepath.Join(t.TempDir(), "hookline")
	script := fmt.Sprintf("#!/bin/sh\nulimit -n %d && exec '%s' \"$@\"\n", fileLimit, testkit.BuildBinary(t))
	require.NoError(t, os.WriteFile(launcher, []byte(script), 0o700))
	process := testkit.ServeBinary(t, launcher, n.DatabaseURL)
	receiver.WaitForRequests(hostCapacity / 2)
	testkit.WaitUntil(t, "the other deliveries to wait in backlogs", func() bool {
		return countRows(t, n, "pending_deliveries WHERE claimed_by IS NOT NULL") <= 2*hostCapacity
	})
	process.Do("GET", "/readyz", nil).RequireStatus(200)
	require.LessOrEqual(t, len(receiver.GetRequests()), hostCapacity)

	close(respond)
	const deliveryCount = eventCount * subscriptionCount / customerCount
	waitForRowCount(t, n, "pending_deliveries", 0)
	require.Equal(t, deliveryCount, countRows(t, n, "finished_deliveries WHERE status = 'succeeded' AND attempts = 1"))
	require.NotContains(t, process.Output(), "lacks a resource")
}

func TestHungCustomersDoNotDelayNewSubscription(t *testing.T) {
	t.Parallel()
	const customerCount, subscriptionCount, eventCount = 4, 10, 20
	n, healthy := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	hung := testkit.NewReceiver(t, blockUntilCancelled)
	newPayload := func(size int) string { return strconv.Quote(strings.Repeat("x", size)) }
	for i := range customerCount {
		customer := fmt.Sprint("hung", i)
		for range subscriptionCount {
			n.Subscribe(object{"customer": customer, "url": hung.URL, "timeout": "30s"})
		}
		for range eventCount {
			n.Publish(customer, "pet.adopted", newPayload(200_000))
		}
	}
	testkit.WaitUntil(t, "the hung subscriptions to occupy nearly half of the slots", func() bool {
		return countRows(t, n, "pending_deliveries WHERE claimed_by IS NOT NULL")*13 > 3600
	})
	for i, size := range []int{17_000, 1_000_000} {
		customer := fmt.Sprint("healthy", i)
		n.Subscribe(object{"customer": customer, "url": healthy.URL})
		n.Publish(customer, "pet.adopted", newPayload(size))
		healthy.NextRequest()
	}
	require.Zero(t, countRows(t, n, "attempts WHERE status_code = 0"), "no hung request may have timed out yet")
}
