package api_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
)

func TestPendingDeliveriesUseUpdatedSubscription(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	old, moved := testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	path := "/v1/subscriptions/" + n.Subscribe(testkit.Object{"url": old.URL}).ID
	require.Equal(t, "paused", n.Do("POST", path+"/pause", nil).RequireStatus(200).Object()["status"])
	event := n.Publish("acme", "pet.adopted", `{}`)
	require.Equal(t, "paused", n.Do("PATCH", path, testkit.Object{"url": moved.URL}).RequireStatus(200).Object()["status"])
	require.Equal(t, "active", n.Do("POST", path+"/resume", nil).RequireStatus(200).Object()["status"])
	require.Equal(t, event, moved.NextRequest().ID())
	n.WaitForDeliveries("status=succeeded", 1)

	n.Do("POST", path+"/pause", nil).RequireStatus(200)
	n.Publish("acme", "pet.adopted", `{}`)
	n.Do("DELETE", path, nil).RequireStatus(204)
	n.WaitForDeliveries("status=cancelled", 1)
	require.Empty(t, old.GetRequests())
	require.Len(t, moved.GetRequests(), 1)
	require.Empty(t, n.List("/v1/subscriptions"))
	for _, route := range []string{"GET ", "PATCH ", "DELETE ", "POST /resume", "POST /test", "GET /secret"} {
		method, rest, _ := strings.Cut(route, " ")
		requireProblem(t, n.Do(method, path+rest, `{}`), 404, "")
	}
}

func TestResumeEnablesAndRedelivers(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	endpoint := testkit.NewReceiver(t, nil)
	endpoint.SetStatus(http.StatusGone)
	path := "/v1/subscriptions/" + n.Subscribe(testkit.Object{"url": endpoint.URL, "maxInFlight": 1}).ID
	n.Publish("acme", "too.early", `{}`)
	endpoint.NextRequest()
	testkit.WaitUntil(t, "disabling", func() bool { return n.Do("GET", path, nil).Object()["status"] == "disabled" })
	disabled := n.List("/v1/subscriptions?status=disabled&failing=true")[0]
	require.Equal(t, "gone", disabled["disabledReason"])
	require.Regexp(t, `Z$`, disabled["failingSince"])
	requireProblem(t, n.Do("POST", path+"/pause", nil), 409, "")

	since := time.Now().Truncate(time.Millisecond)
	first, second := n.Publish("acme", "a", `{}`), n.Publish("acme", "b", `{}`)
	n.WaitForDeliveries("status=failed", 3)
	endpoint.SetStatus(http.StatusOK)
	requireProblem(t, n.Do("POST", path+"/resume", `{"redeliverSince":"Tuesday"}`), 422, "redeliverSince")
	resumed := n.Do("POST", path+"/resume", testkit.Object{"redeliverSince": since.In(time.FixedZone("", 7*3600))}).RequireStatus(200).Object()
	require.Equal(t, omitFields(disabled, "status", "disabledReason", "failingSince"), omitFields(resumed, "status"))
	require.Equal(t, []string{first, second}, []string{endpoint.NextRequest().ID(), endpoint.NextRequest().ID()})
	n.WaitForDeliveries("status=failed", 1)
}

func TestTestRequestReportsErrorWithoutChangingSubscription(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	endpoint := testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "moved out", http.StatusGone) })
	path := "/v1/subscriptions/" + n.Subscribe(testkit.Object{"url": endpoint.URL, "events": []string{"order.*"}, "filter": "false"}).ID
	before := n.Do("GET", path, nil).Object()
	attempt := n.Do("POST", path+"/test", nil).RequireStatus(200).Object()
	require.Subset(t, attempt, testkit.Object{"number": 1.0, "statusCode": 410.0, "responseBody": "moved out\n"})
	require.Contains(t, attempt["error"], "410")
	require.Regexp(t, `Z$`, attempt["startedAt"])
	require.Equal(t, "hookline.test", endpoint.NextRequest().Header.Get("X-Webhook-Event"))
	require.Equal(t, before, n.Do("GET", path, nil).Object())
	require.Empty(t, n.List("/v1/deliveries"))

	hung := testkit.NewReceiver(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	n.Do("PATCH", path, testkit.Object{"url": hung.URL, "timeout": "50ms"}).RequireStatus(200)
	require.Contains(t, n.Do("POST", path+"/test", nil).RequireStatus(200).Object()["error"], "50ms")
}

func TestTestRequestsAreRateLimitedPerCustomer(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	endpoint := testkit.NewReceiver(t, nil)
	sendTestRequest := func(customer string) testkit.Response {
		sub := n.Subscribe(testkit.Object{"customer": customer, "url": endpoint.URL})
		return n.Do("POST", "/v1/subscriptions/"+sub.ID+"/test", nil)
	}
	start, response := time.Now(), sendTestRequest("acme")
	for response.Status == 200 {
		response = sendTestRequest("acme")
	}
	requireProblem(t, response, 429, "")
	require.Equal(t, "1", response.Header.Get("Retry-After"))
	require.GreaterOrEqual(t, len(endpoint.GetRequests()), 20)
	require.LessOrEqual(t, float64(len(endpoint.GetRequests())), 20+time.Since(start).Seconds())
	sendTestRequest("other").RequireStatus(200)
}

