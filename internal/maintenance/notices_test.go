package maintenance_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/maintenance/mail"
	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/internal/testkit/testsmtp"
)

func withMailServer(server *testsmtp.Server) func(*node.Config) {
	return func(c *node.Config) {
		c.NoticeAfter = model.Duration(100 * time.Millisecond)
		c.Mail = mail.Config{URL: "smtp://" + testsmtp.Login + "@" + server.Address, From: "hooks@pets.example", RootCAs: server.Roots}
	}
}

func waitForMails(t *testing.T, server *testsmtp.Server, minCount int) []testsmtp.Mail {
	t.Helper()
	testkit.WaitUntil(t, "mail", func() bool { return len(server.Mails()) >= minCount })
	return server.Mails()
}

func receiveNotice(t *testing.T, operator *testkit.Receiver, expectedKind model.NoticeKind) model.Notice {
	t.Helper()
	var envelope struct {
		Event model.NoticeKind
		Data  model.Notice
	}
	require.NoError(t, json.Unmarshal(operator.NextRequest().Body, &envelope))
	require.Equal(t, expectedKind, envelope.Event)
	return envelope.Data
}

func TestTwoNodesPublishEachNoticeOnce(t *testing.T) {
	t.Parallel()
	server, endpoint, operator := testsmtp.Start(t, testsmtp.StartTLS), testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	n := testkit.StartNode(t, withMailServer(server))
	testkit.StartNode(t, withMailServer(server), testkit.WithDatabase(n.DatabaseURL))
	n.Do("PUT", "/v1/customers/acme", `{"email":"ops@acme.example"}`).RequireStatus(http.StatusOK)
	n.Subscribe(testkit.Object{"customer": model.OperatorCustomerID, "url": operator.URL, "events": []string{"hookline.*"}})
	sub := n.Subscribe(testkit.Object{
		"url":           strings.Replace(endpoint.URL, "//", "//user:hunter2@", 1) + "/hooks?token=hunter2",
		"retrySchedule": []string{"10ms", "10ms", "10ms", "10ms", "1h"},
	})

	endpoint.SetStatus(http.StatusBadGateway)
	first := n.Publish("acme", "a", "1")
	failing := receiveNotice(t, operator, model.NoticeFailing)
	require.Equal(t, []string{sub.ID, "acme", endpoint.URL + "/hooks"}, []string{failing.Subscription.String(), failing.Customer, failing.URL})
	require.Contains(t, failing.LastError, "502")
	require.WithinDuration(t, time.Now(), failing.FailingSince, testkit.WaitTimeout)
	require.Contains(t, waitForMails(t, server, 1)[0].Subject, "are failing")

	endpoint.SetStatus(http.StatusBadRequest)
	for range 20 {
		n.Publish("acme", "a", "2")
	}
	require.Positive(t, receiveNotice(t, operator, model.NoticeDeadLetters).DeadLetters)
	require.Contains(t, waitForMails(t, server, 2)[1].Subject, "were not delivered")
	n.WaitForDeliveries("customer=acme&status=failed", 20)

	endpoint.SetStatus(http.StatusOK)
	n.Do("POST", "/v1/events/"+first+"/redeliver", nil).RequireStatus(http.StatusAccepted)
	require.Equal(t, 20, receiveNotice(t, operator, model.NoticeRecovered).DeadLetters)
	require.Contains(t, waitForMails(t, server, 3)[2].Body, "redeliver them")

	endpoint.SetStatus(http.StatusGone)
	n.Publish("acme", "a", "3")
	require.Equal(t, model.DisabledGone, receiveNotice(t, operator, model.NoticeDisabled).DisabledReason)
	require.Contains(t, waitForMails(t, server, 4)[3].Body, "410 Gone")

	require.NoError(t, n.Maintainer.PublishNotices(t.Context(), time.Millisecond, true))
	require.Len(t, n.List("/v1/events?customer=hookline"), 4)
	require.Len(t, server.Mails(), 4)
	for _, sent := range server.Mails() {
		require.Equal(t, "ops@acme.example", sent.To)
		require.True(t, sent.Encrypted)
		require.Contains(t, sent.Body, endpoint.URL+"/hooks\n")
		require.NotContains(t, sent.Subject+sent.Body, "hunter2")
	}
}

