package api_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
)

// A filter that matches nothing is the worst case, as it reads every row.
func BenchmarkListOf100000Subscriptions(b *testing.B) {
	n := testkit.StartNode(b)
	n.Subscribe(testkit.Object{"url": unresolvableURL})
	_, err := n.DB.Pool.Exec(b.Context(), `
		INSERT INTO hookline.customers (id, name) SELECT 'customer-' || i, 'Customer ' || i FROM generate_series(1, 100000) i;
		INSERT INTO hookline.subscriptions (id, customer, url, settings, credentials)
			SELECT lpad(to_hex(i), 32, '0')::uuid, 'customer-' || i, 'https://' || md5(i::text) || '.example/hooks/orders', settings, credentials
			FROM hookline.subscriptions, generate_series(1, 100000) i;
		ANALYZE hookline.customers, hookline.subscriptions`)
	require.NoError(b, err)
	for _, list := range []string{
		"subscriptions?url=absent.example", "subscriptions?status=disabled", "subscriptions?customer=acme", "customers?search=absent",
	} {
		b.Run(list, func(b *testing.B) {
			for b.Loop() {
				n.List("/v1/" + list)
			}
		})
	}
}
