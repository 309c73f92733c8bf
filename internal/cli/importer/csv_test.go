package importer

import (
	"encoding/csv"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/client"
	"example.com/hookline/internal/cli/jsonfile"
)

func parseSubscriptions(text string) (parsed []client.NewSubscription, err error) {
	file, err := jsonfile.Open("-", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	subscriptions, err := ReadSubscriptions(file)
	for _, customer := range subscriptions.customers {
		for _, line := range customer.lines {
			parsed = append(parsed, line.NewSubscription)
		}
	}
	return parsed, err
}

func TestCSVRowEqualsJSONObject(t *testing.T) {
	t.Parallel()
	const base = `"customer":"007","url":"https://a.example/"`
	for text, fields := range map[string]string{
		"url, customer, events\nhttps://a.example/, 007 , \"a, b.*\"\n":                             `"events":["a","b.*"]`,
		"sep=;\nCUSTOMER;Url;;\n007;https://a.example/\nCUSTOMER;Url;;\n":                           `"events":null`,
		"customer,url,events,retry_schedule\n007,https://a.example/,\"{a,b}\",[]\n":                 `"events":["a","b"],"retrySchedule":[]`,
		"customer\turl\tname\tRetry schedule\n007\thttps://a.example/\t\t5s; 1d\n":                  `"retrySchedule":["5s","1d"]`,
		"customer;url;ordered;ed25519;max-in-flight\n007;https://a.example/;FALSE;Yes;3,00\n":       `"ordered":false,"ed25519":true,"maxInFlight":3`,
		"customer,url,Signature scheme,signature.header\n007,https://a.example/,hex,X-Sig\n":        `"signature":{"scheme":"hex","header":"X-Sig"}`,
		"customer,url,metadata.Team.id,headers\n007,https://a.example/,1,\"{\"\"A\"\":\"\"b\"\"}\"": `"metadata":{"Team.id":"1"},"headers":{"A":"b"}`,
	} {
		expected, err := parseSubscriptions("{" + base + "," + fields + "}")
		require.NoError(t, err)
		actual, err := parseSubscriptions(text)
		require.NoError(t, err, text)
		require.Equal(t, expected, actual, text)
	}
}

func TestCSVErrorNamesLineAndFix(t *testing.T) {
	t.Parallel()
	const header = "Title\r\n\r\ncustomer,url,rateLimit,secret\r\n"
	for text, expected := range map[string]string{
		header + "a,u,1.000,":                     `line 4: rateLimit: "1.000" is ambiguous; write it without a separator, as 1 or 1000`,
		header + "\n,,\na,u,2.5":                  `line 6: rateLimit: "2.5" must be a whole number`,
		header + "a,\"u\nv\",,\na,u,,NULL":        `line 6: secret: "NULL" is a placeholder`,
		header + "a,u,,#NAME?":                    `line 4: secret: "#NAME?" is a placeholder`,
		header + "1.23457E+11,u":                  "line 4: customer: is in scientific notation",
		header + "a,u,1,s,extra":                  "line 4: column 5 has a value but no header",
		header + "a,\"u\nb,u":                     "line 4: is not valid CSV",
		header + "M\xfcller,u":                    `line 4: is not UTF-8; save the file as "CSV UTF-8"`,
		header + ",u":                             "line 4: customer: is required",
		"\rcustomer,url,secrte\r":                 `line 2: column "secrte" is not a field of a subscription; delete it, or rename it`,
		"// exported\n{\"customer\":\"a\"}":       "line 1: is not JSON at column 1",
		"customer,url,URL":                        `line 1: column "URL" sets the same field`,
		"customer,url,headers,headers.A":          `line 1: column "headers.A" sets the same field`,
		"customer,url,ordered\na,u,maybe":         `line 2: ordered: "maybe" must be true or false`,
		"acme,https://a.example/,*":               "line 1: is neither JSON nor CSV with a header row",
		"acme,https://a.example/\ncustomer,url\n": "line 1: has a URL but precedes the header row",
	} {
		_, err := parseSubscriptions(text)
		require.ErrorContains(t, err, expected, "%q", text)
	}
}

func TestParseWholeNumber(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"1500", "01500", "+1500", "1500.0", "1500,000", "1\u00a0500", "1 500", "1.500E+03", "1,5e3"} {
		number, err := ParseWholeNumber(text)
		require.NoError(t, err)
		require.Equal(t, 1500, number, text)
	}
	for _, text := range []string{"", "1.500", "1,000", "1.5", "-1", "0x10", "1_500", "15 00", "inf", "1e30", "1,000,000"} {
		_, err := ParseWholeNumber(text)
		require.Error(t, err, text)
	}
}

func TestCSVDialectsParseIdentically(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "delimiter")
		changeCase := rapid.SampledFrom([]func(string) string{strings.ToUpper, strings.ToLower}).Draw(t, "case")
		rows := rapid.SliceOfN(rapid.SampledFrom([][]string{{"Endpoints; March, 2026"}, {"", "", ""}, {}}), 0, 3).Draw(t, "title rows")
		rows = append(rows, []string{changeCase("Description"), changeCase("Customer"), changeCase("Rate limit")})
		var expected []client.NewSubscription
		for index, description := range rapid.SliceOfN(rapid.StringMatching(`x[,;|\t\n" é]{0,6}x`), 1, 5).Draw(t, "descriptions") {
			rows = append(rows, []string{description, "acme", strconv.Itoa(index) + ".0"}, []string{"", "", ""})
			expected = append(expected, client.NewSubscription{Customer: "acme", Description: &description, RateLimit: &index})
		}
		require.NoError(t, writer.WriteAll(rows))
		saved := strings.ReplaceAll(text.String(), "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line ending"))
		actual, err := parseSubscriptions(rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "BOM") + saved)
		require.NoError(t, err)
		require.Equal(t, expected, actual)
	})
}

// FuzzReadSubscriptions checks that any input yields either valid customers or errors on lines that exist.
func FuzzReadSubscriptions(f *testing.F) {
	for _, seed := range []string{
		"Title\ncustomer;url;events;rate limit\na;u;\"a,b\";1,0\n", "customer, headers.A, ordered\ra, \"b\", no\r",
		"customer\tmetadata\tretrySchedule\na\t\"{\"\"a\"\":\"\"b\"\"}\"\t{1s}", `{"customer":"a","rateLimit":1e1}`, `{"data":[],"done":true}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseSubscriptions(text)
		for _, subscription := range parsed {
			require.NotEmpty(t, subscription.Customer)
		}
		if err == nil || strings.HasPrefix(err.Error(), "the input is ") {
			return
		}
		var linesErr *jsonfile.InvalidLinesError
		require.ErrorAs(t, err, &linesErr)
		for _, invalidLine := range linesErr.Lines {
			require.LessOrEqual(t, invalidLine.Line, strings.Count(text, "\n")+strings.Count(text, "\r")+1)
			require.False(t, strings.HasSuffix(invalidLine.Cause, ": must be "), "the error must name the expected type")
		}
	})
}