func TestMailIsRetriedAfterSMTPFailureAndRestart(t *testing.T) {
	t.Parallel()
	server, endpoint := testsmtp.Start(t, testsmtp.Plain), testkit.NewReceiver(t, nil)
	server.RecipientError.Store(&smtp.SMTPError{Code: 451, Message: "try later"})
	endpoint.SetStatus(http.StatusGone)
	n := testkit.StartNode(t, withMailServer(server))
	n.Do("PUT", "/v1/customers/acme", `{"email":"ops@acme.example"}`).RequireStatus(http.StatusOK)
	n.Subscribe(testkit.Object{"url": endpoint.URL})
	n.Publish("acme", "a", "1")
	testkit.WaitUntil(t, "an SMTP attempt", func() bool { return server.RejectedCount.Load() > 0 })
	n.Stop()

	server.RecipientError.Store(nil)
	n = testkit.StartNode(t, withMailServer(server), testkit.WithDatabase(n.DatabaseURL))
	require.Contains(t, waitForMails(t, server, 1)[0].Subject, "disabled")
	require.Len(t, n.List("/v1/events?customer=hookline"), 1)
}

func TestFailedNoticeDeliveryCausesNoFurtherNotice(t *testing.T) {
	t.Parallel()
	n, gone := testkit.StartNode(t, withMailServer(testsmtp.Start(t, testsmtp.Plain))), testkit.NewReceiver(t, nil)
	gone.SetStatus(http.StatusGone)
	n.Subscribe(testkit.Object{"url": gone.URL, "customer": model.OperatorCustomerID})
	n.Subscribe(testkit.Object{"url": gone.URL})
	n.Publish("acme", "a", "1")
	n.WaitForDeliveries("customer=hookline&status=failed", 1)
	testkit.WaitUntil(t, "the notice's dead letter to be marked as noticed", func() bool {
		return testdb.QueryValue[bool](t, n.DatabaseURL, `SELECT bool_and(noticed) FROM hookline.dead_letters`)
	})
	require.Len(t, n.List("/v1/events?customer=hookline"), 1)
}

func TestFailuresWithoutRetriesCauseOneMail(t *testing.T) {
	t.Parallel()
	for name, status := range map[string]int{"rejected": http.StatusUnauthorized, "no retry schedule": http.StatusBadGateway} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, endpoint := testsmtp.Start(t, testsmtp.Plain), testkit.NewReceiver(t, nil)
			endpoint.SetStatus(status)
			n := testkit.StartNode(t, withMailServer(server))
			n.Do("PUT", "/v1/customers/acme", `{"email":"ops@acme.example"}`).RequireStatus(http.StatusOK)
			n.Subscribe(testkit.Object{"url": endpoint.URL, "retrySchedule": []string{}})
			n.Do("POST", "/v1/events/batch", `{"events":[`+strings.Repeat(`,{"customer":"acme","event":"a","data":1}`, 8)[1:]+`]}`).
				RequireStatus(http.StatusAccepted)

			testkit.WaitUntil(t, "both notices", func() bool { return len(n.List("/v1/events?customer=hookline")) == 2 })
			require.Equal(t, 1, testdb.QueryValue[int](t, n.DatabaseURL, `SELECT count(*) FROM hookline.river_job WHERE kind = 'mail'`))
			body := waitForMails(t, server, 1)[0].Body
			require.Contains(t, body, "redeliver the dead letters")
			require.NotContains(t, body, "keep retrying")
		})
	}
}
