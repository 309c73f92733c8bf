package schema

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCompileRejectsExternalReferences(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the schema's URL was fetched") }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "pet.json")
	require.NoError(t, os.WriteFile(file, []byte(`{}`), 0o600))
	for _, text := range []string{
		`{"$ref":"` + server.URL + `"}`, `{"$schema":"` + server.URL + `"}`, `{"$ref":"file://` + file + `"}`, `{"$ref":"` + file + `"}`,
		`{"$id":"file://` + filepath.Dir(file) + `/","items":{"$ref":"pet.json"}}`, `{"$ref":"pet.json"}`,
	} {
		_, err := Compile([]byte(text))
		require.ErrorContains(t, err, "schema: refers to a URL or a file", text)
	}
}

func TestCompileErrorNamesTheInvalidKeyword(t *testing.T) {
	t.Parallel()
	for text, expected := range map[string]string{
		`{"properties":{"a":{"type":"text"}}}`: "schema.properties.a.type: is not a JSON Schema",
		`{"pattern":"(?=x)"}`:                  "schema.pattern: is not a JSON Schema",
		`{"$ref":"#/$defs/missing"}`:           "#/$defs/missing",
		`[]`:                                   "schema: is not a JSON Schema",
	} {
		_, err := Compile([]byte(text))
		require.ErrorContains(t, err, expected)
	}
}

func TestValidationErrorNamesThePathButNotTheValue(t *testing.T) {
	t.Parallel()
	s, err := Compile([]byte(`{"$schema":"http://json-schema.org/draft-07/schema#","required":["id"],
		"definitions":{"code":{"pattern":"^[a-z]+$"}},
		"properties":{"id":{"type":"integer","maximum":9007199254740992},"mail":{"format":"email"},
			"size":{"enum":["s","m"]},"codes":{"items":{"$ref":"#/definitions/code"}}}}`))
	require.NoError(t, err)
	require.NoError(t, s.Validate("data", []byte(`{"id":9007199254740992,"codes":["a"]}`)))
	const summary = ": does not match the event type's schema: "
	for data, expected := range map[string]string{
		`{}`:                              "data" + summary + "missing property 'id'",
		`{"id":"SECRET"}`:                 "data.id" + summary + "got string, want integer",
		`{"id":9007199254740993}`:         "data.id" + summary + `it fails "maximum"`,
		`{"id":1,"mail":"SECRET"}`:        "data.mail" + summary + "it must be a valid email",
		`{"id":1,"size":"SECRET"}`:        "data.size" + summary + "value must be one of 's', 'm'",
		`{"id":1,"codes":["a","SECRET"]}`: "data.codes.1" + summary + `it must match "^[a-z]+$"`,
	} {
		require.EqualError(t, s.Validate("data", []byte(data)), expected)
	}
}

func TestValidateRejectsOversizedNumbers(t *testing.T) {
	t.Parallel()
	s, err := Compile([]byte(`{"items":{"type":["integer","string"],"minimum":0,"multipleOf":3},"uniqueItems":true}`))
	require.NoError(t, err)
	require.NoError(t, s.Validate("data", []byte(`[3e300,"1e999999999","\"1e999999999"]`)))
	for _, data := range []string{`[1e999999999]`, `[1e-999999]`, `[3E+999999]`} {
		require.ErrorContains(t, s.Validate("data", []byte(data)), "number", data)
	}
}
