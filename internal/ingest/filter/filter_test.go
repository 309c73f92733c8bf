package filter_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/internal/ingest/filter"
	"example.com/hookline/internal/model"
)

func matchExpression(t require.TestingT, expression, data string) (bool, error) {
	f, err := filter.Compile(expression)
	require.NoError(t, err, expression)
	return f.Match(filter.NewInput(&model.Event{Customer: "acme", Name: "order.paid", Data: []byte(data)}))
}

const orderJSON = `{"total":150,"price":10.50,"id":9007199254740993,"big":18446744073709551615,"note":null,"a.b":1,"n\u0061me":"Nguyễn",
	"at":"2026-03-13T10:30:00Z","buyer":{"country":"VN","vip":true},"items":[{"sku":"a","qty":2},{"sku":"b","qty":1}],"tags":["x","y"]}`

func TestFilterMatchesEventData(t *testing.T) {
	t.Parallel()
	for expression, expected := range map[string]bool{
		`event == "order.paid" && customer == "acme"`:                    true,
		`data.total > 100 && data.total > 99.5 && data.total == 150.0`:   true,
		`data.price > 10 && data.price == 10.5 && data.price < 11`:       true,
		`data.price * data.items[0].qty == 21 && 1 + data.price > 11.25`: true,
		`data.total in [150.0] && data.total - 50 == 100`:                true,
		`data.id == 9007199254740993 && data.big > data.id`:              true,
		`data.id == 9007199254740992`:                                    false,
		`data.name == "Nguyễn" && data["a.b"] == 1`:                      true,
		`data.note == null && data.buyer != null && data.buyer.vip`:      true,
		`data.buyer == {"vip": true, "country": "VN"}`:                   true,
		`"vip" in data.buyer && "x" in data.tags && size(data) == 11`:    true,
		`data.items.exists(i, i.sku == "b" && i.qty == 1)`:               true,
		`data.items.map(i, i.sku) == ["a", "b"]`:                         true,
		`data.name.matches("^Ngu") && event.startsWith("order.")`:        true,
		`timestamp(data.at) < timestamp("2027-01-01T00:00:00Z")`:         true,
		`!has(data.absent) && has(data.buyer.vip)`:                       true,
		`data.absent == 1 || data.total == 150`:                          true,
		`data.absent > 1`:                                                false,
		`data.absent != 1`:                                               false,
		`!(data.buyer.absent.deeper == 1)`:                               false,
		`data.note.text == "x"`:                                          false,
		`data.items[5].sku == "a"`:                                       false,
		`data.items.exists(i, i.absent == 1)`:                            false,
		`data.absent.matches("x")`:                                       false,
	} {
		actual, err := matchExpression(t, expression, orderJSON)
		require.NoError(t, err, expression)
		require.Equal(t, expected, actual, expression)
	}
}

func TestEvaluationErrorsOmitPayloadValues(t *testing.T) {
	t.Parallel()
	for expression, expected := range map[string]string{
		`true && data.name > 1`:                       "failed at line 1, column 19",
		`timestamp(data.name) > timestamp(data.at)`:   "failed at line 1",
		`data.total / (data.total - data.total) == 1`: "out of range",
		`data.name`: "type string, not true or false",
	} {
		_, err := matchExpression(t, expression, orderJSON)
		require.ErrorContains(t, err, expected, expression)
		require.NotContains(t, err.Error(), "Nguy")
	}
}

func TestCompileErrorStatesLocationAndCause(t *testing.T) {
	t.Parallel()
	for expression, expected := range map[string]string{
		`data.total >`:                        "at line 1, column 13",
		"true &&\n  total > 1":                "at line 2, column 3: undeclared reference to 'total'",
		`event + "x"`:                         "must return true or false",
		`event.matches("(")`:                  "at line 1, column 15",
		`event.matches(data.pattern)`:         "string literal",
		`event.matches("a{999}b{999}c{999}")`: "too large",
		strings.Repeat(" ", 4093) + "true":    "the limit is 4 KiB",
	} {
		_, err := filter.Compile(expression)
		require.ErrorContains(t, err, expected, expression)
		require.ErrorContains(t, err, "filter: ")
		require.Equal(t, model.CodeInvalid, model.GetErrorCode(err))
	}
}

