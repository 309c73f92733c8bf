package message

import (
	"bytes"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
)

const maxEscapeDepth = 6

// escapeSequence matches an HTML character reference, a percent-encoded byte or a JSON escape.
var escapeSequence = regexp.MustCompile(`&#?\w+;|%[[:xdigit:]]{2}|(?:\\u[[:xdigit:]]{4})+|\\["\\/bfnrt]`)

// unescapeOnce decodes one level of escapeSequence.
func unescapeOnce(text []byte) []byte {
	return escapeSequence.ReplaceAllFunc(text, func(sequence []byte) []byte {
		var decoded string
		switch sequence[0] { // the pattern guarantees that neither decoder fails
		case '&':
			decoded = html.UnescapeString(string(sequence))
		case '%':
			decoded, _ = url.PathUnescape(string(sequence))
		default:
			_ = json.Unmarshal([]byte(`"`+string(sequence)+`"`), &decoded)
		}
		return []byte(decoded)
	})
}

// unescapeFully decodes up to maxEscapeDepth levels of escapeSequence.
func unescapeFully(text []byte) []byte {
	for range maxEscapeDepth {
		if !bytes.ContainsAny(text, `&%\`) {
			break
		}
		unescaped := unescapeOnce(text)
		if bytes.Equal(unescaped, text) {
			break
		}
		text = unescaped
	}
	return text
}
