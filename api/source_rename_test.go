package api_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
)

func TestSourceRenameRequiresConfirmation(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	source := n.Do("POST", "/v1/sources",
		`{"name":"store","customer":"acme","provider":"github","secret":"the provider's secret"}`).RequireStatus(201).Object()
	path := fmt.Sprint("/v1/sources/", source["id"])
	subscribe := func(customer, filter string, patterns ...string) string {
		return n.Subscribe(testkit.Object{"customer": customer, "url": "https://client.example/", "filter": filter, "events": patterns}).ID
	}
	unaffected := []string{
		subscribe("acme", "", "*"),
		subscribe("acme", `data.event == "sale" && data["event"] != ""`, "*"),
		subscribe("acme", "", "store.sale", "store.refund.*", "pos.*"),
		subscribe("acme", `event != "stores.sale"`, "stores.*"),
		subscribe("globex", "", "store.*"),
		subscribe("acme", "", "store.*"),
	}
	n.Do("DELETE", "/v1/subscriptions/"+unaffected[5], nil).RequireStatus(204)
	n.Do("PUT", "/v1/event-types/store.unchecked", `{}`).RequireStatus(200)
	n.Do("PATCH", path, `{"name":"pos"}`).RequireStatus(200)
	n.Do("PATCH", path, `{"name":"store"}`).RequireStatus(409) // only pos.* covers pos.void
	n.Do("PATCH", path, `{"name":"store","confirmRename":true}`).RequireStatus(200)

	n.Do("PUT", "/v1/event-types/store.sale", `{"schema":{"type":"object"}}`).RequireStatus(200)
	n.Do("PUT", "/v1/event-types/pos.void", `{"schema":{"type":"object"}}`).RequireStatus(200)
	affected := []string{
		subscribe("acme", "", "store.*"),
		subscribe("acme", "", "store.*", "pos.sale"),
		subscribe("acme", "", "order.*", "store.sale"),
		subscribe("acme", `event.startsWith("store.")`, "*"),
		fmt.Sprint(n.Do("POST", "/v1/listeners", `{"customer":"acme","events":["store.*"]}`).RequireStatus(201).Object()["id"]),
		"event type store.sale", "event type pos.void",
	}
	detail := requireProblem(t, n.Do("PATCH", path, `{"name":"pos","rateLimit":5}`), 409, "name")
	for _, name := range affected {
		require.Contains(t, detail, name)
	}
	for _, name := range append(unaffected, "store.unchecked") {
		require.NotContains(t, detail, name)
	}
	require.Equal(t, source, n.Do("GET", path, nil).Object())

	requireProblem(t, n.Do("PATCH", path, `{"name":"not valid"}`), 422, "name")
	n.Do("PATCH", path, `{"name":"store","rateLimit":5}`).RequireStatus(200)
	require.Equal(t, "pos", n.Do("PATCH", path, `{"name":"pos","confirmRename":true}`).RequireStatus(200).Object()["name"])
}
