package importer_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/client"
	"example.com/hookline/internal/cli/importer"
	"example.com/hookline/internal/cli/jsonfile"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

type fixture struct {
	*testkit.Node
	t         *testing.T
	apiClient *client.Client
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	n := testkit.StartNode(t)
	apiClient, err := client.New(n.URL, n.AdminKey)
	require.NoError(t, err)
	return fixture{Node: n, t: t, apiClient: apiClient}
}

func (f fixture) openFile(text string) *jsonfile.File {
	file, err := jsonfile.Open("-", strings.NewReader(text))
	require.NoError(f.t, err)
	f.t.Cleanup(func() { file.Close() })
	return file
}

func (f fixture) publishFile(ctx context.Context, text string, options importer.Options) (importer.Result, error) {
	plan, err := importer.ScanFile(ctx, f.apiClient, f.openFile(text))
	if err != nil {
		return importer.Result{}, err
	}
	if options.Progress == nil {
		options.Progress = func(importer.Result) {}
	}
	return plan.Send(ctx, f.apiClient, options)
}

func (f fixture) requirePublishResult(text string, published, repeats int, description string) {
	f.t.Helper()
	result, err := f.publishFile(f.t.Context(), text, importer.Options{})
	require.NoError(f.t, err, description)
	require.Equal(f.t, [2]int{published, repeats}, [2]int{result.Published, result.Repeats}, description)
}

func (f fixture) countEvents() int {
	return testdb.QueryValue[int](f.t, f.DatabaseURL, `SELECT count(*) FROM hookline.events`)
}

// formatEventLines returns JSON Lines with one event for each letter.
func formatEventLines(letters string) (text string) {
	for _, letter := range letters {
		text += fmt.Sprintf(`{"customer":"acme","event":"letter","data":{"is":"%c"}}`+"\n", letter)
	}
	return text
}

func TestOnlyNewEventsArePublished(t *testing.T) {
	f := newFixture(t)
	f.requirePublishResult(formatEventLines("aab"), 3, 0, "identical lines are separate events")
	f.requirePublishResult(formatEventLines("aab"), 0, 3, "a second run")
	reformatted := "\ufeff" + strings.NewReplacer("\n", "\r\n\r\n", ":", ": ").Replace(formatEventLines("aab"))
	f.requirePublishResult(reformatted, 0, 3, "the same events with a BOM and other white space")
	f.requirePublishResult(formatEventLines("aabb"), 1, 3, "one line appended")
	f.requirePublishResult(formatEventLines("aabbc"), 1, 4, "a second line appended")
	f.requirePublishResult(formatEventLines("aabdc"), 2, 3, "different lines appended to a copy")
	f.requirePublishResult(formatEventLines("aac"), 3, 0, "another file with the same first lines")
	f.requirePublishResult(formatEventLines("xab"), 3, 0, "another file with the same last lines")
	f.requirePublishResult(formatEventLines("a"), 1, 0, "another file that is a prefix of an earlier one")
	for _, letters := range []string{"aab", "aabb", "aabbc", "aabdc", "aac", "xab", "a"} {
		f.requirePublishResult(formatEventLines(letters), 0, len(letters), "later files must not change the idempotency keys of: "+letters)
	}
	require.Equal(t, 14, f.countEvents())

	result, err := f.publishFile(t.Context(), formatEventLines("aab"), importer.Options{AsNewFile: true})
	require.NoError(t, err)
	require.Equal(t, 3, result.Published)
	f.requirePublishResult("", 0, 0, "an empty file")
}

func TestEventsWithExplicitKeysDoNotAffectFileDigest(t *testing.T) {
	f := newFixture(t)
	formatKeyedEvent := func(data int) string {
		return fmt.Sprintf(`{"customer":"acme","event":"e","externalId":"own","data":%d}`+"\n", data)
	}
	f.requirePublishResult(formatEventLines("a")+formatKeyedEvent(1)+formatEventLines("b"), 3, 0, "the first run")
	_, err := f.publishFile(t.Context(), formatEventLines("a")+"\n"+formatKeyedEvent(2)+formatEventLines("b"), importer.Options{})
	require.ErrorAs(t, err, new(*jsonfile.InvalidLinesError))
	require.Regexp(t, `^line 3: (idempotencyKey|externalId): `, err.Error())
	f.requirePublishResult(formatEventLines("ab"), 0, 2, "the line with externalId was removed")
}

func TestInvalidFilePublishesNothing(t *testing.T) {
	f := newFixture(t)
	_, err := f.apiClient.PutEventType(t.Context(), client.EventType{Name: "priced", Schema: json.RawMessage(`{"required":["price"]}`)})
	require.NoError(t, err)
	_, err = f.publishFile(t.Context(), strings.Repeat(formatEventLines("a"), 2500)+`{"customer":"acme","event":"no spaces","data":1}
		{"customer":"acme","event":"priced","data":{}}
		{"customer":"acme","evnt":"e","data":1}
		{"customer":"acme","event":"e"}`, importer.Options{})
	require.Regexp(t, "^line 2501: event: .*\nline 2502: data: .*price.*\nline 2503: evnt: .*\nline 2504: data: is required", err.Error())
	require.Zero(t, f.countEvents())
}

