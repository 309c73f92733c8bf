package upgrade

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/cli/postgres"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/internal/testkit/testsmtp"
)

var generate = flag.Bool("generate", false, "rewrite testdata with the release's binary")

// A generator drives the release's binary, which writes every row of the fixture.
type generator struct {
	t           *testing.T
	databaseURL string
	manifest    Manifest
	node        *testkit.Process
	receiver    *fixtureReceiver
}

func TestGenerateFixture(t *testing.T) {
	if !*generate {
		t.Skip("run by make upgrade-fixture")
	}
	g := &generator{t: t, databaseURL: testdb.CreateDatabase(t), manifest: Manifest{
		CreatedAt: time.Now(), APIKeys: map[string]string{}, Cookies: map[string]string{}, Subscriptions: map[string]Subscription{},
		Markers: map[string]string{
			"path token": pathToken, "URL password": urlPassword, "query token": queryToken,
			"header value, before &": echoedHeaderValue[:12], "header value, after &": echoedHeaderValue[13:24],
		},
	}}
	g.receiver = startReceiver(t, newGeneratorHandler())
	mailServer := testsmtp.Start(t, testsmtp.Plain)
	mailServer.RecipientError.Store(&smtp.SMTPError{Code: 451, Message: "try again later"}) // so that the mail jobs stay in river_job

	g.startNode(append(getMailEnvironment(mailServer), "HOOKLINE_NOTICE_AFTER=1s")...)
	g.createCustomersAndCredentials()
	g.createHistory()
	g.createFailures()
	g.createDeferredOutbox()
	g.createInterruptedDeliveries()
	g.node.Kill()

	g.startNode("HOOKLINE_ONLY=api") // nothing that is queued from here on is processed
	g.createQueuedWork()
	g.waitForRows("pending_deliveries WHERE attempts > 0 AND due_at < now()")
	g.writeResponses()
	g.node.Kill()

	g.manifest.CreatedAt = time.Now().UTC().Truncate(time.Second)
	manifest, err := json.MarshalIndent(g.manifest, "", "  ")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile("testdata/manifest.json", append(manifest, '\n'), 0o644))
	g.writeDump()
}

func newGeneratorHandler() func(string, http.ResponseWriter, *http.Request) {
	var requestCount atomic.Int32
	return func(name string, w http.ResponseWriter, r *http.Request) {
		switch name {
		case "claimed":
			<-r.Context().Done()
		case "retrying":
			w.WriteHeader(http.StatusServiceUnavailable)
		case "disabled":
			w.WriteHeader(http.StatusGone)
		case "redelivery":
			w.WriteHeader(http.StatusBadRequest)
		case "slack":
			http.Error(w, "no such hook: "+r.URL.Path, http.StatusForbidden)
		case "echo":
			escape := []func(string) string{
				strings.NewReplacer("&", "&amp;", "+", "&#43;", "=", "&#x3D;").Replace,
				strings.NewReplacer("&", `\u0026`, "+", `\u002B`, "=", `\u003D`).Replace,
				url.QueryEscape, html.EscapeString,
			}[requestCount.Add(1)%4]
			http.Error(w, "rejected "+escape(r.Header.Get("X-Api-Key"))+" "+escape(r.Header.Get("Webhook-Signature")), http.StatusUnauthorized)
		}
	}
}

func (g *generator) startNode(env ...string) {
	g.node = testkit.ServeBinary(g.t, testkit.ReleaseBinary(g.t), g.databaseURL, append(g.manifest.Environment(), env...)...)
}

func (g *generator) callAPI(method, path string, body any) (responseBody object) {
	g.t.Helper()
	response := g.node.Do(method, path, body)
	require.Less(g.t, response.Status, 300, "%s %s: %s", method, path, response.Body)
	if len(response.Body) > 0 {
		response.Decode(&responseBody)
	}
	return responseBody
}

// waitForRows waits until fromClause, a table of the hookline schema with any JOIN and WHERE clauses, selects a row.
func (g *generator) waitForRows(fromClause string) {
	g.t.Helper()
	waitForCondition(g.t, g.databaseURL, `EXISTS (SELECT FROM hookline.`+fromClause+`)`)
}

