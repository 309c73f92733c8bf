package telemetry_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
)

// echoCredentials responds with the request's target and headers, verbatim and in HTML, JSON and URL encodings.
func echoCredentials(w http.ResponseWriter, r *http.Request) {
	w.WriteHeader(http.StatusInternalServerError)
	_, password, _ := r.BasicAuth()
	values := []string{r.RequestURI, r.URL.Path, r.URL.Query().Get("token"), password}
	for _, name := range []string{"X-Token", "Authorization", "Webhook-Signature"} {
		values = append(values, r.Header.Get(name))
	}
	for _, value := range values {
		quoted, _ := json.Marshal(value)
		fmt.Fprintln(w, value, html.EscapeString(value), url.QueryEscape(value), strings.NewReplacer("+", `\u002B`, "/", `\/`).Replace(string(quoted)))
	}
}

// listDerivedCredentials returns, for each signature and Basic credential that receiver recorded, its
// longest run of characters that no encoding changes.
func listDerivedCredentials(receiver *testkit.Receiver) (fragments []string) {
	for _, request := range receiver.GetRequests() {
		for _, name := range []string{"Authorization", "Webhook-Signature"} {
			var longest string
			for run := range strings.FieldsFuncSeq(request.Header.Get(name), func(r rune) bool { return strings.ContainsRune("+/=, ", r) }) {
				if len(run) > len(longest) {
					longest = run
				}
			}
			fragments = append(fragments, longest)
		}
	}
	return fragments
}

// readAsSupport returns what the support role can read through the API and the console, by path.
// It includes the operator's notice events, and the result of testing each subscription.
func readAsSupport(t *testing.T, admin *testkit.Client) map[string]string {
	key := admin.Do("POST", "/v1/keys", testkit.Object{"name": "support", "role": "support"}).RequireStatus(http.StatusCreated).Object()["key"].(string)
	support := admin.WithKey(key)
	responses := support.WithKey("").WithHeader("Cookie", signInToConsole(t, admin.URL, key)).CrawlPages("/console")
	read := func(method, path string) {
		responses[path] = string(support.Do(method, path, nil).RequireStatus(http.StatusOK).Body)
	}
	for _, path := range []string{"subscriptions", "events", "deliveries", "dead-letters", "dead-letters/groups", "stats", "audit-log"} {
		read("GET", "/v1/"+path)
	}
	for _, collection := range []string{"/v1/subscriptions", "/v1/events", "/v1/deliveries"} {
		for _, item := range support.List(collection) {
			path := fmt.Sprint(collection, "/", item["id"])
			read("GET", path)
			switch collection {
			case "/v1/subscriptions":
				read("POST", path+"/test")
			case "/v1/deliveries":
				read("GET", path+"/attempts")
				require.Contains(t, responses, fmt.Sprint("/console/deliveries/", item["id"]))
			}
		}
	}
	return responses
}

// signInToConsole returns the Cookie header of a new console session.
func signInToConsole(t *testing.T, baseURL, key string) string {
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	response, err := (&http.Client{Jar: jar}).PostForm(baseURL+"/console/sign-in", url.Values{"key": {key}, "submission": {rand.Text()}})
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, "/console", response.Request.URL.Path)
	return response.Request.Header.Get("Cookie")
}
