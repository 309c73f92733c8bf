package upgrade

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"html"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testsmtp"
)

type object = testkit.Object

// Values that the fixture generator stores and the tests expect.
const (
	pathToken           = "q8ZrT1uVb3KxN0aLw9Yg4Hc7"
	tokenPath           = "/slack/services/T01/B02/" + pathToken
	echoedHeaderValue   = "Xk9mP2vHq4Ls&Qz7Rw3Tn8Bd+Yf5"
	urlPassword         = "Pw6Jd2Vr9Mc4"
	queryToken          = "Qt3Nb8Xs5Gk1"
	preRotationSecret   = "whsec_ZWFybGllci1zZWNyZXQtb2YtdGhlLWZpeHR1cmU="
	unprefixedSecret    = "YmFzZTY0LXdpdGhvdXQtdGhlLXByZWZpeA=="
	trailingSpaceSecret = "whsec_c2VjcmV0LXdpdGgtYS10cmFpbGluZy1zcGFjZQ== "
	sourceSecret        = "the-github-secret-of-the-fixture"
	fileDigest          = "0123456789abcdef0123456789abcdef"
	erasedCustomer      = "umbrella"
)

// secretOverlapDays is how long the previous secret stays valid after rotation: the maximum in the release that
// generated the fixture. The expiry time is encrypted, so Restore cannot extend it.
const secretOverlapDays = 365

// A fixtureReceiver listens on ReceiverAddress and records requests by subscription name.
type fixtureReceiver struct {
	mu       sync.Mutex
	requests map[string][]testkit.Request
}

// startReceiver waits until ReceiverAddress is free. The handler writes the response; nil responds with 200.
func startReceiver(t *testing.T, handler func(name string, w http.ResponseWriter, r *http.Request)) *fixtureReceiver {
	var listener net.Listener
	testkit.WaitUntil(t, ReceiverAddress+" to be free", func() bool {
		var err error
		listener, err = net.Listen("tcp", ReceiverAddress)
		return err == nil
	})
	receiver := &fixtureReceiver{requests: map[string][]testkit.Request{}}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		name, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		receiver.mu.Lock()
		receiver.requests[name] = append(receiver.requests[name], testkit.Request{Header: r.Header, Target: r.RequestURI, Body: body})
		receiver.mu.Unlock()
		if handler != nil {
			handler(name, w, r)
		}
	})}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _, _ = listener.Close(), server.Close() })
	return receiver
}

func (r *fixtureReceiver) getRequests(name string) []testkit.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests[name])
}

// parseLabel returns the label in a request's data, or the event's name if it has none.
func parseLabel(t *testing.T, request testkit.Request) string {
	var body struct {
		Event, Label string // the raw format has the label at the top level
		Data         struct{ Label string }
	}
	require.NoError(t, json.Unmarshal(request.Body, &body))
	if label := body.Label + body.Data.Label; label != "" {
		return label
	}
	return body.Event
}

func computeHMAC(key, message []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(message)
	return mac.Sum(nil)
}

func postGitHubPush(api *testkit.Client, sourceID, secret, label string) testkit.Response {
	body := []byte(`{"label":"` + label + `","repository":{"full_name":"acme/shop"}}`)
	return api.WithKey("").WithHeader("X-GitHub-Event", "push").WithHeader("X-GitHub-Delivery", label).
		WithHeader("X-Hub-Signature-256", "sha256="+hex.EncodeToString(computeHMAC([]byte(secret), body))).Do("POST", "/in/"+sourceID, body)
}

func getMailEnvironment(server *testsmtp.Server) []string {
	return []string{"HOOKLINE_SMTP_URL=smtp://" + testsmtp.Login + "@" + server.Address, "HOOKLINE_MAIL_FROM=webhooks@example.com"}
}

var hiddenInputPattern = regexp.MustCompile(`<input type="hidden" name="([^"]+)" value="([^"]*)"`)

// submitForm loads the page at pageURL and posts its hidden inputs and the fields back, following
// redirects. It returns the resulting page and the Cookie header of the session.
func submitForm(t *testing.T, pageURL string, fields url.Values) (page, cookieHeader string) {
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	browser := &http.Client{Jar: jar, Timeout: testkit.WaitTimeout}
	readPage := func(response *http.Response, err error) string {
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, response.StatusCode, "%s", body)
		return string(body)
	}
	for _, input := range hiddenInputPattern.FindAllStringSubmatch(readPage(browser.Get(pageURL)), -1) {
		fields.Set(input[1], input[2])
	}
	action, err := url.Parse(pageURL)
	require.NoError(t, err)
	action.RawQuery = ""
	page = readPage(browser.PostForm(action.String(), fields))
	var cookies []string
	for _, cookie := range jar.Cookies(action) {
		cookies = append(cookies, cookie.String())
	}
	return page, strings.Join(cookies, "; ")
}

// crawlSite follows the links of the "console" or "portal" with the fixture's session, and returns the
// pages by path and query. It visits a path once for each set of parameter names, whatever their values.
func (node upgradedNode) crawlSite(t *testing.T, site string) map[string]string {
	browser := node.WithKey("").WithHeader("Cookie", node.Cookies[site])
	linkPattern, parameterValuePattern := regexp.MustCompile(`href="(/`+site+`[^"]*)`), regexp.MustCompile(`=[^&]*`)
	pages, visited := map[string]string{}, map[string]bool{}
	for queue := []string{"/" + site}; len(queue) > 0; queue = queue[1:] {
		path, _, _ := strings.Cut(queue[0], "#")
		key := parameterValuePattern.ReplaceAllString(path, "")
		if visited[key] {
			continue
		}
		response := browser.Do("GET", path, nil)
		// The history also links to deleted subscriptions, and to sources, which only an admin may read.
		require.Contains(t, []int{http.StatusOK, http.StatusForbidden, http.StatusNotFound}, response.Status, path)
		visited[key] = true
		if response.Status == http.StatusOK {
			pages[path] = string(response.Body)
		}
		for _, match := range linkPattern.FindAllStringSubmatch(pages[path], -1) {
			queue = append(queue, html.UnescapeString(match[1]))
		}
	}
	return pages
}
