package api_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
)

func TestDocsReferenceNoExternalResources(t *testing.T) {
	t.Parallel()
	anonymous := testkit.StartNode(t).WithKey("")
	response := anonymous.Do("GET", "/openapi.json", nil).RequireStatus(200)
	var document struct {
		OpenAPI    string
		Components struct{ Schemas map[string]json.RawMessage }
	}
	response.Decode(&document)
	require.Equal(t, "3.1.0", document.OpenAPI)
	require.NotContains(t, string(response.Body), `"$schema"`)
	for _, ref := range regexp.MustCompile(`"\$ref":"([^"]*)"`).FindAllSubmatch(response.Body, -1) {
		require.Contains(t, document.Components.Schemas, strings.TrimPrefix(string(ref[1]), "#/components/schemas/"))
	}

	assets := regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllSubmatch(anonymous.Do("GET", "/docs", nil).RequireStatus(200).Body, -1)
	require.NotEmpty(t, assets)
	for _, asset := range assets {
		require.Regexp(t, `^/docs/`, string(asset[1]))
		require.NotEmpty(t, anonymous.Do("GET", string(asset[1]), nil).RequireStatus(200).Body)
	}
}
