package api_test

import (
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store/control"
)

func TestAnyCustomerIDIsAcceptedAsPathParameter(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	for _, id := range []string{
		"acme", "eu/acme", "a b", "100%", "a%2Fb", "a/%2F+b", "Nguyễn 株式会社", "a?b#c;d", "<b>'\"", "a/portal-links", "/", "a//b/../c",
		strings.Repeat("é", 255),
	} {
		path := "/v1/customers/" + url.PathEscape(id)
		require.Equal(t, id, n.Do("PUT", path, `{"name":"x"}`).RequireStatus(200).Object()["id"])
		require.Equal(t, id, n.Do("GET", path, nil).RequireStatus(200).Object()["id"])
		n.Do("POST", path+"/portal-links", nil).RequireStatus(201)
		require.Len(t, n.List("/v1/audit-log?customer="+url.QueryEscape(id)), 2)
	}
	requireProblem(t, n.Do("PUT", "/v1/customers/"+strings.Repeat("x", 256), `{}`), 422, "customer")
	requireProblem(t, n.Do("PUT", "/v1/customers/a%0Ab", `{}`), 422, "customer")
}

func TestPutCustomerReplacesAllFields(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	requireProblem(t, n.Do("GET", "/v1/customers/acme", nil), 404, "")
	created := n.Do("PUT", "/v1/customers/acme", `{"name":"Pet Barn","email":" ops@client.example\n"}`).RequireStatus(200).Object()
	require.Equal(t, "ops@client.example", created["email"])
	require.Regexp(t, `Z$`, created["createdAt"])
	n.Do("PUT", "/v1/customers/other", `{}`).RequireStatus(200)
	require.Equal(t, []testkit.Object{created}, n.List("/v1/customers?search=BARN"))
	require.Empty(t, n.List("/v1/customers?search=%25"))

	for _, email := range []string{"ops", "a@b.example, c@d.example", "Ops <a@b.example>", "a@b.example\r\nBcc: c@d.example"} {
		requireProblem(t, n.Do("PUT", "/v1/customers/acme", testkit.Object{"email": email}), 422, "email")
	}
	n.Do("PUT", "/v1/customers/acme", `{"name":"Acme"}`).RequireStatus(200)
	require.Equal(t, testkit.Object{"id": "acme", "name": "Acme", "email": "", "createdAt": created["createdAt"]},
		n.Do("GET", "/v1/customers/acme", nil).Object())
}

