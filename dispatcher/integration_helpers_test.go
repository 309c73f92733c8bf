package dispatcher_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

type object = testkit.Object

func withRole(role node.Role) func(*node.Config) { return func(c *node.Config) { c.Role = role } }

// publishEvents publishes eventCount events in batches. Each event's data is its index. getFields, if
// not nil, returns an event's other fields; the default customer is acme.
func publishEvents(n *testkit.Node, eventCount int, getFields func(index int) object) {
	const batchSize = 1000
	for start := 0; start < eventCount; start += batchSize {
		var events []object
		for i := start; i < min(start+batchSize, eventCount); i++ {
			event := object{}
			if getFields != nil {
				event = getFields(i)
			}
			event["event"], event["data"] = "pet.adopted", i
			if event["customer"] == nil {
				event["customer"] = "acme"
			}
			events = append(events, event)
		}
		n.Do("POST", "/v1/events/batch", object{"events": events}).RequireStatus(http.StatusAccepted)
	}
}

// countRows counts the rows of fromClause, which is a table name with an optional WHERE clause.
func countRows(t *testing.T, n *testkit.Node, fromClause string) int {
	t.Helper()
	return testdb.QueryValue[int](t, n.DatabaseURL, "SELECT count(*) FROM hookline."+fromClause)
}

func waitForRowCount(t *testing.T, n *testkit.Node, fromClause string, expected int) {
	t.Helper()
	testkit.WaitUntil(t, fmt.Sprint(expected, " rows in ", fromClause), func() bool { return countRows(t, n, fromClause) == expected })
}

// blockUntilCancelled is the handler of an endpoint that never responds.
func blockUntilCancelled(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func getBodies(requests []testkit.Request) (bodies []string) {
	for _, request := range requests {
		bodies = append(bodies, string(request.Body))
	}
	return bodies
}

// requireOrderedByKey checks that each ordering key's events were received in order, with none missing.
// A request's body must be its event's index, and the event's key that index modulo keyCount.
func requireOrderedByKey(t *testing.T, requests []testkit.Request, keyCount int) {
	t.Helper()
	receivedCountByKey := map[int]int{}
	for _, body := range getBodies(requests) {
		index, err := strconv.Atoi(body)
		require.NoError(t, err)
		require.Equal(t, receivedCountByKey[index%keyCount], index/keyCount)
		receivedCountByKey[index%keyCount]++
	}
}