// createSubscription creates a subscription to the events "<name>.*" and returns its API path.
func (g *generator) createSubscription(name, customer string, overrides object) string {
	fields := object{"customer": customer, "url": "http://" + ReceiverAddress + "/" + name, "events": []string{name + ".*"}}
	maps.Copy(fields, overrides)
	created := g.node.Subscribe(fields)
	g.manifest.Subscriptions[name] = Subscription{ID: created.ID, Secret: created.Secret}
	return "/v1/subscriptions/" + created.ID
}

// publishEvents publishes one event "<name>.created" for each label, with name as the ordering key.
func (g *generator) publishEvents(name, customer string, labels ...string) {
	for _, label := range labels {
		g.node.Publish(customer, name+".created", `{"label":"`+label+`","total":150.00,"note":"Café \u0000 ☃"}`, object{"orderingKey": name})
	}
}

func (g *generator) addExpectedLabels(name string, labels ...string) {
	subscription := g.manifest.Subscriptions[name]
	subscription.Pending = append(subscription.Pending, labels...)
	g.manifest.Subscriptions[name] = subscription
}

// publishPendingEvents publishes events that the subscription is expected to receive after the upgrade.
func (g *generator) publishPendingEvents(name, customer string, labels ...string) {
	g.publishEvents(name, customer, labels...)
	g.addExpectedLabels(name, labels...)
}

func (g *generator) waitForDeliveries(name, status string, count int) []object {
	return g.node.WaitForDeliveries("status="+status+"&subscription="+g.manifest.Subscriptions[name].ID, count)
}

func (g *generator) createCustomersAndCredentials() {
	for id, name := range map[string]string{"acme": "Acme Pets", "globex": "Globex", "initech ": "Initech", "eu/Café 5%": "Café",
		erasedCustomer: "Umbrella"} {
		g.callAPI("PUT", "/v1/customers/"+url.PathEscape(id), object{"name": name})
	}
	g.callAPI("PUT", "/v1/customers/acme", object{"name": "Acme Pets", "email": "ops@acme.example"})
	for _, role := range []string{"admin", "manager", "publisher", "support", "customer"} {
		fields := object{"name": "the " + role + " key", "role": role}
		if role == "customer" {
			fields["customer"] = "acme"
		}
		g.manifest.APIKeys[role] = g.callAPI("POST", "/v1/keys", fields)["key"].(string)
	}
	createPortalToken := func() string {
		_, token, _ := strings.Cut(g.callAPI("POST", "/v1/customers/acme/portal-links", nil)["url"].(string), "token=")
		return token
	}
	_, g.manifest.Cookies["console"] = submitForm(g.t, g.node.URL+"/console/sign-in", url.Values{"key": {g.manifest.APIKeys["support"]}})
	_, g.manifest.Cookies["portal"] = submitForm(g.t, g.node.URL+"/portal/enter?token="+createPortalToken(), url.Values{})
	g.manifest.PortalToken = createPortalToken()
	g.callAPI("PUT", "/v1/event-types/pet.adopted",
		`{"description":"A pet has a new home.","schema":{"required":["petId"]},"example":{"petId":7,"a":1}}`)
	g.callAPI("POST", "/v1/files", object{"head": fileDigest, "digest": fileDigest, "events": 12})
}

// customerIDsBySubscription maps the name of each subscription that tests a setting or a secret to its customer id.
var customerIDsBySubscription = map[string]string{
	"headers": "acme", "rotated": "acme", "asymmetric": "acme", "filtered": "acme", "raw": "eu/Café 5%",
	"bare": "globex", "spaced": "initech ",
}

