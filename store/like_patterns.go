package store

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"example.com/hookline/internal/model"
)

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// BuildSubstringPattern returns the LIKE pattern that matches any value containing substring.
func BuildSubstringPattern(substring string) string {
	return "%" + likeEscaper.Replace(substring) + "%"
}

// BuildURLPatterns returns the patterns for a case-insensitive substring search of subscriptions.url:
//
//	lower(url COLLATE "C") LIKE ANY (patterns)
//
// The column stores redacted URLs, so the first pattern is redacted too. The unredacted pattern is for
// a substring that ends in an account id, which RedactURL takes for a token when nothing follows it.
func BuildURLPatterns(substring string) []string {
	redacted := cmp.Or(model.RedactURL(substring), substring)
	return slices.Compact([]string{BuildSubstringPattern(toLowerASCII(redacted)), BuildSubstringPattern(toLowerASCII(substring))})
}

// toLowerASCII converts only ASCII letters, like lower() under the collation "C", which queries use for its speed.
func toLowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return r
		}
		return unicode.ToLower(r)
	}, text)
}
