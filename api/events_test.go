package api_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func buildEventJSON(members string) string {
	return `{"customer":"acme","event":"pet.adopted",` + members + `}`
}

func countStoredEvents(t *testing.T, n *testkit.Node) int {
	t.Helper()
	return testdb.QueryValue[int](t, n.DatabaseURL, `SELECT count(*) FROM hookline.events`)
}

func TestInvalidEventIsRejectedWithCauseAndNotStored(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	buildNestedArray := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	for _, c := range []struct {
		body   string
		status int
		detail string
	}{
		{``, 400, "empty"},
		{`{"customer":`, 400, "not JSON"},
		{buildEventJSON(`"data":{"a":}`), 400, "at byte"},
		{buildEventJSON(`"data":NaN`), 400, "invalid character 'N'"},
		{buildEventJSON(`"data":1`) + `{}`, 400, "more follows"},
		{buildEventJSON("\"data\":\"\xff\""), 400, "UTF-8"},
		{`[]`, 422, "JSON object"},
		{`{"event":"a","data":1}`, 422, "customer: is required"},
		{`{"customer":7,"event":"a","data":1}`, 422, "customer: must be a string"},
		{`{"customer":"a\u0000","event":"a","data":1}`, 422, "customer: has a control character"},
		{`{"customer":"` + strings.Repeat("é", 256) + `","event":"a","data":1}`, 422, "customer: is longer"},
		{`{"customer":"a","event":"pet adopted","data":1}`, 422, "event: must be"},
		{`{"customer":"a","event":"hookline.test","data":1}`, 422, "event: names under hookline."},
		{`{"customer":"a","event":"a"}`, 422, "data: is required"},
		{buildEventJSON(`"data":1,"data":2`), 422, "data: is given twice"},
		{buildEventJSON(`"data":1,"ordering_key":"a"`), 422, "ordering_key: is not a field"},
		{buildEventJSON(`"data":1,"externalId":"a.b"`), 422, "externalId: must be"},
		{buildEventJSON(`"data":1,"deliverAt":"tomorrow"`), 422, "deliverAt: must be an RFC 3339 time"},
		{buildEventJSON(`"data":` + buildNestedArray(201)), 422, "limit of 200 levels"},
		{buildEventJSON(`"data":` + buildNestedArray(100_000)), 422, "limit of 200 levels"},
		{buildEventJSON(`"data":"` + strings.Repeat("x", 1<<20-1) + `"`), 413, "1 MiB"},
	} {
		response := n.Do("POST", "/v1/events", c.body).RequireStatus(c.status)
		require.Equal(t, "application/problem+json", response.Header.Get("Content-Type"))
		require.Contains(t, response.Object()["detail"], c.detail)
	}
	n.WithHeader("Content-Type", "text/plain").Do("POST", "/v1/events", buildEventJSON(`"data":1`)).RequireStatus(415)
	require.Zero(t, countStoredEvents(t, n))

	n.WithHeader("Content-Type", "application/json; charset=UTF-8").Do("POST", "/v1/events",
		"\uFEFF"+buildEventJSON(`"data":`+buildNestedArray(200))+"\r\n").RequireStatus(202)
}

func TestInvalidEventDoesNotFailConcurrentRequests(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	n.Publish("acme", "pet.adopted", `"first"`, testkit.Object{"idempotencyKey": "taken"})
	testdb.Exec(t, n.DatabaseURL, `ALTER TABLE hookline.events ADD CHECK (ordering_key <> 'poison')`)
	members := map[int]string{10: `"data":1,"nonsense":1`, 20: `"data":1,"idempotencyKey":"taken"`, 30: `"data":1,"orderingKey":"poison"`}
	for i, response := range sendConcurrently(50, func(i int) testkit.Response {
		return n.Do("POST", "/v1/events", buildEventJSON(cmp.Or(members[i], `"data":1`)))
	}) {
		response.RequireStatus(cmp.Or(map[int]int{10: 422, 20: 422, 30: 500}[i], 202))
	}
	require.Equal(t, 1+47, countStoredEvents(t, n))
}