func (g *generator) createHistory() {
	for name, fields := range map[string]object{
		"headers": {
			"url":     "http://user:" + urlPassword + "@" + ReceiverAddress + "/headers/orders?token=" + queryToken,
			"headers": object{"X-Api-Key": echoedHeaderValue}, "description": "Orders", "metadata": object{"team": "billing"},
			"timeout": "20s", "retrySchedule": []string{"1s", "1m"}, "maxInFlight": 5, "rateLimit": 100,
		},
		"rotated":    {"secret": preRotationSecret},
		"asymmetric": {"ed25519": true},
		"filtered":   {"filter": "data.total > 100"},
		"raw":        {"format": "raw", "signature": object{"scheme": "sha256", "header": "X-Hub-Signature-256"}, "idHeader": "X-Request-Id"},
		"bare":       {"secret": unprefixedSecret},
		"spaced":     {"secret": trailingSpaceSecret},
	} {
		g.createSubscription(name, customerIDsBySubscription[name], fields)
	}
	rotated := g.manifest.Subscriptions["rotated"]
	rotated.Secret = g.callAPI("POST", "/v1/subscriptions/"+rotated.ID+"/secret/rotate",
		object{"overlap": fmt.Sprint(secretOverlapDays, "d"), "reason": "yearly"})["secret"].(string)
	g.manifest.Subscriptions["rotated"] = rotated
	for name, customer := range customerIDsBySubscription {
		g.publishEvents(name, customer, "delivered")
		g.waitForDeliveries(name, "succeeded", 1)
		requireValidSignature(g.t, g.node.Client, name, g.manifest.Subscriptions[name], g.receiver.getRequests(name)[0])
	}
	g.callAPI("POST", "/v1/subscriptions/"+rotated.ID+"/test", nil)
	g.node.WithHeader("Traceparent", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01").Publish("acme", "pet.adopted",
		`{"petId":7}`, object{
			"idempotencyKey": "adoption-7", "externalId": "adoption-0000000007", "apiVersion": "2026-03", "occurredAt": "2026-03-13T10:30:00Z",
		})

	g.createSubscription("github", "acme", nil)
	g.manifest.SourceID = g.callAPI("POST", "/v1/sources",
		object{"name": "github", "customer": "acme", "provider": "github", "secret": sourceSecret})["id"].(string)
	g.callAPI("POST", "/v1/sources", object{"name": "till", "customer": "globex", "provider": "custom", "secret": sourceSecret, "rateLimit": 50,
		"signature": object{"scheme": "hex", "header": "X-Signature"}, "expressions": object{"event": "data.kind"}})
	postGitHubPush(g.node.Client, g.manifest.SourceID, sourceSecret, "delivered").RequireStatus(http.StatusAccepted)
	postGitHubPush(g.node.Client, g.manifest.SourceID, "another secret", "rejected").RequireStatus(http.StatusUnauthorized)
	g.waitForDeliveries("github", "succeeded", 1)
	g.waitForRows("source_traffic WHERE status = 401")

	deletedPath := g.createSubscription("deleted", "globex", nil)
	g.publishEvents("deleted", "globex", "delivered")
	g.waitForDeliveries("deleted", "succeeded", 1)
	g.callAPI("POST", deletedPath+"/pause", nil)
	g.publishEvents("deleted", "globex", "cancelled")
	g.callAPI("DELETE", deletedPath, nil)
	g.waitForRows("finished_deliveries WHERE status = 'cancelled'")

	g.createSubscription("erased", erasedCustomer, nil)
	g.publishEvents("erased", erasedCustomer, "delivered")
	g.waitForDeliveries("erased", "succeeded", 1)

	testdb.Exec(g.t, g.databaseURL, `SELECT hookline.publish('acme', 'pet.adopted', '{"label":"has no id"}')`)
	g.waitForRows("outbox_rejections")
}

var alphanumericPattern = regexp.MustCompile(`[0-9A-Za-z]{10,}`)

