package web_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/web"
)

func TestConsoleSignInValidatesKeyAndRedirectTarget(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	client := newSiteClient(t, n.URL+"/console")
	require.Equal(t, "/console", newSiteClient(t, n.URL).getPage("/").requireStatus(http.StatusFound).Header.Get("Location"))
	require.Equal(t, "/console/sign-in?next=%2Fdeliveries%3Fstatus%3Dfailed", client.getPage("/deliveries?status=failed").Header.Get("Location"))

	_, publisher := createAPIKey(n, model.RolePublisher)
	require.NotContains(t, client.postForm("/sign-in", "key=mistyped-key").requireStatus(http.StatusUnauthorized).body, "mistyped-key")
	require.Contains(t, client.postForm("/sign-in", "key="+publisher).requireStatus(http.StatusForbidden).getText(), "role is publisher")

	id, key := createAPIKey(n, model.RoleSupport)
	for next, expected := range map[string]string{
		"/deliveries?status=failed": "/console/deliveries?status=failed",
		"https://elsewhere.example": "/console",
		"/../docs":                  "/console",
	} {
		require.Equal(t, expected, client.postForm("/sign-in", "key="+key+"&next="+url.QueryEscape(next)).Header.Get("Location"))
	}
	client.getPage("/").requireStatus(http.StatusOK)
	n.Do("DELETE", "/v1/keys/"+id, nil).RequireStatus(http.StatusNoContent)
	client.getPage("/").requireStatus(http.StatusSeeOther)

	client.header.Set("Sec-Fetch-Site", "cross-site")
	client.postForm("/sign-in", "key="+n.AdminKey).requireStatus(http.StatusForbidden)
}

func TestPortalLinkIsSingleUseAndNotConsumedByGet(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	client := newSiteClient(t, n.URL+"/portal")
	_, token, _ := strings.Cut(createPortalLink(n, "acme"), "?")
	for range 2 {
		require.Empty(t, client.getPage("/enter?"+token).requireStatus(http.StatusOK).Cookies())
	}
	session := client.postForm("/enter", token).requireStatus(http.StatusSeeOther).Cookies()[0]
	require.InDelta(t, 3600, session.MaxAge, 120)
	require.Contains(t, newSiteClient(t, client.baseURL).postForm("/enter", token).requireStatus(http.StatusUnauthorized).getText(),
		"has been used")

	console := newSiteClient(t, n.URL+"/console")
	console.header.Set("Cookie", "hookline_console_session="+session.Value)
	console.getPage("/deliveries").requireStatus(http.StatusSeeOther)
}

func TestCookieAttributesAndFrameAncestorsFollowConfig(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		publicURL, origin          string
		console, portal, ancestors string
	}{
		"plain http": {console: "HttpOnly; SameSite=Lax", portal: "HttpOnly; SameSite=Lax", ancestors: "'none'"},
		"framed, behind TLS": {
			publicURL: "https://hooks.example", origin: "https://app.example",
			console: "HttpOnly; Secure; SameSite=Lax", portal: "HttpOnly; Secure; SameSite=None; Partitioned", ancestors: "https://app.example",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := startNode(t, func(config *node.Config) {
				config.PublicURL, config.Portal.FrameOrigins = c.publicURL, strings.Fields(c.origin)
			})
			_, token, _ := strings.Cut(createPortalLink(n, "acme"), "?")
			console := newSiteClient(t, n.URL).postForm("/console/sign-in", "key="+n.AdminKey).Header
			portal := newSiteClient(t, n.URL).postForm("/portal/enter", token).Header
			require.Regexp(t, `Max-Age=\d+; `+c.console+"$", console.Get("Set-Cookie"))
			require.Regexp(t, `Max-Age=\d+; `+c.portal+"$", portal.Get("Set-Cookie"))
			require.Equal(t, c.publicURL != "", strings.HasPrefix(console.Get("Set-Cookie"), "__Host-"))
			require.Regexp(t, "frame-ancestors 'none'$", console.Get("Content-Security-Policy"))
			require.Regexp(t, "frame-ancestors "+c.ancestors+"$", portal.Get("Content-Security-Policy"))
		})
	}
}

func TestPortalShowsProductNameAndLogo(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "Logo.PNG")
	_, err := web.ReadLogo(file)
	require.ErrorIs(t, err, os.ErrNotExist)
	require.NoError(t, os.WriteFile(file, []byte("an image"), 0o600))
	logo, err := web.ReadLogo(file)
	require.NoError(t, err)

	n := startNode(t, func(c *node.Config) { c.Portal = web.Portal{ProductName: "Pets & Co", Logo: logo} })
	home := signInToPortal(t, n, "acme").getPage("")
	require.Contains(t, home.getText(), "Pets & Co")
	require.NotContains(t, home.getText(), "Hookline")
	image := newSiteClient(t, n.URL).getPage(home.extractMatch(`<img src="([^"]+)"`))
	require.Equal(t, "an image", image.body)
	require.Equal(t, "image/png", image.Header.Get("Content-Type"))
}

func TestParseFrameOrigin(t *testing.T) {
	t.Parallel()
	for text, expected := range map[string]string{
		"https://app.example.com/": "https://app.example.com", "https://*.example.com": "https://*.example.com",
		"http://localhost:3000": "http://localhost:3000",
		"*":                     "", "app.example.com": "", "https://*": "", "https://app.example.com/settings": "", "https://a.example; script-src *": "",
	} {
		origin, err := web.ParseFrameOrigin(text)
		require.Equal(t, expected, origin)
		require.Equal(t, expected == "", err != nil, text)
	}
}
