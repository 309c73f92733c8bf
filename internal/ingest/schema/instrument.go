package schema

import (
	"maps"
	"net/url"
	"reflect"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// instrumentSchemas makes every schema that is reachable from roots run through a meteredSchema.
func instrumentSchemas(roots []*jsonschema.Schema) {
	visited := map[*jsonschema.Schema]bool{nil: true}
	for pending := roots; len(pending) > 0; pending = pending[1:] {
		if s := pending[0]; !visited[s] {
			visited[s] = true
			pending = append(pending, listSubschemas(s)...)
			instrumentSchema(s)
		}
	}
}

// instrumentSchema moves the keywords of s into a meteredSchema, which becomes its only extension. It
// modifies s in place, because the library also refers to s from unexported fields.
func instrumentSchema(s *jsonschema.Schema) {
	original := new(*s)
	metered := &meteredSchema{original: original, costs: newKeywordCosts(s), propertyNames: s.PropertyNames, uniqueItems: s.UniqueItems}
	original.PropertyNames, original.UniqueItems = nil, false
	if s.Format != nil && s.Format.Name == "regex" {
		original.Format = regexFormat
	}
	if s.Types != nil && slices.Contains(s.Types.ToStrings(), "integer") {
		metered.withoutType = new(*original)
		metered.withoutType.Types = nil
	}
	for _, field := range reflect.ValueOf(s).Elem().Fields() {
		if field.CanSet() {
			field.SetZero()
		}
	}
	s.Location, s.RecursiveAnchor, s.DynamicAnchor = original.Location, original.RecursiveAnchor, original.DynamicAnchor
	s.DraftVersion = 6 // under the other drafts, the library copies each string that it validates
	s.Extensions = []jsonschema.SchemaExt{metered}
}

// regexFormat only parses a pattern. The library compiles it, which for a few kilobytes of x{1000} takes over 100 MiB.
var regexFormat = &jsonschema.Format{Name: "regex", Validate: func(value any) error {
	pattern, _ := value.(string)
	_, err := syntax.Parse(pattern, syntax.Perl)
	return err
}}

// listSubschemas returns the schemas that s applies directly. Some elements are nil.
func listSubschemas(s *jsonschema.Schema) []*jsonschema.Schema {
	subschemas := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems, []*jsonschema.Schema{
		s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else, s.PropertyNames, s.UnevaluatedProperties,
		s.Contains, s.Items2020, s.UnevaluatedItems, s.ContentSchema,
	})
	if s.DynamicRef != nil {
		subschemas = append(subschemas, s.DynamicRef.Ref)
	}
	subschemas = slices.AppendSeq(subschemas, maps.Values(s.Properties))
	subschemas = slices.AppendSeq(subschemas, maps.Values(s.PatternProperties))
	subschemas = slices.AppendSeq(subschemas, maps.Values(s.DependentSchemas))
	for _, keyword := range slices.AppendSeq([]any{s.Items, s.AdditionalItems, s.AdditionalProperties}, maps.Values(s.Dependencies)) {
		switch keyword := keyword.(type) {
		case *jsonschema.Schema:
			subschemas = append(subschemas, keyword)
		case []*jsonschema.Schema:
			subschemas = append(subschemas, keyword...)
		}
	}
	return subschemas
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// listDynamicAnchors returns the URL of each object with a $dynamicAnchor in value, whose own URL is
// location. A $dynamicRef can lead to those although listSubschemas does not.
func listDynamicAnchors(value any, location string) (locations []string) {
	switch value := value.(type) {
	case map[string]any:
		if _, hasAnchor := value["$dynamicAnchor"].(string); hasAnchor {
			locations = append(locations, location)
		}
		for name, member := range value {
			locations = append(locations, listDynamicAnchors(member, location+"/"+url.PathEscape(pointerEscaper.Replace(name)))...)
		}
	case []any:
		for i, item := range value {
			locations = append(locations, listDynamicAnchors(item, location+"/"+strconv.Itoa(i))...)
		}
	}
	return locations
}
