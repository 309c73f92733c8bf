package web

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// These limit the preview of a payload, so that a large one does not slow down the browser.
const (
	maxPreviewBytes  = 32 << 10
	maxPreviewTokens = 5000
	maxIndentDepth   = 20 // deeper levels are not indented further
)

// A jsonPreview is indented JSON, split into tokens for syntax highlighting.
type jsonPreview struct {
	Tokens      []jsonToken
	Size        int
	IsTruncated bool // Tokens cover only a prefix of the Size bytes
}

// A jsonToken is a part of a jsonPreview. Kind is its CSS class, and is empty for punctuation.
type jsonToken struct{ Kind, Text string }

// jsonTokenPattern also matches a truncated string, which has no closing quote.
var jsonTokenPattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"?|\{\}|\[\]|[{}\[\],:]|[^"{}\[\],:\s]+`)

// newJSONPreview indents data without decoding it, which preserves key order, number formats and escape sequences.
func newJSONPreview(data []byte) jsonPreview {
	// truncateUTF8 reads the byte at index maxPreviewBytes to find a character boundary.
	prefix := truncateUTF8(string(data[:min(len(data), maxPreviewBytes+1)]), maxPreviewBytes)
	tokens := jsonTokenPattern.FindAllString(prefix, maxPreviewTokens+1) // the extra token shows that there are more
	preview := jsonPreview{Size: len(data), IsTruncated: len(prefix) < len(data) || len(tokens) > maxPreviewTokens}
	tokens = tokens[:min(len(tokens), maxPreviewTokens)]
	depth := 0
	getLineBreak := func() string { return "\n" + strings.Repeat("  ", max(0, min(depth, maxIndentDepth))) }
	for i, text := range tokens {
		kind := ""
		switch {
		case text == "{" || text == "[":
			depth++
			text += getLineBreak()
		case text == "}" || text == "]":
			depth--
			text = getLineBreak() + text
		case text == ",":
			text += getLineBreak()
		case text == ":":
			text += " "
		case text == "{}" || text == "[]":
		case text[0] != '"':
			kind = "literal"
		case i+1 < len(tokens) && tokens[i+1] == ":":
			kind = "key"
		default:
			kind = "string"
		}
		preview.Tokens = append(preview.Tokens, jsonToken{Kind: kind, Text: text})
	}
	return preview
}

// truncateUTF8 returns at most maxBytes of text, ending at a character boundary.
func truncateUTF8(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	for maxBytes > 0 && !utf8.RuneStart(text[maxBytes]) {
		maxBytes--
	}
	return text[:maxBytes]
}
