package model

import (
	"slices"
	"strings"
)

// Redacted is the placeholder for a value that the actor may not see.
const Redacted = "***"

// urlParts is the components of a URL without percent-decoding, so that String reproduces them byte for byte.
type urlParts struct {
	scheme, user, password, host, path, query string
	hasUser, hasPassword, hasQuery            bool
}

func splitURL(url string) urlParts {
	var p urlParts
	url, _, _ = strings.Cut(url, "#")
	url, p.query, p.hasQuery = strings.Cut(url, "?")
	if scheme, rest, ok := strings.Cut(url, "://"); ok {
		p.scheme, url = scheme+"://", rest
	}
	if slashIndex := strings.IndexByte(url, '/'); slashIndex >= 0 {
		url, p.path = url[:slashIndex], url[slashIndex:]
	}
	atSignIndex := strings.LastIndexByte(url, '@')
	p.host = url[atSignIndex+1:]
	p.hasUser = atSignIndex >= 0
	if p.hasUser {
		p.user, p.password, p.hasPassword = strings.Cut(url[:atSignIndex], ":")
	}
	return p
}

func (p urlParts) String() string {
	url := p.scheme + p.user
	if p.hasPassword {
		url += ":" + p.password
	}
	if p.hasUser {
		url += "@"
	}
	url += p.host + p.path
	if p.hasQuery {
		url += "?" + p.query
	}
	return url
}

// RedactURL returns url without anything that could be a credential: it drops the user, password and
// query, and masks the path segments that could be tokens. It is the only form of a URL that is stored
// unencrypted.
func RedactURL(url string) string {
	p := splitURL(url)
	path, _ := redactPath(p.path)
	return p.scheme + p.host + path
}

// RedactURL returns an endpoint's URL as the actor may see it. The password is always masked. Without
// PermissionEditSubscriptions, so are the query's values, the path segments that could be tokens, and the
// user, which is often a token.
func (a Actor) RedactURL(url string) string {
	p := splitURL(url)
	if p.password != "" {
		p.password = Redacted
	}
	if a.Can(PermissionEditSubscriptions) {
		return p.String()
	}
	if p.user != "" {
		p.user = Redacted
	}
	p.path, _ = redactPath(p.path)
	pairs := strings.Split(p.query, "&")
	for i, pair := range pairs {
		if name, value, _ := strings.Cut(pair, "="); strings.Trim(value, "=") != "" {
			pairs[i] = name + "=" + Redacted
		} else if pair != "" { // a bare token, perhaps with base64's padding
			pairs[i] = Redacted
		}
	}
	p.query = strings.Join(pairs, "&")
	return p.String()
}

// resolveURL returns the URL to store when a user submits one that may have been redacted: a masked password
// means the stored password. That is rejected if the scheme, host or user has changed, as it would disclose
// the password.
func resolveURL(submitted, stored string) (string, error) {
	submitted, _, _ = strings.Cut(strings.TrimSpace(submitted), "#")
	submittedParts, storedParts := splitURL(submitted), splitURL(stored)
	if submittedParts.path != storedParts.path && slices.Contains(strings.Split(submittedParts.path, "/"), Redacted) {
		return "", Errorf(CodeInvalid, "url", "has the redacted path segment %s; specify the complete URL", Redacted)
	}
	if submittedParts.password != Redacted {
		return submitted, nil
	}
	isSameOrigin := strings.EqualFold(submittedParts.scheme+submittedParts.host, storedParts.scheme+storedParts.host)
	if storedParts.password == "" || submittedParts.user != storedParts.user || !isSameOrigin {
		return "", Errorf(CodeInvalid, "url", "has %s for its password; specify the password itself, because the host or user is new", Redacted)
	}
	submittedParts.password = storedParts.password
	return submittedParts.String(), nil
}

// ListURLCredentials returns the parts of url that could be credentials, without percent-decoding: the
// result of ListPathCredentials, the user, the password and the query's values. Some may be empty.
func ListURLCredentials(url string) []string {
	parts := splitURL(url)
	credentials := append(ListPathCredentials(url), parts.user, parts.password)
	for pair := range strings.SplitSeq(parts.query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if strings.Trim(value, "=") == "" {
			value = name // a token without a name, possibly with base64 padding
		}
		credentials = append(credentials, value)
	}
	return credentials
}
