package model

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// ListPathCredentials returns the segments of rawURL's path that could be tokens, in order and without
// percent-decoding.
func ListPathCredentials(rawURL string) []string {
	_, credentials := redactPath(splitURL(rawURL).path)
	return credentials
}

var (
	// credentialPrefix matches a path whose next segment is a credential even if it reads as a word.
	// The second alternative is Zapier's, whose tokens may be five letters.
	credentialPrefix = regexp.MustCompile(`(?i)/(token|secret|key|api[-_]?key|password|hooks/(catch|standard)/\d+)$`)
	// accountID matches a numeric id, or a Slack team or bot id.
	accountID = regexp.MustCompile(`^(\d+|[TB][A-Z\d]{8,11})$`)
)

// redactPath replaces each segment that could be a token with Redacted, and returns those segments.
// It is idempotent. An account id that precedes a token is kept, as only it distinguishes the
// redacted URLs of one provider.
func redactPath(path string) (redacted string, credentials []string) {
	segments := strings.Split(path, "/")
	end := len(path)
	for i, segment := range slices.Backward(segments) {
		prefix := path[:max(end-len(segment)-1, 0)]
		end = len(prefix)
		if segment == "" || len(credentials) > 0 && accountID.MatchString(segment) {
			continue
		}
		if segment == Redacted || !isReadableSegment(segment) || credentialPrefix.MatchString(prefix) {
			segments[i] = Redacted
			credentials = append(credentials, segment)
		}
	}
	slices.Reverse(credentials)
	return strings.Join(segments, "/"), credentials
}

var (
	// namePart matches the text between separators in a name: an abbreviation, a year, an API
	// version, or words in lower, upper or camel case with an optional short number.
	namePart = regexp.MustCompile(`^(.{1,3}|\d{4}|v\d+(alpha|beta)\d*|([\p{Ll}\p{Lo}\pM]+|\p{Lu}+|` +
		`(\p{Ll}{2,})?(\p{Lu}\p{Ll}{2,})+(ID|Id|API|URL|V)?)\d{0,2})$`)
	nameWord = regexp.MustCompile(`[A-Z]?[a-z]{3,}|[A-Z]{4,}`)
	hexToken = regexp.MustCompile(`(?i)[\da-f]{8}`)
)

// isReadableSegment reports whether a path segment is a name made of words. Everything else could
// be a token, so an unknown token format is redacted by default.
func isReadableSegment(segment string) bool {
	const maxShortLength, maxDigitCount = 4, 8 // a date has 8 digits
	text, err := url.PathUnescape(segment)
	if len(segment) <= maxShortLength {
		return true
	}
	if err != nil || hexToken.MatchString(text) {
		return false
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("-_. ", r) }) {
		if !namePart.MatchString(part) {
			return false
		}
	}
	digitCount := 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digitCount++
		}
	}
	return digitCount <= maxDigitCount && hasCommonBigrams(nameWord.FindAllString(text, -1))
}

// commonSuccessors lists, for each letter from a to z, the letters that commonly follow it in a word.
var commonSuccessors = [26]string{
	"bcdfgiklmnprstuvwxyz", "aehilorsuy", "acehiklortuy", "adegilmorsuvy", "abcdefgilmnpqrstvwxy", "aefilortuy",
	"aeghilnorsu", "aeiortuy", "abcdefglmnoprstvxz", "aeosu", "aeiosu", "adefilostuy", "abeimopsuy",
	"acdefgiknostuvy", "abcdfgiklmnoprstuvwxy", "adehiloprstuy", "u", "acdegiklmnorstuvy", "acehiklmopstuwy",
	"acehilorstuwy", "abcdegilmnprst", "aeio", "aehinos", "ceipt", "emnops", "aeio",
}

// hasCommonBigrams distinguishes words from random letters, of whose bigrams 60% are uncommon. It
// allows a few uncommon ones, which compound words and brand names have.
func hasCommonBigrams(words []string) bool {
	bigramCount, uncommonCount := 0, 0
	for _, word := range words {
		word = strings.ToLower(word)
		for i := 1; i < len(word); i++ {
			bigramCount++
			if strings.IndexByte(commonSuccessors[word[i-1]-'a'], word[i]) < 0 {
				uncommonCount++
			}
		}
	}
	return uncommonCount <= 1+bigramCount/12
}
