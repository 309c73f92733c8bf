package web_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
)

// openSiblingTab returns a new tab that shares the cookies of b.
func (tab browserTab) openSiblingTab() browserTab {
	ctx, cancel := chromedp.NewContext(tab.ctx)
	tab.t.Cleanup(cancel)
	require.NoError(tab.t, chromedp.Do(ctx))
	return browserTab{t: tab.t, ctx: ctx}
}

// clickByScript clicks a link or button and waits for the next page. Unlike clickAndWait, it works in a frame.
func (tab browserTab) clickByScript(text string) {
	tab.t.Helper()
	tab.navigateBy(tab.newScriptAction(buildFindScript("a, button", text) + ".click()"))
}

func TestTwoPortalTabsKeepTheirCustomersInChromium(t *testing.T) {
	t.Parallel()
	for name, framed := range map[string]bool{"top level": false, "cross-site frame": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			firstTab := newTab(t)
			product := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprintf(w, `<!doctype html><iframe width="900" height="700" src="%s"></iframe>`, html.EscapeString(r.FormValue("link")))
			}))
			t.Cleanup(product.Close)
			productOrigin := strings.Replace(product.URL, "127.0.0.1", "localhost", 1)
			n := startNode(t, func(c *node.Config) {
				if framed {
					c.Portal.FrameOrigins = []string{productOrigin}
				}
			})
			openPortal := func(tab browserTab, customerID, customerName string) browserTab {
				n.Do("PUT", "/v1/customers/"+customerID, object{"name": customerName}).RequireStatus(http.StatusOK)
				if framed {
					tab.openURL(productOrigin + "?link=" + createPortalLink(n, customerID))
					tab = tab.waitForFrame(n.URL)
				} else {
					tab.openURL(createPortalLink(n, customerID))
				}
				tab.waitForText("Get events as they happen")
				return tab
			}
			acme := openPortal(firstTab, "acme", "Acme Pets")
			globex := openPortal(firstTab.openSiblingTab(), "globex", "Globex Corporation")

			receiver := testkit.NewReceiver(t, nil)
			addSubscription := func(tab browserTab, customerID, customerName string) {
				url := receiver.URL + "/" + customerID
				tab.clickByScript("Add a subscription")
				script := fmt.Sprintf(`document.getElementById("url").value = %q; document.getElementById("events").value = "*"`, url)
				tab.runActions(tab.newScriptAction(script))
				tab.clickByScript("Add the subscription")
				tab.waitForText("The subscription is added")
				subscriptions := n.List("/v1/subscriptions?customer=" + customerID)
				require.Len(t, subscriptions, 1)
				require.Equal(t, url, subscriptions[0]["url"])
				require.Equal(t, customerName, tab.evaluate[string](`document.querySelector(".account b").innerText`))
			}
			addSubscription(acme, "acme", "Acme Pets")
			addSubscription(globex, "globex", "Globex Corporation")

			globex.navigateBy(globex.newScriptAction(`document.querySelector(".account button").click()`))
			globex.waitForText("Your session has ended")
			acme.clickByScript("Deliveries")
			acme.waitForText("Acme Pets")
		})
	}
}
