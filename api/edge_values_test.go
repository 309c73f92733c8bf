package api_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
)

var (
	edgeStrings = []string{
		"a\x00", "\xff", `%_\'*`, "-1", strings.Repeat("é9", 3000),
		"0000-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "0001-01-01T00:00:01Z",
	}
	edgeJSONValues = []string{
		`null`, `99999999999`, `[null]`, `["\u0000"]`, `{"\u0000":"\ud800"}`, `{"header":"\u0000","id":"\u0000"}`, `"2562047h"`,
	}
)

// Every parameter and field in the OpenAPI document is set to each edge value in an otherwise valid request.
func TestEdgeValuesCauseNoInternalError(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	var document struct {
		Paths map[string]map[string]struct {
			Parameters  []struct{ Name, In string }
			RequestBody struct {
				Content map[string]struct {
					Schema struct {
						Ref string `json:"$ref"`
					}
				}
			}
		}
		Components struct {
			Schemas map[string]struct{ Properties testkit.Object }
		}
	}
	n.Do("GET", "/openapi.json", nil).Decode(&document)
	endpoint := testkit.NewReceiver(t, nil)
	endpoint.SetStatus(http.StatusBadRequest)
	for template, operations := range document.Paths {
		for method, operation := range operations {
			valid := findValidRequest(t, strings.ToUpper(method)+" "+template)
			fixture := newCustomerFixture(n, endpoint.URL)
			assertNoInternalError := func(request, body string) {
				response := fixture.sendRequest(n.Client, accessCase{request: request, body: body})
				assert.Less(t, response.Status, 500, "%.100s %.200s", request, body)
				assert.True(t, len(response.Body) == 0 || json.Valid(response.Body), "%.100s %.200s", request, body)
			}
			route, _, _ := strings.Cut(valid.request, "?")
			for _, text := range edgeStrings {
				for _, p := range operation.Parameters {
					switch p.In {
					case "query":
						assertNoInternalError(route+"?"+p.Name+"="+url.QueryEscape(text), valid.body)
					case "path":
						assertNoInternalError(placeholderPattern.ReplaceAllLiteralString(route, url.PathEscape(text)), valid.body)
					}
				}
			}
			body := path.Base(operation.RequestBody.Content["application/json"].Schema.Ref)
			for field := range document.Components.Schemas[body].Properties {
				for _, edgeBody := range buildEdgeValueBodies(t, valid.body, field) {
					assertNoInternalError(route, edgeBody)
				}
			}
		}
	}
	for _, list := range []string{"events", "deliveries", "redeliveries", "subscriptions", "sources", "audit-log"} {
		require.NotEmpty(t, n.List("/v1/"+list+"?limit=500"), "accepted values must be readable")
	}
}

func findValidRequest(t *testing.T, route string) accessCase {
	t.Helper()
	for _, testCase := range accessCases {
		if testCase.getRoute() == placeholderPattern.ReplaceAllString(route, "{}") {
			return testCase
		}
	}
	t.Fatalf("%s has no row in accessCases", route)
	return accessCase{}
}

// buildEdgeValueBodies returns one copy of body for each edge value, with field set to that value.
func buildEdgeValueBodies(t *testing.T, body, field string) (bodies []string) {
	t.Helper()
	valid := testkit.Object{}
	if body != "" {
		require.NoError(t, json.Unmarshal([]byte(body), &valid))
	}
	appendBody := func(value any) {
		edgeBody := maps.Clone(valid)
		edgeBody[field] = value
		text, err := json.Marshal(edgeBody)
		require.NoError(t, err)
		bodies = append(bodies, string(text))
	}
	for _, text := range edgeStrings {
		appendBody(text)
	}
	for _, text := range edgeJSONValues {
		appendBody(json.RawMessage(text))
	}
	return bodies
}