func (g *generator) createFailures() {
	operatorPath := g.createSubscription("operator", "hookline", object{"events": []string{"hookline.*"}})
	g.callAPI("POST", operatorPath+"/pause", nil)

	g.createSubscription("slack", "acme", object{"url": "http://" + ReceiverAddress + tokenPath})
	g.publishEvents("slack", "acme", "dead")
	g.waitForDeliveries("slack", "failed", 1)

	g.createSubscription("echo", "globex", object{"headers": object{"X-Api-Key": echoedHeaderValue}})
	g.publishEvents("echo", "globex", "1", "2", "3", "4")
	g.waitForDeliveries("echo", "failed", 4)
	for i, request := range g.receiver.getRequests("echo") {
		g.manifest.Markers[fmt.Sprint("signature ", i+1)] = alphanumericPattern.FindString(request.Header.Get("Webhook-Signature"))
	}

	g.createSubscription("disabled", "acme", nil)
	g.publishPendingEvents("disabled", "acme", "1", "2")
	g.waitForDeliveries("disabled", "failed", 2)

	g.createSubscription("redelivery", "globex", nil)
	g.publishEvents("redelivery", "globex", "discarded")
	g.callAPI("DELETE", "/v1/dead-letters/"+g.waitForDeliveries("redelivery", "failed", 1)[0]["id"].(string)+"?reason=obsolete", nil)
	g.publishPendingEvents("redelivery", "globex", "1", "2", "3")
	g.waitForDeliveries("redelivery", "failed", 4)

	waitForCondition(g.t, g.databaseURL, `(SELECT count(*) = 4 FROM hookline.notices WHERE incident <> '' OR dead_letters_told_at IS NOT NULL)`)
	g.waitForRows("river_job WHERE kind = 'mail' AND args::text LIKE '%" + pathToken + "%'")
	g.waitForRows("statistics WHERE dead_letters > 0")
}

// createDeferredOutbox makes the relay defer a customer's events, and acquires the advisory lock that blocks their processing.
func (g *generator) createDeferredOutbox() {
	lockConn, err := pgx.Connect(g.t.Context(), g.databaseURL)
	require.NoError(g.t, err)
	g.t.Cleanup(func() { _ = lockConn.Close(g.t.Context()) })
	_, err = lockConn.Exec(g.t.Context(), `SELECT pg_advisory_lock(hashtext('hookline deferred outbox'))`)
	require.NoError(g.t, err)

	g.createSubscription("deferred", "hooli", nil)
	for range 6 {
		g.node.Subscribe(object{"customer": "hooli", "url": "http://" + ReceiverAddress + "/unmatched", "events": []string{"slow"},
			"filter": "data.exists(x, x == 1)"})
	}
	testdb.Exec(g.t, g.databaseURL, `SELECT hookline.publish('hooli', 'slow', to_json(array_fill(0, ARRAY[2000]))) FROM generate_series(1, 16)`)
	g.waitForRows("outbox_deferred")
	g.publishToOutbox("deferred", "hooli", "1", "2")
	waitForCondition(g.t, g.databaseURL, `NOT EXISTS (TABLE hookline.outbox)`)
}

func (g *generator) publishToOutbox(name, customer string, labels ...string) {
	for _, label := range labels {
		testdb.Exec(g.t, g.databaseURL, `SELECT hookline.publish($1, $2 || '.created', json_build_object('label', $3::text), ordering_key => $2)`, customer, name, label)
	}
	g.addExpectedLabels(name, labels...)
}

func (g *generator) createInterruptedDeliveries() {
	g.callAPI("POST", g.createSubscription("paused", "acme", nil)+"/pause", object{"reason": "maintenance"})
	g.publishPendingEvents("paused", "acme", "1", "2", "3")

	g.createSubscription("claimed", "acme", object{"timeout": "30s"})
	g.publishPendingEvents("claimed", "acme", "1", "2", "3")
	testkit.WaitUntil(g.t, "a request in flight", func() bool { return len(g.receiver.getRequests("claimed")) > 0 })

	g.createSubscription("retrying", "acme", object{"retrySchedule": []string{"5s", "5s"}})
	g.publishPendingEvents("retrying", "acme", "1", "2", "3")
	g.waitForRows("pending_deliveries WHERE attempts > 0 AND claimed_by IS NULL")
}

