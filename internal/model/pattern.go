package model

import (
	"slices"
	"strings"
)

// A Pattern selects events by name. It is a name, "*", or a prefix that ends in ".*" or "/*".
//
// Providers' own names work as patterns. ".*" also matches after a "/", which is Shopify's
// separator, and a square bracket, as in Stripe's account[requirements].updated, matches the "_"
// that Source.NewEvent replaces it with.
type Pattern string

var bracketReplacer = strings.NewReplacer("[", "_", "]", "_")

// normalize returns the pattern in the character set of event names.
func (p Pattern) normalize() string { return bracketReplacer.Replace(string(p)) }

// Validate returns a CodeInvalid error for the field unless the pattern is well formed.
func (p Pattern) Validate(field string) error {
	name := p.normalize()
	if strings.HasSuffix(name, ".*") || strings.HasSuffix(name, "/*") {
		name = name[:len(name)-len(".*")]
	}
	// A leading bracket is a JSON array that was given in place of one pattern.
	if p != "*" && (ValidateEventName(field, name) != nil || p[0] == '[') {
		return Errorf(CodeInvalid, field, "must be an event's name, *, or a prefix ending in .* or /* such as order.*")
	}
	return nil
}

// Prefix returns the literal text before the "*", and false if the pattern is a plain name. To
// select events, use Matches or ExpandPatterns.
func (p Pattern) Prefix() (string, bool) { return strings.CutSuffix(string(p), "*") }

// Matches reports whether the pattern selects the name.
func (p Pattern) Matches(name string) bool {
	prefix, isWildcard := strings.CutSuffix(p.normalize(), "*")
	if !isWildcard {
		return prefix == name
	}
	if stem, endsInDot := strings.CutSuffix(prefix, "."); endsInDot {
		suffix, hasStem := strings.CutPrefix(name, stem)
		return hasStem && suffix != "" && (suffix[0] == '.' || suffix[0] == '/')
	}
	return strings.HasPrefix(name, prefix)
}

// MatchesAny reports whether one of the patterns selects the name.
func MatchesAny(patterns []Pattern, name string) bool {
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.Matches(name) })
}

// ExpandPatterns translates patterns for SQL: MatchesAny is true exactly for an event name that is
// in names or starts with one of prefixes. Neither result is nil. The prefixes of one pattern are
// ascending and adjacent in byte order, so one index range covers them.
func ExpandPatterns(patterns ...Pattern) (names, prefixes []string) {
	names, prefixes = []string{}, []string{}
	for _, pattern := range patterns {
		prefix, isWildcard := strings.CutSuffix(pattern.normalize(), "*")
		if !isWildcard {
			names = append(names, prefix)
			continue
		}
		prefixes = append(prefixes, prefix)
		if stem, endsInDot := strings.CutSuffix(prefix, "."); endsInDot {
			prefixes = append(prefixes, stem+"/")
		}
	}
	return names, prefixes
}
