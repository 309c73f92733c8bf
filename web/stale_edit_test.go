package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/testkit"
)

// A parsedForm contains the values that a browser would submit for one form of a page.
type parsedForm struct {
	url.Values
	client *siteClient
	action string
}

func getAttribute(node *html.Node, name string) (value string, found bool) {
	index := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name })
	if index < 0 {
		return "", false
	}
	return node.Attr[index].Val, true
}

// parseForm returns the first POST form of page whose action path ends with pathSuffix.
func parseForm(client *siteClient, page pageResponse, pathSuffix string) parsedForm {
	client.t.Helper()
	document, err := html.Parse(strings.NewReader(page.body))
	require.NoError(client.t, err)
	base, err := url.Parse(client.baseURL)
	require.NoError(client.t, err)
	for form := range document.Descendants() {
		action, _ := getAttribute(form, "action")
		if method, _ := getAttribute(form, "method"); method != "post" || !strings.HasSuffix(strings.Split(action, "?")[0], pathSuffix) {
			continue
		}
		values := url.Values{}
		for node := range form.Descendants() {
			name, _ := getAttribute(node, "name")
			value, hasValue := getAttribute(node, "value")
			inputType, _ := getAttribute(node, "type")
			_, checked := getAttribute(node, "checked")
			_, selected := getAttribute(node, "selected")
			switch {
			case node.Type != html.ElementNode:
			case node.Data == "textarea" && node.FirstChild != nil:
				values.Add(name, strings.ReplaceAll(node.FirstChild.Data, "\n", "\r\n"))
			case node.Data == "option":
				if name, _ := getAttribute(node.Parent, "name"); selected || !values.Has(name) {
					values.Set(name, value)
				}
			case name == "", node.Data == "select", inputType == "checkbox" && !checked:
			case inputType == "checkbox" && !hasValue:
				values.Add(name, "on")
			default:
				values.Add(name, value)
			}
		}
		return parsedForm{Values: values, client: client, action: strings.TrimPrefix(action, base.Path)}
	}
	client.t.Fatalf("no POST form has an action path that ends with %q: %s", pathSuffix, page.getText())
	return parsedForm{}
}

func openForm(client *siteClient, path, pathSuffix string) parsedForm {
	client.t.Helper()
	return parseForm(client, client.getPage(path).requireStatus(http.StatusOK), pathSuffix)
}

// submitWith sets the fields, given as names and values, and submits the form.
func (f parsedForm) submitWith(fields ...string) pageResponse {
	for pair := range slices.Chunk(fields, 2) {
		f.Set(pair[0], pair[1])
	}
	return f.client.sendRequest("POST", f.action, f.Encode())
}

func createSource(n *testkit.Node) (path string) {
	source := n.Do("POST", "/v1/sources", object{"name": "shop", "customer": "acme", "provider": "github", "secret": secret})
	return fmt.Sprint("/sources/", source.RequireStatus(http.StatusCreated).Object()["id"])
}

