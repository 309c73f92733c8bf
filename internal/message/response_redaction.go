package message

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"example.com/hookline/internal/model"
)

// A CredentialMask finds only the encodings that it knows. An actor who may not see credentials
// therefore gets an allowlist as well: words and short numbers are shown, and nothing else.

// plainWord matches a lowercase, capitalized or camelCase word, an acronym, text in a script without case, a number
// of up to 4 digits, or "h" or "v" and a digit, as in h1 and v2.
const plainWord = `(?:\p{Lu}?[\p{Ll}\p{M}]{1,20}(?:\p{Lu}\p{Ll}{2,20}|I[dD])*|\p{Lu}{1,15}|[\p{Lo}\p{Lm}\p{M}]+|\d{1,4}|[hv]\d)`

var (
	// textField matches the text between white space, quotes and brackets.
	textField = regexp.MustCompile(`[^\s"\x60<>{}\[\](),，。、]+`)
	// plainField matches a textField of words and punctuation. Base64, hex and random tokens do not match.
	plainField = regexp.MustCompile(`^[-_./:;'’!?=*#&|]*(?:` + plainWord + `[-_./:;'’!?=*#&|]+)*` + plainWord + `?$`)
	// undecodedText matches evidence of an encoding that unescapeFully does not reverse.
	undecodedText = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\x{fffd}]` + // binary, compressed or not UTF-8
		`|\\|%[[:xdigit:]u]|&#|&\w+;` + // an unknown escape sequence
		`|(?:\b(?:[[:xdigit:]]{2}|\d{3}|\w)\b[\s,"':]+){5}`) // a list of byte values or characters
)

// RedactResponse restricts attempt.ResponseBody, which a CredentialMask has been applied to, to what an
// actor without PermissionEditSubscriptions may see. It replaces every field that could be a token with
// model.Redacted, and withholds the whole body if it is in an unknown encoding.
func RedactResponse(attempt *model.Attempt) {
	body := attempt.ResponseBody
	if len(body) == model.MaxResponseBodyBytes { // truncation may have split a character
		body = bytes.TrimRightFunc(body, func(r rune) bool { return r == utf8.RuneError })
	}
	text := body
	// If RequestRecord is empty, the mask was applied to the body without unescaping it, and the credentials
	// may have been replaced since. Any escape sequence could be part of a credential, so the body stays escaped.
	if attempt.RequestRecord != "" {
		text = unescapeFully(body)
	}
	if undecodedText.Match(text) {
		attempt.ResponseBody, attempt.ResponseBodyHidden = nil, true
		return
	}
	redacted := textField.ReplaceAllFunc(text, func(field []byte) []byte {
		if plainField.Match(field) {
			return field
		}
		return []byte(model.Redacted)
	})
	if !bytes.Equal(redacted, text) {
		attempt.ResponseBody = redacted
	}
}