func TestEveryEventFieldIsStoredUnchanged(t *testing.T) {
	f := newFixture(t)
	const data = `{"b":10.50,"a":9007199254740993,"a":"<b>&\u0000\ud800 Nguyễn"}`
	f.requirePublishResult(`{"customer":"a \"b\" ễ","event":"e","apiVersion":"v2","orderingKey":"k","externalId":"x","idempotencyKey":"i",
		"occurredAt":"2026-03-13T17:30:00.5+07:00","deliverAt":"2026-03-14T00:00:00Z","data":`+data+`}`, 1, 0, "")
	event, err := f.apiClient.Event(t.Context(), "x")
	require.NoError(t, err)
	require.Equal(t, data, string(event.Data))
	require.Equal(t, `a "b" ễ v2 k i 2026-03-13 10:30:00.5 +0000 UTC 2026-03-14 00:00:00 +0000 UTC`,
		fmt.Sprint(event.Customer+" "+event.APIVersion+" "+event.OrderingKey+" "+event.IdempotencyKey+" ", event.OccurredAt, event.DeliverAt))
}

func TestInterruptedPublishResumesInOrder(t *testing.T) {
	f := newFixture(t)
	const eventCount, keyCount = 12_000, 50
	var text strings.Builder
	for i := range eventCount {
		fmt.Fprintf(&text, `{"customer":"acme","event":"e.%d","orderingKey":"key-%d","data":0}`+"\n", i, i%keyCount)
	}
	sub := f.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})
	_, err := f.apiClient.PauseSubscription(t.Context(), sub.ID)
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = f.publishFile(ctx, text.String(), importer.Options{Progress: func(importer.Result) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	result, err := f.publishFile(t.Context(), text.String(), importer.Options{})
	require.NoError(t, err)
	require.Positive(t, result.Published)
	require.Positive(t, result.Repeats)
	require.Equal(t, eventCount, f.countEvents())

	queued := testdb.QueryValue[[]int](t, f.DatabaseURL, `
		SELECT array_agg(substr(e.event, 3)::int ORDER BY substr(e.ordering_key, 5)::int, p.position)
		FROM hookline.pending_deliveries p JOIN hookline.events e ON e.id = p.event_id`)
	require.Len(t, queued, eventCount)
	for eventsOfKey := range slices.Chunk(queued, eventCount/keyCount) {
		require.True(t, slices.IsSorted(eventsOfKey), eventsOfKey)
	}
}

func (f fixture) importSubscriptions(text string) (importer.ImportResult, error) {
	subscriptions, err := importer.ReadSubscriptions(f.openFile(text))
	if err != nil {
		return importer.ImportResult{}, err
	}
	return subscriptions.Import(f.t.Context(), f.apiClient, func() {})
}

func TestImportIsIdempotent(t *testing.T) {
	f := newFixture(t)
	_, err := f.apiClient.PutCustomer(t.Context(), client.Customer{ID: "a/b", Name: "Acme"})
	require.NoError(t, err)
	f.Subscribe(testkit.Object{"customer": "globex", "url": "http://u:p@127.0.0.1:1/existing", "events": []string{"b", "a"}})
	const text = `{"customer":"a/b","url":"http://127.0.0.1:1/x","events":["*"],"secret":"short","email":"ops@acme.example"}
		{"customer":"a/b","url":"http://127.0.0.1:1/x","events":["*"],"secret":"short"}
		{"customer":"a/b","url":"http://127.0.0.1:1/x","events":["*"],"secret":"a duplicate with another secret"}
		{"customer":"a/b","url":"ftp://127.0.0.1/","events":["*"]}
		{"customer":"globex","url":"http://u:p@127.0.0.1:1/existing","events":["a","b"]}
		{"customer":"globex","url":"http://127.0.0.1:1/y","events":["*"],"ordered":false,"retrySchedule":["1m","1d"],"timeout":"2s"}`

	result, err := f.importSubscriptions(text)
	require.Regexp(t, `^line 4: url: `, err.Error())
	require.Len(t, result.Secrets, 1)
	generated := result.Secrets[0]
	require.Equal(t, importer.ImportResult{Created: 3, Existing: 2, Rejected: 1, Secrets: result.Secrets}, result)
	secret, err := f.apiClient.Secret(t.Context(), generated.ID)
	require.NoError(t, err)
	require.Equal(t, generated.Secret, secret.Secret)
	customer, err := f.apiClient.Customer(t.Context(), "a/b")
	require.NoError(t, err)
	require.Equal(t, client.Customer{ID: "a/b", Name: "Acme", Email: "ops@acme.example"}, *customer)

	changed, err := f.apiClient.UpdateSubscription(t.Context(), generated.ID, client.Settings{URL: "http://127.0.0.1:1/moved"})
	require.NoError(t, err)
	require.False(t, *changed.Ordered)
	result, _ = f.importSubscriptions(strings.Replace(text, "ftp:", "http:", 1))
	require.Equal(t, [3]int{1, 5, 0}, [3]int{result.Created, result.Existing, result.Rejected}, "only the fixed line is new")
}

func TestInvalidFileImportsNothing(t *testing.T) {
	f := newFixture(t)
	_, err := f.importSubscriptions(`{"customer":"a","url":"http://127.0.0.1:1/","events":["*"],"email":"a@acme.example"}
		{"customer":"a","email":"b@acme.example"}
		{"customer":"b","events":"*"}
		{"customer":"b","filterTypes":[]}
		{"customer":"b","email":"nobody"}
		{"customer":"b","timeout":"soon"}
		{"customer":"b","secret":123456789}
		{"url":"http://127.0.0.1:1/"}`)
	require.EqualError(t, err, `line 2: the customer's name or email conflicts with an earlier line
line 3: events: must be a list, in [ and ]
line 4: filterTypes: is not a field of a subscription
line 5: email: must be one email address, such as ops@client.example
line 6: timeout: must be a duration such as "5s"
line 7: secret: must be a string
line 8: customer: is required`)
	require.Empty(t, f.List("/v1/subscriptions"))
}
