package egress

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

const maxURLBytes = 4096

// A URL is the components of an endpoint's URL, without its user, password and fragment.
type URL struct {
	Scheme        string
	Host, Port    string // Host is ASCII, and Port is never empty
	Authority     string // the value of the Host header
	RequestTarget string // the path and the query, with the user's own percent-encoding
}

var defaultPorts = map[string]string{"https": "443", "http": "80"}

var (
	hostNamePattern = regexp.MustCompile(`^([\w-]+\.)*[\w-]+\.?$`)
	// Some resolvers interpret 2130706433, 127.1 and 0x7f.1 as IPv4 addresses.
	numericHostPattern = regexp.MustCompile(`(?i)(^|\.)(\d+|0x[\da-f]*)\.?$`)
)

// ParseURL parses text, and checks its scheme against the policy. Its errors quote no part of
// text, as any part may be a credential.
func (p Policy) ParseURL(text string) (URL, error) {
	text = strings.TrimSpace(text)
	if len(text) > maxURLBytes {
		return URL{}, fmt.Errorf("the URL is %d bytes; the limit is 4,096", len(text))
	}
	parsed, err := url.Parse(text)
	switch {
	case err != nil:
		return URL{}, errors.New("the URL cannot be read; " +
			"check its host and port, and percent-encode any % and the special characters in a password")
	case defaultPorts[parsed.Scheme] == "" || parsed.Hostname() == "":
		return URL{}, errors.New("the URL must start with https:// and a host")
	case parsed.Scheme == "http" && !p.AllowHTTP:
		return URL{}, errors.New("the URL must use https://; http:// needs HOOKLINE_ALLOW_HTTP")
	}
	result := URL{Scheme: parsed.Scheme, Port: cmp.Or(parsed.Port(), defaultPorts[parsed.Scheme]), RequestTarget: extractRequestTarget(text)}
	if port, err := strconv.ParseUint(result.Port, 10, 16); err != nil || port == 0 {
		return URL{}, errors.New("the URL's port must be from 1 to 65535")
	}
	result.Host, err = convertHostToASCII(parsed.Hostname())
	if err != nil {
		return URL{}, err
	}
	result.Authority = strings.Replace(parsed.Host, parsed.Hostname(), result.Host, 1)
	return result, nil
}

// convertHostToASCII validates host, and converts an internationalized name to Punycode.
func convertHostToASCII(host string) (string, error) {
	if address, err := netip.ParseAddr(host); err == nil && address.Zone() == "" {
		return host, nil
	}
	if !hostNamePattern.MatchString(host) { // IDNA would reject the underscores that many real host names contain
		host, _ = idna.Lookup.ToASCII(host)
	}
	if !hostNamePattern.MatchString(host) || numericHostPattern.MatchString(host) {
		return "", errors.New("the URL's host must be a name, an IPv4 address of four decimal numbers, or an IPv6 address in brackets")
	}
	return host, nil
}

// extractRequestTarget returns the path and the query of a valid URL. net/url would re-encode them, which
// breaks signed URLs, so only the bytes that are invalid in a request line are escaped.
func extractRequestTarget(text string) string {
	text, _, _ = strings.Cut(text, "#")
	_, text, _ = strings.Cut(text, "//")
	start := strings.IndexAny(text, "/?")
	if start < 0 {
		return "/"
	}
	escaped := []byte("/")
	for _, b := range []byte(strings.TrimPrefix(text[start:], "/")) {
		if b == ' ' || b >= utf8.RuneSelf {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		} else {
			escaped = append(escaped, b)
		}
	}
	return string(escaped)
}

// String returns the URL without its user and password.
func (u URL) String() string { return u.Scheme + "://" + u.Authority + u.RequestTarget }
