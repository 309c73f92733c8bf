package dispatcher_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store/queue"
)

func TestOrderPerKeyIsPreservedAcrossRetries(t *testing.T) {
	t.Parallel()
	const eventCount, keyCount = 600, 40
	var mu sync.Mutex
	random, acceptedByKey := rand.New(rand.NewPCG(1, 2)), map[int][]int{}
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		var number int
		_, _ = fmt.Fscan(r.Body, &number)
		mu.Lock()
		defer mu.Unlock()
		if random.IntN(10) == 0 {
			w.WriteHeader(http.StatusInternalServerError)
		} else {
			acceptedByKey[number%keyCount] = append(acceptedByKey[number%keyCount], number)
		}
	})
	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
	n.Subscribe(object{"url": receiver.URL, "format": "raw", "retrySchedule": []string{"1ms", "1ms", "1ms", "1ms", "1ms", "1ms", "1ms"}})
	publishEvents(n, eventCount/2, func(i int) object { return object{"orderingKey": fmt.Sprint(i % keyCount)} })
	for i := eventCount / 2; i < eventCount; i++ {
		n.Publish("acme", "pet.adopted", fmt.Sprint(i), object{"orderingKey": fmt.Sprint(i % keyCount)})
	}
	waitForRowCount(t, n, "finished_deliveries", eventCount)
	mu.Lock()
	defer mu.Unlock()
	for key := range keyCount {
		require.Len(t, acceptedByKey[key], eventCount/keyCount)
		require.IsIncreasing(t, acceptedByKey[key])
	}
	require.Zero(t, countRows(t, n, "ordering_keys"))
}

func TestScheduledDeliveryBlocksOnlyItsOrderingKey(t *testing.T) {
	t.Parallel()
	n, ordered, unordered := testkit.StartNode(t), testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	sub := n.Subscribe(object{"url": ordered.URL, "format": "raw"})
	n.Subscribe(object{"url": unordered.URL, "format": "raw", "ordered": false})
	first := n.Publish("acme", "pet.adopted", `1`, object{"orderingKey": "a", "deliverAt": time.Now().Add(time.Hour)})
	n.Publish("acme", "pet.adopted", `2`, object{"orderingKey": "a"})
	n.Publish("acme", "pet.adopted", `3`, object{"orderingKey": "b"})
	require.ElementsMatch(t, []string{"2", "3"}, getBodies(unordered.WaitForRequests(2)))
	require.Equal(t, []string{"3"}, getBodies(ordered.WaitForRequests(1)))

	n.Do("POST", "/v1/events/"+first+"/redeliver", object{"subscription": sub.ID}).RequireStatus(202)
	require.Equal(t, []string{"3", "1", "2"}, getBodies(ordered.WaitForRequests(3)))
}

func TestRedeliveryAppendsToOrderingKeyAndResumePrepends(t *testing.T) {
	t.Parallel()
	rejected := map[string]bool{}
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if string(body) <= "3" && !rejected[string(body)] {
			rejected[string(body)] = true
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	path := "/v1/subscriptions/" + n.Subscribe(object{"url": receiver.URL, "format": "raw"}).ID
	publish := func(data string) string { return n.Publish("acme", "pet.adopted", data, object{"orderingKey": "a"}) }
	first := publish(`1`)
	publish(`2`)
	publish(`3`)
	n.WaitForDeliveries("status=failed", 3)

	n.Do("POST", path+"/pause", nil).RequireStatus(200)
	publish(`4`)
	// Redelivery appends event 1 to the key.
	n.Do("POST", "/v1/events/"+first+"/redeliver", nil).RequireStatus(202)
	publish(`5`)
	waitForRowCount(t, n, "river_job WHERE kind = 'deliver' AND state <> 'completed'", 0)
	// The resume prepends the remaining dead letters, 2 and 3.
	n.Do("POST", path+"/resume", object{"redeliverSince": time.Now().Add(-time.Hour)}).RequireStatus(200)
	require.Equal(t, []string{"2", "3", "4", "1", "5"}, getBodies(receiver.WaitForRequests(8)[3:]))
}

func TestResumeOfPartlyDeadLetteredBacklogPreservesOrder(t *testing.T) {
	t.Parallel()
	const eventCount, keyCount = 1200, 100
	n, receiver := testkit.StartNode(t, withRole(node.RoleAPI)), testkit.NewReceiver(t, nil)
	id := n.Subscribe(object{"url": receiver.URL, "format": "raw"}).ID
	publishEvents(n, eventCount, func(i int) object { return object{"orderingKey": fmt.Sprint(i % keyCount)} })
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.subscriptions SET status = 'disabled'`)
	var sub model.SubscriptionID
	require.NoError(t, sub.UnmarshalText([]byte(id)))
	hasMore, err := queue.TerminateWaitingDeliveries(t.Context(), n.DB, sub, 300)
	require.NoError(t, err)
	require.True(t, hasMore)

	n.Do("POST", "/v1/subscriptions/"+id+"/resume", object{"redeliverSince": time.Now().Add(-time.Hour)}).RequireStatus(200)
	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
	requireOrderedByKey(t, receiver.WaitForRequests(eventCount), keyCount)
}
