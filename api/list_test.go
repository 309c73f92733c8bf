package api_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestPaginationReturnsEachItemOnce(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	names := []string{"a", "b", "c", "d", "e", "f"}
	for _, name := range names {
		n.Subscribe(testkit.Object{"customer": name, "url": "https://client.example/"})
		n.Do("PUT", "/v1/event-types/"+name, `{}`).RequireStatus(200)
		newRoleClient(n, "customer", name)
	}
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.customers SET created_at = now(); UPDATE hookline.event_types SET created_at = now()`)
	for path, field := range map[string]string{
		"/v1/subscriptions?": "customer", "/v1/customers?": "id", "/v1/event-types?": "name", "/v1/keys?": "customer",
		"/v1/audit-log?action=key.created&": "customer",
	} {
		var pages [][]any
		for cursor := ""; cursor != "" || pages == nil; {
			var page struct {
				Items      []testkit.Object
				NextCursor string
			}
			n.Do("GET", path+"limit=3&cursor="+url.QueryEscape(cursor), nil).RequireStatus(200).Decode(&page)
			var values []any
			for _, item := range page.Items {
				values = append(values, item[field])
			}
			pages, cursor = append(pages, values), page.NextCursor
		}
		require.Equal(t, [][]any{{"f", "e", "d"}, {"c", "b", "a"}}, pages, path)
	}
	require.JSONEq(t, `{"items":[]}`, string(n.Do("GET", "/v1/subscriptions?customer=nobody", nil).Body))
}
