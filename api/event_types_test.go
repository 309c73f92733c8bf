package api_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
)

func TestEventTypeIsStoredVerbatim(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	const example = `{"b":10.50,"a":"<b>&\u0000"}`
	n.Do("PUT", "/v1/event-types/orders/paid", `{"description":"Paid.","schema":{"type": "object"},"example":`+example+`}`).RequireStatus(200)
	for _, path := range []string{"/v1/event-types/orders/paid", "/v1/event-types/orders%2Fpaid", "/v1/event-types"} {
		require.Contains(t, string(n.Do("GET", path, nil).RequireStatus(200).Body),
			`"name":"orders/paid","description":"Paid.","schema":{"type":"object"},"example":`+example)
	}
	n.Do("PUT", "/v1/event-types/orders%2Fpaid", `{"schema":null}`).RequireStatus(200)
	require.NotContains(t, n.Do("GET", "/v1/event-types/orders/paid", nil).Object(), "schema")

	for body, field := range map[string]string{
		`{"schema":{"type":"text"}}`:                                       "schema.type",
		`{"schema":{"$ref":"other.json"}}`:                                 "schema",
		`{"schema":{"items":{"type":"string"}},"example":["a",1]}`:         "example.1",
		`{"schema":{"$defs":{"a":{"$ref":"#"}},"$ref":"#"},"example":"a"}`: "example",
	} {
		requireProblem(t, n.Do("PUT", "/v1/event-types/bad", body), 422, field)
	}
	requireProblem(t, n.Do("PUT", "/v1/event-types/hookline.test", `{}`), 422, "name")
	requireProblem(t, n.Do("PUT", "/v1/event-types/a%20b", `{}`), 422, "name")

	n.Do("DELETE", "/v1/event-types/orders/paid", nil).RequireStatus(204)
	requireProblem(t, n.Do("DELETE", "/v1/event-types/orders/paid", nil), 404, "")
	require.Empty(t, n.List("/v1/event-types"))
}

func TestEventsAreValidatedAgainstEventTypeSchema(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	other := testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
	const event = `{"customer":"acme","event":"pet.adopted","data":{"petId":7}}`
	for _, step := range []struct {
		method, body string
		status       int
	}{
		{"PUT", `{"description":"No schema yet."}`, 202},
		{"PUT", `{"schema":{"properties":{"petId":{"type":"string"}}}}`, 422},
		{"PUT", `{"schema":{"properties":{"petId":{"type":"integer"}}}}`, 202},
		{"PUT", `{"schema":{"properties":{"petId":{"minimum":8}}}}`, 422},
		{"DELETE", ``, 202},
	} {
		require.Less(t, n.Do(step.method, "/v1/event-types/pet.adopted", step.body).Status, 300)
		response := n.Do("POST", "/v1/events", event).RequireStatus(step.status)
		if step.status == 422 {
			requireProblem(t, response, 422, "data.petId")
			requireProblem(t, n.Do("POST", "/v1/events/batch", `{"events":[{"customer":"acme","event":"other","data":1},`+event+`]}`), 422,
				"events[1].data.petId")
		}
		testkit.WaitUntil(t, "the other node", func() bool { return other.Do("POST", "/v1/events", event).Status == step.status })
	}
}
