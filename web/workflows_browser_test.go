package web_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
)

// The scenario is a support ticket: "we have had no order webhooks since Tuesday".
func TestSupportDiagnosesFailureAndRedeliversDeadLetters(t *testing.T) {
	t.Parallel()
	tab, n := newTab(t), startNode(t)
	orders, pets := testkit.NewReceiver(t, nil), testkit.NewReceiver(t, nil)
	n.Do("PUT", "/v1/customers/c-17", object{"name": "Acme Pets"}).RequireStatus(http.StatusOK)
	sub := n.Subscribe(object{"customer": "c-17", "url": orders.URL + "/orders", "events": []string{"order.*"}})
	n.Subscribe(object{"customer": "c-17", "url": pets.URL, "events": []string{"pet.*"}})
	orders.SetStatus(http.StatusUnauthorized)
	var missed []string
	for i := range 6 {
		missed = append(missed, n.Publish("c-17", "order.paid", fmt.Sprint(i)))
	}
	n.WaitForDeliveries("status=failed", 6)

	_, key := createAPIKey(n, model.RoleSupport)
	tab.signIn(n, key)
	tab.waitForText("/orders")
	tab.runActions(chromedp.Focus(chromedp.CSS(".search input")), chromedp.KeyEvent("acme p"))
	tab.navigateBy(chromedp.KeyEvent("\r"))
	tab.waitForText("The endpoint responded with 401 Unauthorized")
	tab.waitForText("Check that it has the current secret")
	tab.clickAndWait("Go to")

	orders.SetStatus(http.StatusOK)
	tab.clickAndWait("Send a test")
	tab.waitForText("The test was delivered")

	tab.clickAndWait("Rejected by the endpoint")
	tab.clickAndWait("order.paid")
	tab.waitForText("Attempt 1")
	tab.clickAndWait("Redeliver\n")
	tab.waitForText("The endpoint accepted it")

	tab.clickAndWait("Dead letters")
	tab.runActions(chromedp.Click(chromedp.CSS("input[name=id]")))
	tab.clickAndWait("Redeliver selected")
	tab.waitForText("Redelivery of 1 dead letter Done")

	tab.clickAndWait("Dead letters")
	tab.clickAndWait("Redeliver…")
	tab.waitForText("4 dead letters will be sent")
	tab.fillInput("Reason", "ticket 4711")
	tab.clickAndWait("Start the redelivery")
	tab.waitForText("Redelivery of 4 dead letters Done")

	n.WaitForDeliveries("status=succeeded&subscription="+sub.ID, 6)
	var received []string
	for _, request := range orders.GetRequests()[7:] { // after the failures and the test
		received = append(received, request.ID())
	}
	require.ElementsMatch(t, missed, received)
	tab.clickAndWait("Dead letters")
	tab.waitForText("No dead letters")
	tab.clickAndWait("Audit log")
	tab.waitForText("ticket 4711")
}

