package model_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/internal/model"
)

func TestExpandPatternsAgreesWithMatches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a_./]{1,4}`).Draw(t, "name")
		pattern := model.Pattern(rapid.StringMatching(`\*|a[a_./\[\]]{0,2}([./]\*)?`).Draw(t, "pattern"))
		require.NoError(t, pattern.Validate("events"))
		names, prefixes := model.ExpandPatterns(pattern)
		expected := slices.Contains(names, name) || slices.ContainsFunc(prefixes,
			func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		require.Equal(t, expected, pattern.Matches(name))
		if prefix, isWildcard := pattern.Prefix(); name == prefix || isWildcard && strings.HasPrefix(name, prefix) {
			require.True(t, pattern.Matches(name), "a literal match")
		}
	})
}

func TestMalformedProviderPatternsAreRejected(t *testing.T) {
	for _, pattern := range []model.Pattern{"/*", "a/*/b", "a[*]", "[order.paid]", "a b"} {
		require.Error(t, pattern.Validate("events"), pattern)
	}
}

func TestWildcardMatchesOnlyWholeSegments(t *testing.T) {
	require.True(t, model.Pattern("order.*").Matches("order.item.added"))
	require.True(t, model.Pattern("*").Matches("order"))
	for _, name := range []string{"order", "orders.paid", "Order.paid"} {
		require.False(t, model.Pattern("order.*").Matches(name), name)
	}
	for _, pattern := range []model.Pattern{"", "order*", "*.paid", "a.*.b", ".*", "**"} {
		require.Error(t, pattern.Validate("events"), pattern)
	}
}