func TestIdempotencyKeyDeduplicatesAcrossNodes(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	nodes := []*testkit.Node{n, testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))}
	n.Subscribe(testkit.Object{"url": receiver.URL})
	for round := range 5 {
		ids, originalCount := map[any]bool{}, 0
		for _, response := range sendConcurrently(20, func(i int) testkit.Response {
			body := buildEventJSON(`"occurredAt":"2026-03-13T17:30:00.123456789+07:00","data":[1,` + strings.Repeat(" ", i) + `2]`)
			return nodes[i%2].WithHeader("Idempotency-Key", fmt.Sprint(round)).Do("POST", "/v1/events", body)
		}) {
			accepted := response.RequireStatus(202).Object()
			require.EqualValues(t, 1, accepted["deliveries"])
			ids[accepted["id"]] = true
			if accepted["repeat"] == nil {
				originalCount++
			}
		}
		require.Len(t, ids, 1)
		require.Equal(t, 1, originalCount)
	}
	n.WaitForDeliveries("status=succeeded", 5)
	require.Len(t, receiver.GetRequests(), 5)

	n.Do("POST", "/v1/events", buildEventJSON(`"data":"other","idempotencyKey":"0"`)).RequireStatus(422)
	n.Publish("another", "pet.adopted", `"other"`, testkit.Object{"idempotencyKey": "0"})
	require.Equal(t, 6, countStoredEvents(t, n))
}

func TestBatchIsAtomic(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	buildBatch := func(events ...string) string { return `{"events":[` + strings.Join(events, ",") + `]}` }
	a, b := buildEventJSON(`"data":1,"externalId":"a"`), buildEventJSON(`"data":2`)
	for field, body := range map[string]string{
		"events":               buildBatch(),
		"events[1].data":       buildBatch(a, buildEventJSON(`"externalId":"b"`)),
		"events[1].extra":      buildBatch(a, buildEventJSON(`"extra":1`)),
		"events[2].externalId": buildBatch(a, b, buildEventJSON(`"data":"other","externalId":"a"`)),
	} {
		require.Equal(t, field, n.Do("POST", "/v1/events/batch", body).RequireStatus(422).Object()["field"])
	}
	n.Do("POST", "/v1/events/batch", buildBatch(slices.Repeat([]string{b}, 1001)...)).RequireStatus(413)
	require.Zero(t, countStoredEvents(t, n))

	var first, repeated struct{ Items []struct{ ID string } }
	n.WithHeader("Idempotency-Key", "k").Do("POST", "/v1/events/batch", buildBatch(a, b, a, b)).RequireStatus(202).Decode(&first)
	n.WithHeader("Idempotency-Key", "k").Do("POST", "/v1/events/batch", buildBatch(a, b, a, b)).RequireStatus(202).Decode(&repeated)
	require.Equal(t, first, repeated)
	require.Equal(t, first.Items[0], first.Items[2])
	require.Equal(t, 3, countStoredEvents(t, n))
}

func TestPublishRollsBackIfJobInsertFails(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	n.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})
	testdb.Exec(t, n.DatabaseURL, `ALTER TABLE hookline.river_job ADD CHECK (kind <> 'deliver')`)
	n.Do("POST", "/v1/events", buildEventJSON(`"data":1`)).RequireStatus(500)
	require.Zero(t, countStoredEvents(t, n))
	require.Empty(t, n.List("/v1/deliveries"))
}

func TestNewSubscriptionMatchesNextEventOnEveryNode(t *testing.T) {
	t.Parallel()
	withAPIRole := func(c *node.Config) { c.Role = node.RoleAPI }
	n, receiver := testkit.StartNode(t, withAPIRole), testkit.NewReceiver(t, nil)
	other := testkit.StartNode(t, withAPIRole, testkit.WithDatabase(n.DatabaseURL))
	for expected := range 4 {
		require.EqualValues(t, expected, other.Do("POST", "/v1/events", buildEventJSON(`"data":1`)).RequireStatus(202).Object()["deliveries"])
		n.Subscribe(testkit.Object{"url": receiver.URL, "events": []string{"pet.*"}})
		n.Subscribe(testkit.Object{"url": receiver.URL, "events": []string{"pet", "pets.*"}})
	}
}

func TestStaleRouteCacheCausesOneRetryAndNoFailedRequest(t *testing.T) {
	t.Parallel()
	n, receiver := testkit.StartNode(t), testkit.NewReceiver(t, nil)
	// The sequence counts the failures, because nextval is not rolled back.
	testdb.Exec(t, n.DatabaseURL, `CREATE SEQUENCE failures; CREATE OR REPLACE FUNCTION hookline.routes_changed() RETURNS void
		LANGUAGE plpgsql AS $$ BEGIN PERFORM nextval('public.failures'); RAISE serialization_failure; END $$`)
	for range 4 {
		n.Subscribe(testkit.Object{"url": receiver.URL})
		n.Publish("acme", "a", "1")
		n.Publish("acme", "a", "2")
	}
	n.WaitForDeliveries("status=succeeded", 2*(1+2+3+4))
	require.Equal(t, 8, countStoredEvents(t, n))
	require.Equal(t, 2, testdb.QueryValue[int](t, n.DatabaseURL, `SELECT nextval('failures')`))
}