func TestCustomerSubscribesVerifiesAndResumesInPortal(t *testing.T) {
	t.Parallel()
	tab, n := newTab(t), startNode(t)
	var verifier atomic.Pointer[standardwebhooks.Webhook]
	var gone atomic.Bool
	endpoint := testkit.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if client := verifier.Load(); client == nil || client.Verify(body, r.Header) != nil {
			http.Error(w, "bad signature", http.StatusUnauthorized)
		} else if gone.Load() {
			w.WriteHeader(http.StatusGone)
		}
	})
	installSecret := func() {
		client, err := standardwebhooks.NewWebhook(tab.evaluate[string](`document.querySelector(".copyable code").textContent`))
		require.NoError(t, err)
		verifier.Store(client)
	}
	n.Do("PUT", "/v1/event-types/order.paid", object{"description": "An order was paid for.", "example": object{"total": 12}}).
		RequireStatus(http.StatusOK)

	tab.openURL(createPortalLink(n, "acme"))
	tab.waitForText("Get events as they happen")
	tab.clickAndWait("Event types")
	tab.click("order.paid")
	tab.waitForText(`"total": 12`)
	tab.clickAndWait("Notices")
	tab.fillInput("Email address", "ops@acme.example")
	tab.clickAndWait("Save")
	require.Equal(t, "ops@acme.example", n.Do("GET", "/v1/customers/acme", nil).Object()["email"])

	tab.clickAndWait("Subscriptions")
	tab.clickAndWait("Add a subscription")
	tab.fillInput("Endpoint URL", endpoint.URL)
	tab.clickAndWait("Add the subscription")
	tab.waitForText("needs at least one pattern")
	tab.click("order.paid")
	tab.clickAndWait("Add the subscription")
	tab.clickAndWait("Send a test")
	tab.waitForText("bad signature")
	tab.clickAndWait("Reveal")
	installSecret()
	tab.clickAndWait("Send a test")
	tab.waitForText("The test was delivered")
	n.Publish("acme", "order.paid", "1")
	n.WaitForDeliveries("status=succeeded", 1)

	tab.click("Rotate the secret")
	tab.clickAndWait("Rotate\n")
	tab.waitForText("The receiver should accept both")
	installSecret()

	gone.Store(true)
	n.Publish("acme", "order.paid", "2")
	n.WaitForDeliveries("status=failed", 1)
	n.Publish("acme", "order.paid", "3")
	n.WaitForDeliveries("status=failed", 2)
	tab.clickAndWait("Subscriptions")
	tab.waitForText("Disabled: the endpoint responded with 410 Gone")
	gone.Store(false)
	tab.clickAndWait("Go to")
	tab.waitForText("Redeliver its 2 dead letters")
	tab.clickAndWait("Resume\n")
	n.WaitForDeliveries("status=succeeded", 3)
	tab.clickAndWait("Deliveries")
	require.Equal(t, 3, tab.evaluate[int](`document.querySelectorAll("table .badge.success").length`))

	tab.clickAndWait("127.0.0.1")
	tab.click("Delete")
	tab.navigateBy(chromedp.Click(chromedp.CSS(":popover-open .primary")))
	tab.waitForText("The subscription is deleted")
	require.Empty(t, n.List("/v1/subscriptions"))
}

func TestPortalCanBeEmbeddedOnlyByAllowedOrigins(t *testing.T) {
	t.Parallel()
	tab := newTab(t)
	embeddingPage := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><iframe width="900" height="700" src="%s"></iframe>`, r.FormValue("link"))
	})
	var origins []string
	for range 2 {
		product := httptest.NewServer(embeddingPage)
		t.Cleanup(product.Close)
		origins = append(origins, strings.Replace(product.URL, "127.0.0.1", "localhost", 1)) // cross-site relative to 127.0.0.1
	}
	n := startNode(t, func(c *node.Config) { c.Portal.FrameOrigins = origins[:1] })
	link := createPortalLink(n, "acme")

	tab.openURL(origins[1] + "?link=" + link)
	tab.openURL(origins[0] + "?link=" + link) // the link would already be consumed if the unlisted origin had loaded it
	frame := tab.waitForFrame(n.URL)
	frame.waitForText("Get events as they happen")
	frame.clickByScript("Notices")
	frame.runActions(frame.newScriptAction(`document.getElementById("email").value = "ops@acme.example"`))
	frame.clickByScript("Save")
	frame.waitForText("The email address is saved")
}

func TestEveryPageEscapesMarkupAndFitsMobileViewport(t *testing.T) {
	t.Parallel()
	tab, n := newTab(t), startNode(t)
	f := newFixture(t, n, strings.Repeat("long", 15))
	tab.signIn(n, n.AdminKey)
	tab.runActions(chromedp.EmulateViewport(360, 740))
	for _, r := range routes {
		if r.form != "" || r.expectedText == "" || !r.existsFor(model.RoleAdmin) {
			continue
		}
		tab.openURL(n.URL + "/console" + f.Replace(r.path))
		require.Empty(t, tab.evaluate[[]string](`[
			document.querySelector("#injected") && "markup became an element",
			document.querySelector("[style], style, script:not([src])") && "the Content-Security-Policy would block an inline style or script",
			document.documentElement.scrollWidth > innerWidth && "the page overflows horizontally",
			...[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].map(e => !e.labels.length && !e.ariaLabel && e.name + " has no label"),
		].filter(Boolean)`), r.path)
	}
}
