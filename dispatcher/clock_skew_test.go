package dispatcher_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store/history"
)

// newSkewedDatabase returns a database whose clock functions are offset from this machine's clock.
// A node on it needs its own process, because package clock is process-wide.
func newSkewedDatabase(t *testing.T, offset time.Duration) string {
	databaseURL := testdb.CreateDatabase(t)
	for _, name := range []string{"now", "clock_timestamp"} {
		testdb.Exec(t, databaseURL, fmt.Sprintf(`ALTER FUNCTION pg_catalog.%[1]s RENAME TO real_%[1]s;
			CREATE FUNCTION pg_catalog.%[1]s() RETURNS timestamptz LANGUAGE sql
			RETURN real_%[1]s() + interval '%[2]f seconds'`, name, offset.Seconds()))
	}
	return databaseURL
}

func TestStoredTimesUseDatabaseClock(t *testing.T) {
	t.Parallel()
	for _, offset := range []time.Duration{time.Hour, -time.Hour} {
		t.Run(offset.String(), func(t *testing.T) {
			t.Parallel()
			databaseURL := newSkewedDatabase(t, offset)
			process := testkit.StartServeProcess(t, databaseURL)
			getDatabaseTime := func() time.Time { return time.Now().Add(offset) }
			requireCount := func(expected int, from string) {
				t.Helper()
				require.Equal(t, expected, testdb.QueryValue[int](t, databaseURL, `SELECT count(*) FROM hookline.`+from), from)
			}

			receiver := testkit.NewReceiver(t, nil)
			subscription := process.Subscribe(object{"url": receiver.URL})
			var eventID model.EventID
			publishedID := process.Publish("acme", "a", `1`, object{"deliverAt": getDatabaseTime().Add(10 * time.Minute)})
			require.NoError(t, eventID.UnmarshalText([]byte(publishedID)))
			require.WithinDuration(t, getDatabaseTime(), eventID.Time(), time.Minute)
			requireCount(1, `pending_deliveries WHERE due_at > now() + interval '5 minutes'`)

			process.Do("POST", "/v1/subscriptions/"+subscription.ID+"/secret/rotate", object{"overlap": "10m"}).RequireStatus(200)
			var secret struct{ EarlierExpireAt []time.Time }
			process.Do("GET", "/v1/subscriptions/"+subscription.ID+"/secret", nil).RequireStatus(200).Decode(&secret)
			require.Len(t, secret.EarlierExpireAt, 1)
			require.WithinDuration(t, getDatabaseTime().Add(10*time.Minute), secret.EarlierExpireAt[0], time.Minute)
			process.Publish("acme", "a", `2`)
			require.Len(t, strings.Fields(receiver.NextRequest().Header.Get("Webhook-Signature")), 2)

			throttled := testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", "1")
				w.WriteHeader(http.StatusTooManyRequests)
			})
			process.Subscribe(object{"customer": "throttled", "url": throttled.URL, "retrySchedule": []string{"1ms"}})
			process.Publish("throttled", "a", `3`)
			requests := throttled.WaitForRequests(2)
			require.GreaterOrEqual(t, requests[1].At.Sub(requests[0].At), 900*time.Millisecond)
			requireCount(1, `subscriptions WHERE retry_after BETWEEN now() - interval '1 minute' AND now() + interval '1 minute'`)

			failing := testkit.NewReceiver(t, nil)
			failing.SetStatus(http.StatusInternalServerError)
			process.Subscribe(object{"customer": "failing", "url": failing.URL, "retrySchedule": []string{"1h"}})
			for range 10 {
				process.Publish("failing", "a", `4`)
			}
			testkit.WaitUntil(t, "the circuit to open", func() bool {
				return testdb.QueryValue[bool](t, databaseURL, `SELECT count(probe_at) = 1 FROM hookline.subscriptions`)
			})
			requireCount(1, `subscriptions WHERE probe_at BETWEEN now() - interval '1 minute' AND now() + interval '1 minute'`)
			process.Publish("failing", "a", `5`)
			failing.WaitForRequests(11)
		})
	}
}

func TestErasureCoversFutureIDsButNotLaterEvents(t *testing.T) {
	t.Parallel()
	api := testkit.StartNode(t, withRole(node.RoleAPI))
	api.Publish("acme", "before", `1`)
	api.Publish("acme", "skewed", `2`)
	testdb.Exec(t, api.DatabaseURL, `UPDATE hookline.events SET id = $1 WHERE event = 'skewed'`,
		model.MinIDAt[model.EventID](time.Now().Add(time.Hour)))
	api.Do("DELETE", "/v1/customers/acme", nil).RequireStatus(204)
	api.Publish("acme", "after", `3`)
	require.NoError(t, history.DeleteErasedHistory(t.Context(), api.DB))
	require.Equal(t, []string{"after"}, testdb.QueryValue[[]string](t, api.DatabaseURL, `SELECT array_agg(event) FROM hookline.events`))
}