func (g *generator) createQueuedWork() {
	g.manifest.ListenerID = g.callAPI("POST", "/v1/listeners", object{"customer": "acme", "events": []string{"filtered.*"}})["id"].(string)
	for name, customer := range customerIDsBySubscription {
		g.publishPendingEvents(name, customer, "1", "2")
	}
	g.publishPendingEvents("slack", "acme", "1")
	g.publishToOutbox("deferred", "hooli", "3")
	g.publishToOutbox("headers", "acme", "3", "4")

	g.createSubscription("scheduled", "acme", nil)
	g.node.Publish("acme", "scheduled.created", `{"label":"due"}`, object{"deliverAt": time.Now().Add(time.Second)})
	g.node.Publish("acme", "scheduled.created", `{"label":"not due"}`, object{"deliverAt": "2200-01-01T00:00:00Z"})
	g.addExpectedLabels("scheduled", "due")

	g.manifest.RedeliveryID = g.callAPI("POST", "/v1/redeliveries",
		object{"subscription": g.manifest.Subscriptions["redelivery"].ID, "reason": "ticket 4711"})["id"].(string)
	g.publishEvents("erased", erasedCustomer, "pending")
	g.callAPI("DELETE", "/v1/customers/"+erasedCustomer, nil)
	g.waitForRows("pending_deliveries p JOIN hookline.events e ON e.id = p.event_id WHERE e.deliver_at < now()")
}

// writeResponses writes the release's response to an admin's GET of each resource to responsesFile, one per line.
func (g *generator) writeResponses() {
	now := time.Now().UTC()
	paths := []string{
		"/v1/dead-letters/groups", "/v1/files?head=" + fileDigest,
		"/v1/audit-log?limit=500&until=" + now.Format(time.RFC3339Nano), // until excludes the entries that reading the secrets adds
		"/v1/stats?customer=acme&since=" + now.AddDate(0, 0, -4).Format(time.RFC3339) + "&until=" + now.Format(time.RFC3339),
	}
	for _, collection := range []string{"customers", "dead-letters", "deliveries", "event-types", "events", "keys", "redeliveries",
		"sources", "subscriptions"} {
		paths = append(paths, "/v1/"+collection+"?limit=500")
	}
	for _, subscription := range g.node.List("/v1/subscriptions?limit=500") {
		path := fmt.Sprint("/v1/subscriptions/", subscription["id"])
		paths = append(paths, path, path+"/secret")
	}
	for _, event := range g.node.List("/v1/events?limit=500") {
		if event["event"] != "slow" {
			paths = append(paths, fmt.Sprint("/v1/events/", event["id"]))
		}
	}
	for _, delivery := range g.node.List("/v1/deliveries?limit=500") {
		if delivery["attempts"] != 0.0 && !isErased(delivery) {
			paths = append(paths, fmt.Sprint("/v1/deliveries/", delivery["id"], "/attempts"))
		}
	}
	slices.Sort(paths)
	var lines [][]byte
	for _, path := range paths {
		lines = append(lines, fmt.Appendf(nil, "%q: %s", path, bytes.TrimSpace(g.node.Do("GET", path, nil).RequireStatus(http.StatusOK).Body)))
	}
	require.NoError(g.t, os.WriteFile(responsesFile, fmt.Appendf(nil, "{\n%s\n}\n", bytes.Join(lines, []byte(",\n"))), 0o644))
}

// dumpBoilerplatePattern matches pg_dump's comments, empty lines, psql commands and a setting that PostgreSQL 15 lacks.
var dumpBoilerplatePattern = regexp.MustCompile(`(?m)^(--.*|\\(un)?restrict .*|SET transaction_timeout .*|)\n`)

func (g *generator) writeDump() {
	for _, table := range testdb.QueryValue[[]string](g.t, g.databaseURL, `SELECT array_agg(tablename::text) FROM pg_tables
		WHERE schemaname = 'hookline' AND tablename NOT IN ('retained_events', 'river_notification')`) {
		require.True(g.t, testdb.QueryValue[bool](g.t, g.databaseURL, `SELECT EXISTS (TABLE hookline.`+table+`)`), "table %s is empty", table)
	}
	pgDumpPath, err := postgres.FindTool("pg_dump")
	require.NoError(g.t, err)
	cmd := exec.CommandContext(g.t.Context(), pgDumpPath, "--schema=hookline", "--no-owner", "--rows-per-insert=1000", "--dbname", g.databaseURL)
	cmd.Stderr = g.t.Output()
	dump, err := cmd.Output()
	require.NoError(g.t, err)
	require.NoError(g.t, os.WriteFile("testdata/database.sql", dumpBoilerplatePattern.ReplaceAll(dump, nil), 0o644))
}