func TestEvaluationCostIsLimited(t *testing.T) {
	t.Parallel()
	data := fmt.Sprintf(`{"text":%q,"list":[%s1]}`, strings.Repeat("a", 500_000), strings.Repeat("0,", 1999))
	for _, expression := range []string{
		`data.list.all(a, data.list.all(b, a + b < 5))`,
		`[data.text]` + strings.Repeat(".map(x, x + x)", 25) + `.size() == 1`,
		`[data.list]` + strings.Repeat(".map(x, x + x)", 25) + `.exists(x, 2 in x)`,
		`[data.list]` + strings.Repeat(".map(x, [x, x, x, x])", 25) + `.exists(x, x == x)`,
		`data.text.matches("a{900}b")`,
		`data.list.exists(x, data.text.contains("b"))`,
		`data.list.all(x, 1 in data.list)`,
	} {
		_, err := matchExpression(t, expression, data)
		require.ErrorContains(t, err, "cost limit", expression)
	}
	for _, expression := range []string{`data.list.exists(x, x == 1)`, `data.text.contains("aa")`, `data != null && 1 in data.list`} {
		matched, err := matchExpression(t, expression, data)
		require.NoError(t, err, expression)
		require.True(t, matched, expression)
	}
}

func TestLazyLookupAgreesWithFullParse(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		members := rapid.MapOfN(rapid.String(), rapid.String(), 1, 8).Draw(t, "members")
		data, err := json.Marshal(map[string]any{"before": members, "it": members})
		require.NoError(t, err)
		expression := fmt.Sprintf("size(data.it) == %d", len(members))
		for key, value := range members {
			if condition := fmt.Sprintf("data.it[%s] == %s && ", strconv.Quote(key), strconv.Quote(value)); len(condition) < 400 {
				expression = condition + expression
			}
		}
		matched, err := matchExpression(t, expression, string(data))
		require.NoError(t, err)
		require.True(t, matched)
	})
}

func TestExtractorReturnsValuesAsText(t *testing.T) {
	t.Parallel()
	input := filter.NewRequestInput(http.Header{"X-Kind": {"paid"}}, []byte(orderJSON))
	compileExtractor := func(expression string) *filter.Extractor {
		x, err := filter.CompileExtractor("id", expression)
		require.NoError(t, err)
		return x
	}
	for expression, expected := range map[string]string{
		`"order." + headers["X-KIND"]`: "order.paid", `data.id`: "9007199254740993", `data.note`: "",
		`timestamp(data.at)`: "2026-03-13T10:30:00Z", `data.price`: "10.5", `headers.absent`: "",
	} {
		actual, err := compileExtractor(expression).ExtractText(input)
		require.NoError(t, err)
		require.Equal(t, expected, actual)
	}
	_, err := compileExtractor(`data.buyer`).ExtractText(input)
	require.ErrorContains(t, err, "type map")
}

// BenchmarkMatch reads a field at the start, and one at the end, of 10 KB.
func BenchmarkMatch(b *testing.B) {
	links := strings.Repeat(`"url":"https://api.example/repos/octocat/hello-world/issues/comments","id":186853002,`, 120)
	event := &model.Event{Data: []byte(`{"action":"opened","repository":{` + links + `"private":false},"sender":{"type":"User"}}`)}
	for name, expression := range map[string]string{"first": `data.action == "opened"`, "last": `data.sender.type == "User"`} {
		f, err := filter.Compile(expression)
		require.NoError(b, err)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if matched, err := f.Match(filter.NewInput(event)); !matched {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkCostLimit measures the maximum CPU time of one filter evaluation.
func BenchmarkCostLimit(b *testing.B) {
	event := &model.Event{Data: []byte(`[` + strings.Repeat("0,", 999) + `0]`)}
	f, err := filter.Compile(`data.all(a, data.all(b, a + b < 5))`)
	require.NoError(b, err)
	for b.Loop() {
		if _, err := f.Match(filter.NewInput(event)); err == nil {
			b.Fatal("the limit was not reached")
		}
	}
}
