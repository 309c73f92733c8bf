package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/testkit"
)

// openPortalTab opens a portal link with the cookie jar of browser.
func openPortalTab(n *testkit.Node, browser *siteClient, customerID string) *siteClient {
	tab := *browser
	tab.baseURL = n.URL + "/portal"
	_, token, _ := strings.Cut(createPortalLink(n, customerID), "?")
	return tab.signIn("/enter", token)
}

func TestPortalTabsKeepTheirCustomers(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	n.Do("PUT", "/v1/customers/acme", object{"name": "Acme Pets"}).RequireStatus(http.StatusOK)
	browser := newSiteClient(t, n.URL)
	acme, globex := openPortalTab(n, browser, "acme"), openPortalTab(n, browser, "globex")
	require.Contains(t, acme.getPage("").requireStatus(http.StatusOK).getText(), "Acme Pets")
	require.NotContains(t, globex.getPage("").requireStatus(http.StatusOK).getText(), "Acme")

	// A form that was rendered before a newer link for the same customer stays valid.
	secondAcme := openPortalTab(n, browser, "acme")
	acme.postForm("/notices", "email=ops@acme.example").requireStatus(http.StatusSeeOther)
	require.Equal(t, "ops@acme.example", n.Do("GET", "/v1/customers/acme", nil).Object()["email"])
	require.Empty(t, n.Do("GET", "/v1/customers/globex", nil).Object()["email"])

	const flash = "The email address is saved"
	require.NotContains(t, globex.getPage("/notices").getText(), flash)
	require.NotContains(t, secondAcme.getPage("/deliveries").getText(), flash)
	require.Contains(t, acme.getPage("/notices").getText(), flash)
	require.NotContains(t, acme.getPage("/notices").getText(), flash)

	mixed := *globex
	mixed.csrfToken = acme.csrfToken
	mixed.postForm("/notices", "email=ops@acme.example").requireStatus(http.StatusForbidden)

	acme.postForm("/sign-out", "").requireStatus(http.StatusSeeOther)
	acme.getPage("").requireStatus(http.StatusUnauthorized)
	secondAcme.getPage("").requireStatus(http.StatusUnauthorized)
	globex.postForm("/notices", "email=ops@globex.example").requireStatus(http.StatusSeeOther)
}

func TestPortalURLAloneGrantsNoAccess(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	acme, globex := signInToPortal(t, n, "acme"), signInToPortal(t, n, "globex")
	newSiteClient(t, acme.baseURL).getPage("").requireStatus(http.StatusUnauthorized)
	globex.baseURL = acme.baseURL
	globex.getPage("").requireStatus(http.StatusUnauthorized)
	globex.postForm("/notices", "email=ops@globex.example").requireStatus(http.StatusUnauthorized)
}

func TestPortalPathWithoutScopeAsksForTheCustomer(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	browser := newSiteClient(t, n.URL)
	browser.getPage("/portal").requireStatus(http.StatusUnauthorized)

	var tabs []*siteClient
	for _, customerID := range []string{"acme", injectedMarkup} {
		tabs = append(tabs, openPortalTab(n, browser, customerID))
		for _, path := range []string{"", "/deliveries?status=failed"} {
			page := browser.getPage("/portal" + path).requireStatus(http.StatusOK)
			require.Contains(t, page.getText(), "Choose an account")
			require.Contains(t, page.getText(), customerID)
			require.NotContains(t, page.body, "<i id=injected")
			for _, tab := range tabs {
				require.Contains(t, page.body, `href="`+strings.TrimPrefix(tab.baseURL, n.URL)+path+`"`)
			}
		}
	}
	tabs[0].getPage("/missing").requireStatus(http.StatusNotFound)
	browser.csrfToken = tabs[0].csrfToken
	browser.postForm("/portal/notices", "email=ops@acme.example").requireStatus(http.StatusForbidden)
}

func TestPortalAcceptsSessionCookieWithoutSuffix(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	_, link, _ := strings.Cut(createPortalLink(n, "acme"), "token=")
	session, err := n.Sessions.RedeemPortalLink(t.Context(), link)
	require.NoError(t, err)
	browser := newSiteClient(t, n.URL)
	browser.header.Set("Cookie", "hookline_portal_session="+session.Text)
	home := browser.getPage("/portal").extractMatch(`href="(/portal/c/[^"]+)"`)
	require.Contains(t, browser.getPage(home).requireStatus(http.StatusOK).getText(), "Get events as they happen")
}

func TestPortalCookieCountIsBounded(t *testing.T) {
	t.Parallel()
	const cookieLimit = 16
	n := startNode(t)
	browser := newSiteClient(t, n.URL)
	origin, err := url.Parse(n.URL)
	require.NoError(t, err)

	first := openPortalTab(n, browser, "first")
	for range cookieLimit {
		openPortalTab(n, browser, "repeated")
	}
	require.Len(t, browser.httpClient.Jar.Cookies(origin), cookieLimit)
	first.getPage("").requireStatus(http.StatusOK)

	for index := range cookieLimit - 1 {
		openPortalTab(n, browser, fmt.Sprint("customer-", index))
	}
	require.Len(t, browser.httpClient.Jar.Cookies(origin), cookieLimit)
	first.getPage("").requireStatus(http.StatusUnauthorized)
}

func TestConsoleRejectsFormOfReplacedSession(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	first := signInToConsole(t, n, model.RoleSupport)
	second := *first
	second.signIn("/sign-in", "key="+n.AdminKey)
	first.postForm("/keys", "name=ci&role=admin").requireStatus(http.StatusForbidden)
	require.Contains(t, first.getPage("").getText(), "HOOKLINE_ADMIN_KEY")
}