func TestStaleEditConflictsAndKeepsBothChanges(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	admin := signInToConsole(t, n, model.RoleAdmin)
	subscription := "/subscriptions/" + n.Subscribe(object{"customer": "acme", "url": "https://client.example/", "headers": object{"A": "1", "B": "2"}}).ID
	source := createSource(n)
	n.Do("PUT", "/v1/event-types/paid", `{}`).RequireStatus(http.StatusOK)
	for _, testCase := range []struct {
		page, action, method, resource string
		concurrentChange               object
		field, input                   string
	}{
		{
			page: subscription + "/edit", action: "/edit", method: "PATCH", resource: subscription,
			field: "description", input: "Typed " + injectedMarkup,
			concurrentChange: object{"url": "https://other.example/", "headers": object{"C": "3"}, "events": []any{"paid", "order.*"}, "ordered": false},
		},
		{
			page: source + "/edit", action: "/edit", method: "PATCH", resource: source,
			field: "name", input: "pos", concurrentChange: object{"rateLimit": 7.0},
		},
		{
			page: "/customers/show?customer=acme", action: "/customers/edit", method: "PUT", resource: "/customers/acme",
			field: "name", input: "Typed", concurrentChange: object{"email": "other@client.example"},
		},
		{
			page: "/event-types/edit?name=paid", action: "/edit", method: "PUT", resource: "/event-types/paid",
			field: "description", input: "Typed", concurrentChange: object{"schema": object{"type": "object"}},
		},
	} {
		form := openForm(admin, testCase.page, testCase.action)
		expected := n.Do(testCase.method, "/v1"+testCase.resource, testCase.concurrentChange).RequireStatus(http.StatusOK).Object()
		conflict := form.submitWith(testCase.field, testCase.input).requireStatus(http.StatusConflict)
		require.Contains(t, conflict.getText(), "after you opened this form")
		require.NotContains(t, conflict.body, injectedMarkup)
		require.Equal(t, expected, n.Do("GET", "/v1"+testCase.resource, nil).Object())

		parseForm(admin, conflict, testCase.action).submitWith().requireStatus(http.StatusSeeOther)
		expected[testCase.field] = testCase.input
		require.Equal(t, expected, n.Do("GET", "/v1"+testCase.resource, nil).Object())
	}
}

func TestStaleEditOfSameFieldShowsBothValues(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	portal := signInToPortal(t, n, "acme")
	form := openForm(portal, "/notices", "/notices")
	n.Do("PUT", "/v1/customers/acme", object{"email": "other@client.example"}).RequireStatus(http.StatusOK)
	// A validation error must not refresh the revision.
	form = parseForm(portal, form.submitWith("email", "invalid").requireStatus(http.StatusUnprocessableEntity), "/notices")
	conflict := form.submitWith("email", "typed@client.example").requireStatus(http.StatusConflict)
	require.Contains(t, conflict.getText(), "other@client.example")
	parseForm(portal, conflict, "/notices").submitWith().requireStatus(http.StatusSeeOther)
	require.Equal(t, "typed@client.example", n.Do("GET", "/v1/customers/acme", nil).Object()["email"])
}

func TestChangeOutsideFormDoesNotConflict(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	admin, portal := signInToConsole(t, n, model.RoleAdmin), signInToPortal(t, n, "acme")
	subscription := "/subscriptions/" + n.Subscribe(object{
		"customer": "acme", "url": "https://user:" + password + "@client.example/", "events": []string{"order.*", "paid"}, "ed25519": true,
	}).ID
	source := createSource(n)
	subscriptionForm, sourceForm := openForm(admin, subscription+"/edit", "/edit"), openForm(admin, source+"/edit", "/edit")
	emailForm := openForm(portal, "/notices", "/notices")

	n.Do("POST", "/v1"+subscription+"/pause", nil).RequireStatus(http.StatusOK)
	n.Do("POST", "/v1"+subscription+"/secret/rotate", nil).RequireStatus(http.StatusOK)
	n.Do("PATCH", "/v1"+subscription, object{"metadata": object{"a": "b"}}).RequireStatus(http.StatusOK)
	n.Do("PUT", "/v1/event-types/paid", `{}`).RequireStatus(http.StatusOK)
	n.Do("PATCH", "/v1"+source, object{"secret": "another secret of the provider"}).RequireStatus(http.StatusOK)
	n.Do("PUT", "/v1/customers/acme", object{"name": "Acme"}).RequireStatus(http.StatusOK)

	subscriptionForm.submitWith("description", "Typed").requireStatus(http.StatusSeeOther)
	sourceForm.submitWith("rateLimit", "5").requireStatus(http.StatusSeeOther)
	emailForm.submitWith("email", "typed@client.example").requireStatus(http.StatusSeeOther)
	require.Equal(t, "Acme", n.Do("GET", "/v1/customers/acme", nil).Object()["name"])
}