func TestEarlierSecretsSignDuringRotationOverlap(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	endpoint := testkit.NewReceiver(t, nil)
	sub := n.Subscribe(testkit.Object{"url": endpoint.URL})
	path, secrets := "/v1/subscriptions/"+sub.ID+"/secret", []string{sub.Secret}
	type rotation struct {
		Secret, Advice  string
		SwitchesAt      time.Time
		EarlierExpireAt []time.Time
	}
	rotateSecret := func(body any) (r rotation) {
		n.Do("POST", path+"/rotate", body).RequireStatus(200).Decode(&r)
		require.Equal(t, r.Secret, n.Do("GET", path, nil).Object()["secret"])
		secrets = append(secrets, r.Secret)
		return r
	}
	// getSigningSecrets publishes an event and returns the indexes of the secrets that signed it, formatted as "<Standard
	// Webhooks signature>/<second signature>".
	getSigningSecrets := func() string {
		var standard, second string
		n.Publish("acme", "pet.adopted", `{}`)
		request := endpoint.NextRequest()
		for i, secret := range secrets {
			verifier, err := standardwebhooks.NewWebhook(secret)
			require.NoError(t, err)
			if verifier.Verify(request.Body, request.Header) == nil {
				standard += fmt.Sprint(i)
			}
			mac := hmac.New(sha256.New, []byte(secret))
			mac.Write(request.Body)
			if request.Header.Get("X-Webhook-Signature") == "sha256="+hex.EncodeToString(mac.Sum(nil)) {
				second += fmt.Sprint(i)
			}
		}
		return standard + "/" + second
	}
	waitForSigningSecrets := func(expected string) {
		testkit.WaitUntil(t, "signatures by "+expected, func() bool { return getSigningSecrets() == expected })
	}

	first := rotateSecret(nil)
	require.WithinDuration(t, time.Now().Add(24*time.Hour), first.SwitchesAt, testkit.WaitTimeout)
	require.Contains(t, first.Advice, "accept both")
	waitForSigningSecrets("01/0")

	// A second, shorter overlap expires while the first is still active.
	rotateSecret(`{"overlap":"200ms","secret":"whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"}`)
	require.Equal(t, "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", secrets[2])
	waitForSigningSecrets("02/0")

	require.Equal(t, rotation{Secret: rotateSecret(`{"overlap":"0s"}`).Secret}, rotateSecret(testkit.Object{"secret": secrets[3]}))
	secrets = secrets[:4]
	waitForSigningSecrets("3/3")

	// A short overlap is not extended by a later, longer one.
	rotateSecret(`{"overlap":"200ms"}`)
	rotateSecret(`{"overlap":"1h"}`)
	waitForSigningSecrets("45/4")

	requireProblem(t, n.Do("POST", path+"/rotate", `{"overlap":"soon"}`), 422, "overlap")
	for range 8 {
		rotateSecret(nil)
	}
	requireProblem(t, n.Do("POST", path+"/rotate", nil), 409, "overlap")
	require.Empty(t, rotateSecret(`{"overlap":"0s"}`).EarlierExpireAt)
}

func TestAuditLogRecordsActorAndReason(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	manager := newRoleClient(n, "manager", "")
	actorName := fmt.Sprintf("manager (%s)", n.List("/v1/keys")[0]["id"])
	id := manager.Subscribe(testkit.Object{"url": unresolvableURL}).ID
	path := "/v1/subscriptions/" + id
	manager.Do("PATCH", path, `{"description":"a","headers":{"X-Key":"b"},"ordered":true}`).RequireStatus(200)
	manager.Do("PATCH", path, `{"timeout":"1h"}`).RequireStatus(422)
	manager.Do("GET", path+"/secret", nil).RequireStatus(200)
	manager.Do("POST", path+"/secret/rotate", `{"reason":"leaked"}`).RequireStatus(200)
	requireProblem(t, manager.Do("POST", path+"/pause", testkit.Object{"reason": strings.Repeat("x", 1001)}), 422, "reason")
	manager.Do("POST", path+"/pause", `{"reason":"ticket 7"}`).RequireStatus(200)
	manager.Do("POST", path+"/resume", `{"redeliverSince":"2026-03-13T17:30:00+07:00"}`).RequireStatus(200)
	manager.Do("DELETE", path, nil).RequireStatus(204)

	entries := n.List("/v1/audit-log?subject=" + id)
	var actualEntries []string
	for _, entry := range entries {
		require.Subset(t, entry, testkit.Object{"actor": actorName, "role": "manager", "customer": "acme"})
		reason, _ := entry["reason"].(string)
		actualEntries = append(actualEntries, fmt.Sprint(entry["action"], " ", reason))
	}
	require.Equal(t, []string{
		"subscription.deleted ", "subscription.resumed (with the dead letters since 2026-03-13T10:30:00Z)", "subscription.paused ticket 7",
		"subscription.secret_rotated leaked", "subscription.secret_revealed ", "subscription.changed description, headers", "subscription.created ",
	}, actualEntries)

	anHourAgo := time.Now().Add(-time.Hour).In(time.FixedZone("", 7*3600)).Format(time.RFC3339) // its + is sent unescaped
	for query, expected := range map[string]int{
		"": 8, "action=subscription.*": 7, "action=key.created": 1, "customer=acme": 7, "actor=" + url.QueryEscape(actorName): 7,
		"since=" + anHourAgo: 8, "until=" + anHourAgo: 0,
	} {
		require.Len(t, n.List("/v1/audit-log?"+query), expected, query)
	}
}
