package api_test

import (
	"encoding/json"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store/history"
)

const pathToken = "q8ZrT1uVb3KxN0aLw9Yg"

func TestEditorRoundTripsPathToken(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	endpoint := testkit.NewReceiver(t, nil)
	complete, redacted := endpoint.URL+"/services/T01/B02/"+pathToken, endpoint.URL+"/services/T01/B02/***"
	path := "/v1/subscriptions/" + n.Subscribe(testkit.Object{"url": complete}).ID
	customer := newRoleClient(n, "customer", "acme")
	require.Equal(t, redacted, newRoleClient(n, "support", "").Do("GET", path, nil).Object()["url"])
	require.Equal(t, complete, customer.Do("GET", path, nil).Object()["url"])
	require.Equal(t, complete, customer.Do("PATCH", path, testkit.Object{"url": complete, "description": "a"}).RequireStatus(200).Object()["url"])
	requireProblem(t, n.Do("PATCH", path, testkit.Object{"url": redacted}), 422, "url")
	n.Publish("acme", "a", `1`)
	require.Equal(t, complete, n.WaitForDeliveries("status=succeeded", 1)[0]["url"])
	require.Empty(t, findTablesContaining(t, n, pathToken))
}

func TestSearchByURLDoesNotConfirmTokenToSupport(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	prefix := testkit.NewReceiver(t, nil).URL + "/services/T024BE7LD/B05QX1MN2AB/"
	first := n.Subscribe(testkit.Object{"url": prefix + pathToken}).ID
	second := n.Subscribe(testkit.Object{"url": prefix + "Zx81LmQp0RtYv5NcE2Wa"}).ID
	for role, expectedByText := range map[string]map[string][]string{
		"support": {
			prefix + pathToken: {first, second}, prefix + "Aa00Bb11Cc22Dd33Ee44": {first, second}, prefix + pathToken[:9]: {first, second},
			pathToken: nil, "/services/T024BE7LD": {first, second},
		},
		"manager": {prefix + pathToken + "?a=b": {first}, prefix + "Aa00Bb11Cc22Dd33Ee44": nil, prefix + "***": {first, second}},
	} {
		client := newRoleClient(n, role, "")
		for text, expected := range expectedByText {
			assert.ElementsMatch(t, expected, searchAs(t, n, role, text), "%s as %s", text, role)
			assert.ElementsMatch(t, expected, collectField(client.List("/v1/subscriptions?url="+url.QueryEscape(text)), "id"), "%s as %s", text, role)
		}
	}
}

// A node of the previous release writes the path unredacted, also after the schema's migration.
func TestURLsStoredByPreviousReleaseAreRedacted(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, func(c *node.Config) { c.Role = node.RoleAPI })
	origin := testkit.NewReceiver(t, nil).URL
	complete := origin + "/hooks/" + pathToken
	n.Do("PUT", "/v1/customers/acme", testkit.Object{"email": "ops@acme.example"}).RequireStatus(200)
	var changed, deleted model.SubscriptionID
	n.Subscribe(testkit.Object{"url": complete})
	parseID(t, &changed, n.Subscribe(testkit.Object{"url": complete}).ID)
	parseID(t, &deleted, n.Subscribe(testkit.Object{"url": complete}).ID)
	require.NoError(t, history.RedactStoredURLs(t.Context(), n.DB))

	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.subscriptions SET url = $1, status = 'disabled'`, complete)
	require.NoError(t, n.Maintainer.PublishNotices(t.Context(), time.Minute, true))
	n.Do("PATCH", "/v1/subscriptions/"+changed.String(), testkit.Object{"url": origin + "/hooks/orders"}).RequireStatus(200)
	credentials, err := json.Marshal(model.Credentials{URL: complete})
	require.NoError(t, err)
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.subscriptions SET status = 'deleted', credentials = $2 WHERE id = $1`, deleted,
		n.DB.Keys().Encrypt(deleted, credentials))
	require.ElementsMatch(t, []string{"subscriptions", "river_job"}, findTablesContaining(t, n, pathToken))

	require.NoError(t, history.RedactStoredURLs(t.Context(), n.DB))
	require.Empty(t, findTablesContaining(t, n, pathToken))
	require.Zero(t, countRows(t, n.DatabaseURL, "url_redaction_queue"))
	notices := n.List("/v1/events?customer=hookline")
	require.Len(t, notices, 3)
	for _, id := range collectField(notices, "id") {
		assert.Subset(t, n.Do("GET", "/v1/events/"+id, nil).Object()["data"], testkit.Object{"url": origin + "/hooks/***", "customer": "acme"})
	}
	credentials, err = n.DB.Keys().Decrypt(deleted,
		testdb.QueryValue[[]byte](t, n.DatabaseURL, `SELECT credentials FROM hookline.subscriptions WHERE id = $1`, deleted))
	require.NoError(t, err)
	require.NotContains(t, string(credentials), pathToken)
	require.ElementsMatch(t, []string{complete, origin + "/hooks/orders"}, collectField(n.List("/v1/subscriptions"), "url"))

	testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.subscriptions SET url = $1`, complete)
	testkit.WaitUntil(t, "the periodic redaction", func() bool { return len(findTablesContaining(t, n, pathToken)) == 0 })
}