func TestOneOfConcurrentEditsIsSaved(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	admin := signInToConsole(t, n, model.RoleAdmin)
	subscription := "/subscriptions/" + n.Subscribe(object{"customer": "acme", "url": "https://client.example/"}).ID
	n.Do("PUT", "/v1/event-types/paid", `{}`).RequireStatus(http.StatusOK)
	for _, testCase := range []struct{ page, field string }{
		{page: subscription + "/edit", field: "description"},
		{page: createSource(n) + "/edit", field: "name"},
		{page: "/customers/show?customer=acme", field: "name"},
		{page: "/event-types/edit?name=paid", field: "description"},
	} {
		forms, statuses := make([]parsedForm, 4), make([]int, 4)
		for i := range forms {
			forms[i] = openForm(admin, testCase.page, "/edit")
		}
		var group sync.WaitGroup
		for i, form := range forms {
			group.Go(func() { statuses[i] = form.submitWith(testCase.field, fmt.Sprint("typed", i)).StatusCode })
		}
		group.Wait()
		require.ElementsMatch(t, []int{303, 409, 409, 409}, statuses, testCase.page)
	}
}

func TestFormOpenedBeforeErasureDoesNotRecreateCustomer(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	admin := signInToConsole(t, n, model.RoleAdmin)
	n.Do("PUT", "/v1/customers/acme", object{"name": "Acme", "email": "ops@client.example"}).RequireStatus(http.StatusOK)
	fields := []string{"customer", "acme", "name", "a", "url", "https://client.example/", "types", "*", "role", "customer", "secret", secret}
	openCreateForms := func() []parsedForm {
		return []parsedForm{openForm(admin, "/subscriptions/new", "/new"), openForm(admin, "/sources/new", "/new"), openForm(admin, "/keys", "/keys")}
	}
	forms := append(openCreateForms(),
		openForm(admin, "/customers/show?customer=acme", "/customers/edit"), openForm(admin, "/customers/show?customer=acme", "/portal-link"))
	n.Do("DELETE", "/v1/customers/acme", nil).RequireStatus(http.StatusNoContent)
	for _, form := range forms {
		form.submitWith(fields...).requireStatus(http.StatusNotFound)
	}
	admin.getPage("/subscriptions/new?customer=acme").requireStatus(http.StatusNotFound)
	require.Empty(t, n.List("/v1/customers"))

	for _, form := range openCreateForms() {
		require.Less(t, form.submitWith(fields...).StatusCode, 400, "a form opened after the erasure may reuse the id")
	}
}

func TestFormOpenedBeforeDeletionDoesNotRecreateEventType(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	n.Do("PUT", "/v1/event-types/paid", `{}`).RequireStatus(http.StatusOK)
	form := openForm(signInToConsole(t, n, model.RoleAdmin), "/event-types/edit?name=paid", "/edit")
	n.Do("DELETE", "/v1/event-types/paid", nil).RequireStatus(http.StatusNoContent)
	form.submitWith("description", "Typed").requireStatus(http.StatusNotFound)
	require.Empty(t, n.List("/v1/event-types"))
}

func TestSourceRenameFormRequiresConfirmation(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	admin, source := signInToConsole(t, n, model.RoleAdmin), createSource(n)
	subscription := n.Subscribe(object{"customer": "acme", "url": "https://client.example/", "events": []string{"shop.*"}})
	conflict := openForm(admin, source+"/edit", "/edit").submitWith("name", "pos").requireStatus(http.StatusConflict)
	require.Contains(t, conflict.getText(), subscription.ID)
	require.Contains(t, conflict.body, `name="confirmRename"`)
	conflict = parseForm(admin, conflict, "/edit").submitWith().requireStatus(http.StatusConflict)
	require.Equal(t, "shop", n.Do("GET", "/v1"+source, nil).Object()["name"])
	parseForm(admin, conflict, "/edit").submitWith("confirmRename", "on").requireStatus(http.StatusSeeOther)
	require.Equal(t, "pos", n.Do("GET", "/v1"+source, nil).Object()["name"])
}
