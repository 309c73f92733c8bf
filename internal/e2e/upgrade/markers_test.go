package upgrade

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testsmtp"
)

func TestCredentialsStoredByTheReleaseDoNotLeakAfterMigration(t *testing.T) {
	t.Parallel()
	receiver, mailServer := startReceiver(t, nil), testsmtp.Start(t, testsmtp.Plain)
	node := startUpgradedNode(t, append(getMailEnvironment(mailServer), "HOOKLINE_LOG_LEVEL=debug")...)
	node.finishPendingWork(t)
	waitForCondition(t, node.databaseURL, `NOT EXISTS (SELECT FROM hookline.river_job WHERE kind = 'mail' AND finalized_at IS NULL)`)

	require.NotEmpty(t, receiver.getRequests("operator"))
	for _, notice := range receiver.getRequests("operator") {
		assert.Empty(t, findMarkers(node.Manifest, string(notice.Body)), "notice %s", notice.Body)
	}
	require.NotEmpty(t, mailServer.Mails())
	for _, mail := range mailServer.Mails() {
		assert.Empty(t, findMarkers(node.Manifest, mail.Subject+mail.Body), "mail %q", mail.Subject)
	}
	require.Contains(t, findMarkers(node.Manifest, databaseDump), "path token", "the release stored it in plain text")
	for line := range strings.Lines(string(testkit.DumpDatabase(t, node.databaseURL))) {
		assert.Empty(t, findMarkers(node.Manifest, line), "dump line %.300s", line)
	}
	assert.Empty(t, findMarkers(node.Manifest, node.Output()), "log")
}

// No dispatcher runs, so a redaction that is left to a background task fails this test.
func TestSupportCannotReadCredentialsStoredByTheRelease(t *testing.T) {
	t.Parallel()
	node := startUpgradedNode(t, "HOOKLINE_ONLY=api", "HOOKLINE_LOG_LEVEL=debug")
	support := node.WithKey(node.APIKeys["support"])
	for _, path := range append(slices.Collect(maps.Keys(readResponses(t))), "/v1/stats") {
		response := support.Do("GET", path, nil)
		require.Contains(t, []int{http.StatusOK, http.StatusForbidden}, response.Status, path)
		assert.Empty(t, findMarkers(node.Manifest, string(response.Body)), path)
	}
	assert.Empty(t, support.List("/v1/subscriptions?url="+pathToken[:8]), "a search must not confirm a guess of the token")

	pages := node.crawlSite(t, "console")
	for path, page := range pages {
		assert.Empty(t, findMarkers(node.Manifest, page), path)
	}
	for _, name := range []string{"slack", "echo"} {
		require.Contains(t, pages, "/console/subscriptions/"+node.Subscriptions[name].ID)
		for _, delivery := range support.List("/v1/deliveries?subscription=" + node.Subscriptions[name].ID) {
			require.Contains(t, pages, fmt.Sprint("/console/deliveries/", delivery["id"]))
		}
	}
	assert.Empty(t, findMarkers(node.Manifest, node.Output()), "log")
}
