package model

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// ValidateLine validates a single line of user-supplied text, which may be empty.
func ValidateLine(field, text string) error {
	switch {
	case utf8.RuneCountInString(text) > MaxNameLength:
		return Errorf(CodeInvalid, field, "is longer than the limit of %d characters", MaxNameLength)
	case !utf8.ValidString(text):
		return Errorf(CodeInvalid, field, "is not UTF-8")
	case strings.ContainsFunc(text, unicode.IsControl):
		return Errorf(CodeInvalid, field, "has a control character")
	}
	return nil
}

// ValidateEventName validates the name of an event.
func ValidateEventName(field, name string) error {
	if !IsValidName(name, "_-.:/") {
		return Errorf(CodeInvalid, field, "must be 1 to %d letters, digits and _ - . : /", MaxNameLength)
	}
	return nil
}

// IsValidName reports whether name consists of 1 to MaxNameLength ASCII letters, digits and characters of
// punctuation.
func IsValidName(name, punctuation string) bool {
	return name != "" && len(name) <= MaxNameLength && !strings.ContainsFunc(name, func(r rune) bool { return !isNameRune(r, punctuation) })
}

func isNameRune(r rune, punctuation string) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(punctuation, r)
}

// ValidateText validates user-supplied text of at most maxLength characters, which may be empty or have
// several lines.
func ValidateText(field, text string, maxLength int) error {
	switch {
	case utf8.RuneCountInString(text) > maxLength:
		return Errorf(CodeInvalid, field, "is longer than the limit of %d characters", maxLength)
	case !utf8.ValidString(text):
		return Errorf(CodeInvalid, field, "is not UTF-8")
	case strings.ContainsRune(text, 0):
		return Errorf(CodeInvalid, field, "has a NUL character")
	}
	return nil
}