func TestPortalLinkCreatesExactlyOneSession(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, func(c *node.Config) { c.PublicURL = "https://hooks.example" })
	ctx := t.Context()
	createLinkToken := func() string {
		var link struct {
			URL       string
			ExpiresAt time.Time
		}
		n.Do("POST", "/v1/customers/acme/portal-links", nil).RequireStatus(201).Decode(&link)
		require.WithinDuration(t, time.Now().Add(15*time.Minute), link.ExpiresAt, testkit.WaitTimeout)
		token, ok := strings.CutPrefix(link.URL, "https://hooks.example/portal/enter?token=")
		require.True(t, ok, link.URL)
		return token
	}
	linkToken := createLinkToken()
	_, err := n.Sessions.GetSession(ctx, linkToken)
	require.Equal(t, model.CodeUnauthorized, model.GetErrorCode(err), "a link token must not be a valid session token")

	var redemptions sync.WaitGroup
	var sessionCount atomic.Int32
	var sessionToken string
	for range 8 {
		redemptions.Go(func() {
			if token, err := n.Sessions.RedeemPortalLink(ctx, linkToken); err == nil && sessionCount.Add(1) == 1 {
				sessionToken = token.Text
			}
		})
	}
	redemptions.Wait()
	require.EqualValues(t, 1, sessionCount.Load())
	session, err := n.Sessions.GetSession(ctx, sessionToken)
	require.NoError(t, err)
	require.Equal(t, model.Actor{Name: "portal", Role: model.RoleCustomer, Customer: "acme"}, session.Actor)
	require.WithinDuration(t, time.Now().Add(time.Hour), session.ExpiresAt, testkit.WaitTimeout)
	n.WithKey(sessionToken).Do("GET", "/v1/subscriptions", nil).RequireStatus(401)

	n.Do("PUT", "/v1/customers/other", `{}`).RequireStatus(200)
	require.NoError(t, n.Customers.SetEmail(ctx, session.Actor, "acme", "ops@client.example", nil))
	require.Equal(t, "ops@client.example", n.Do("GET", "/v1/customers/acme", nil).Object()["email"])
	require.Equal(t, model.CodeNotFound, model.GetErrorCode(n.Customers.SetEmail(ctx, session.Actor, "other", "ops@client.example", nil)))

	expiredLinkToken := createLinkToken()
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.portal_links SET expires_at = now(); UPDATE hookline.sessions SET expires_at = now()`)
	_, err = n.Sessions.RedeemPortalLink(ctx, expiredLinkToken)
	require.Equal(t, model.CodeUnauthorized, model.GetErrorCode(err))
	_, err = n.Sessions.GetSession(ctx, sessionToken)
	require.Equal(t, model.CodeUnauthorized, model.GetErrorCode(err))

	createLinkToken()
	require.NoError(t, control.DeleteExpiredSessions(ctx, n.DB))
	require.Equal(t, 1, testdb.QueryValue[int](t, n.DatabaseURL,
		`SELECT (SELECT count(*) FROM hookline.sessions) + (SELECT count(*) FROM hookline.portal_links)`))
}

func TestConsoleSessionIsInvalidatedWithItsAPIKey(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	ctx := t.Context()
	keys := map[string]struct{ ID, Key string }{}
	for role, customer := range map[string]string{"support": "", "publisher": "", "customer": "acme"} {
		key := keys[role]
		n.Do("POST", "/v1/keys", testkit.Object{"name": "Ada", "role": role, "customer": customer}).RequireStatus(201).Decode(&key)
		keys[role] = key
	}
	for key, code := range map[string]model.ErrorCode{
		keys["publisher"].Key: model.CodeForbidden, keys["customer"].Key: model.CodeForbidden, "": model.CodeUnauthorized,
	} {
		_, err := n.Sessions.SignIn(ctx, key)
		require.Equal(t, code, model.GetErrorCode(err))
	}

	supportToken, err := n.Sessions.SignIn(ctx, keys["support"].Key+"\n")
	require.NoError(t, err)
	session, err := n.Sessions.GetSession(ctx, supportToken.Text)
	require.NoError(t, err)
	require.Equal(t, model.Actor{Name: "Ada (" + keys["support"].ID + ")", Role: model.RoleSupport}, session.Actor)
	n.Do("DELETE", "/v1/keys/"+keys["support"].ID, nil).RequireStatus(204)
	_, err = n.Sessions.GetSession(ctx, supportToken.Text)
	require.Equal(t, model.CodeUnauthorized, model.GetErrorCode(err))

	adminToken, err := n.Sessions.SignIn(ctx, n.AdminKey)
	require.NoError(t, err)
	_, err = n.Sessions.GetSession(ctx, adminToken.Text)
	require.NoError(t, err)
	restarted := testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL), func(c *node.Config) { c.AdminKey = "" })
	_, err = restarted.Sessions.GetSession(ctx, adminToken.Text)
	require.Equal(t, model.CodeUnauthorized, model.GetErrorCode(err), "HOOKLINE_ADMIN_KEY was unset")
	restarted.WithHeader("Authorization", "Bearer ").Do("GET", "/v1/keys", nil).RequireStatus(401)
	require.NoError(t, n.Sessions.SignOut(ctx, adminToken.Text))
	_, err = n.Sessions.GetSession(ctx, adminToken.Text)
	require.Equal(t, model.CodeUnauthorized, model.GetErrorCode(err))
}
