package dispatcher_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestOutcomeThatDatabaseRejectsIsIsolatedAndNotSentAgain(t *testing.T) {
	t.Parallel()
	const eventCount = 100
	for name, test := range map[string]struct {
		rejectingColumns map[string]string // by table
		expectedRow      string
	}{
		"succeeds without its attempt": {
			rejectingColumns: map[string]string{"attempts": "delivery"},
			expectedRow:      "finished_deliveries WHERE status = 'succeeded'",
		},
		"becomes a dead letter": {
			rejectingColumns: map[string]string{"finished_deliveries": "id"},
			expectedRow:      "dead_letters WHERE last_error LIKE '%could not be stored%'",
		},
		"is postponed": {
			rejectingColumns: map[string]string{"finished_deliveries": "id", "dead_letters": "id"},
			expectedRow:      "pending_deliveries WHERE claimed_by IS NULL AND due_at > now() + interval '30 seconds'",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n, receiver := testkit.StartNode(t, testkit.WithAPIOnly), testkit.NewReceiver(t, func(http.ResponseWriter, *http.Request) {})
			n.Subscribe(object{"url": receiver.URL})
			publishEvents(n, eventCount, nil)
			rejectedID := testdb.QueryValue[string](t, n.DatabaseURL,
				`SELECT id::text FROM hookline.pending_deliveries ORDER BY id OFFSET 20 LIMIT 1`)
			for table, column := range test.rejectingColumns {
				testdb.Exec(t, n.DatabaseURL, `ALTER TABLE hookline.`+table+` ADD CHECK (`+column+` <> '`+rejectedID+`')`)
			}

			testkit.StartNode(t, testkit.WithDatabase(n.DatabaseURL))
			waitForRowCount(t, n, test.expectedRow+" AND attempts = 1 AND id = '"+rejectedID+"'", 1)
			waitForRowCount(t, n, "attempts", eventCount-1)
			require.Len(t, receiver.GetRequests(), eventCount)
		})
	}
}
