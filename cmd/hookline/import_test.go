package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

func TestImportReadsSpreadsheetCSV(t *testing.T) {
	s := newCLIRunner(t)
	endpoint := testkit.NewReceiver(t, nil)
	path := s.writeTempFile("\ufeffWebhook endpoints, March;;;;;\r\n;;;;;\r\n" +
		"Customer;URL;EVENTS;Rate Limit;Name;Headers.X-Token\r\n" +
		"acme;" + endpoint.URL + ";order.*, pet.adopted;10,0;Müller & Söhne;abc\r\n" +
		";;;;;\r\n\r\n" +
		"globex;ftp://127.0.0.1/;*;;;\r\n")
	output := s.run(2, "subscriptions", "import", path)
	require.Contains(t, output, "Created 1 subscription; 0 already existed; 1 rejected.")
	require.Contains(t, output, "line 7: url: ")
	require.Contains(t, s.run(2, "subscriptions", "import", path), "Created 0 subscriptions; 1 already existed")

	subscription := s.List("/v1/subscriptions")[0]
	require.Equal(t, []any{"order.*", "pet.adopted"}, subscription["events"])
	require.EqualValues(t, 10, subscription["rateLimit"])
	require.Equal(t, "Müller & Söhne", s.Do("GET", "/v1/customers/acme", nil).Object()["name"])
	s.Publish("acme", "order.paid", "1")
	require.Equal(t, "abc", endpoint.NextRequest().Header.Get("X-Token"))
}

func TestIntegersAcceptZeroFraction(t *testing.T) {
	s := newCLIRunner(t)
	const prefix = `{"customer":"acme","url":"http://127.0.0.1:1/","events":["*"],`
	require.Contains(t, s.withStdin(prefix+`"rateLimit":10.5}`).run(2, "subscriptions", "import"), "line 1: rateLimit: must be a whole number")
	s.withStdin(prefix+`"rateLimit":10.0,"maxInFlight":2e1}`).run(0, "subscriptions", "import")
	create := []string{"subscriptions", "create", "--customer", "acme", "--url", "http://127.0.0.1:1/", "--event", "*"}
	s.run(0, append(create, "--rate-limit", "10.0", "--max-in-flight", "020")...)
	require.Contains(t, s.run(2, append(create, "--rate-limit", "1.000")...), "is ambiguous")

	subscriptions := s.List("/v1/subscriptions")
	require.Len(t, subscriptions, 2)
	for _, subscription := range subscriptions {
		require.EqualValues(t, 10, subscription["rateLimit"])
		require.EqualValues(t, 20, subscription["maxInFlight"])
	}
	require.Contains(t, s.run(0, "subscriptions", "--limit", "1.0"), "More results exist")
}

func TestPublishAcceptsISO8601TimeVariants(t *testing.T) {
	s := newCLIRunner(t)
	for _, text := range []string{"2026-03-13 10:30:00Z", "2026-03-13T10:30:00+0000", "2026-03-13 17:30:00+07"} {
		s.withStdin(`{"customer":"acme","event":"e","data":1,"occurredAt":"`+text+`"}`).run(0, "publish", "--again")
		s.run(0, "publish", "--customer", "acme", "--event", "e", "--data", "1", "--occurred-at", text)
	}
	require.Equal(t, 6, testdb.QueryValue[int](t, s.DatabaseURL, `SELECT count(*) FROM hookline.events WHERE occurred_at = '2026-03-13T10:30:00Z'`))
}

func TestImportRejectsNewCustomerWithOuterWhitespace(t *testing.T) {
	s := newCLIRunner(t)
	testdb.Exec(t, s.DatabaseURL, `INSERT INTO hookline.customers (id) VALUES ('stored ')`)
	output := s.withStdin("customer,url,events,name\n"+
		"initech ,http://127.0.0.1:1/,*,\n"+
		" hooli,http://127.0.0.1:1/,*,Hooli\n"+
		"stored ,http://127.0.0.1:1/,*,Stored\n"+
		"acme,http://127.0.0.1:1/,*,Acme\n").run(2, "subscriptions", "import")
	require.Contains(t, output, "Created 2 subscriptions; 0 already existed; 2 rejected.")
	require.Regexp(t, `line 2: .*white ?space.*\nline 3: .*white ?space`, output)
	require.Len(t, s.List("/v1/customers"), 2)
}

func TestPublishChecksCustomerAndSizeBeforeSending(t *testing.T) {
	s := newCLIRunner(t)
	testdb.Exec(t, s.DatabaseURL, `INSERT INTO hookline.customers (id) VALUES ('stored ')`)
	const valid = `{"customer":"stored ","event":"e","data":1}` + "\n"
	output := s.withStdin(valid+`{"customer":"initech ","event":"e","data":1}`+"\n"+
		`{"customer":"acme","event":"e","data":"`+strings.Repeat("x", 1<<20)+`"}`).run(2, "publish")
	require.Regexp(t, `nothing was published:\nline 2: .*white space.*\nline 3: data: .*1 MiB`, output)
	require.Contains(t, s.withStdin(valid).run(0, "publish"), "Published 1 event")
}

func TestPublishUsesTheConfiguredSizeLimit(t *testing.T) {
	t.Parallel()
	process := testkit.StartServeProcess(t, testdb.CreateDatabase(t), "HOOKLINE_MAX_PAYLOAD_BYTES=3000000")
	s := cliRunner{Node: &testkit.Node{Client: process.Client}, t: t, key: testkit.AdminKey}
	data := `"` + strings.Repeat("x", 2<<20) + `"`
	s.withStdin(`{"customer":"acme","event":"e","data":`+data+`}`).run(0, "publish")
	s.withStdin(data).run(0, "publish", "--customer", "acme", "--event", "e", "--data", "@-")
	require.Len(t, process.List("/v1/events"), 2)
}

// encodeWithWriter returns text as the writer from newWriter encodes it.
func encodeWithWriter(t *testing.T, text string, newWriter func(io.Writer) (io.Writer, io.Closer, error)) string {
	var encoded bytes.Buffer
	writer, closer, err := newWriter(&encoded)
	require.NoError(t, err)
	_, err = io.WriteString(writer, text)
	require.NoError(t, err)
	require.NoError(t, closer.Close())
	return encoded.String()
}

func TestErrorNamesUnsupportedFileFormat(t *testing.T) {
	s := newCLIRunner(t)
	const event = `{"customer":"acme","event":"e","data":1}`
	createZip := func(entryName string) string {
		return encodeWithWriter(t, event, func(w io.Writer) (io.Writer, io.Closer, error) {
			archive := zip.NewWriter(w)
			entry, err := archive.Create(entryName)
			return entry, archive, err
		})
	}
	for expected, content := range map[string]string{
		"gzip file; decompress": encodeWithWriter(t, event, func(w io.Writer) (io.Writer, io.Closer, error) {
			compressor := gzip.NewWriter(w)
			return compressor, compressor, nil
		}),
		"Zstandard file; decompress": encodeWithWriter(t, event, func(w io.Writer) (io.Writer, io.Closer, error) {
			compressor, err := zstd.NewWriter(w)
			return compressor, compressor, err
		}),
		"tar archive; extract": encodeWithWriter(t, event, func(w io.Writer) (io.Writer, io.Closer, error) {
			archive := tar.NewWriter(w)
			return archive, archive, archive.WriteHeader(&tar.Header{Name: "events.jsonl", Size: int64(len(event))})
		}),
		"zip archive; extract":  createZip("events.jsonl"),
		"Excel workbook (xlsx)": createZip("xl/workbook.xml"),
		"RTF document":          `{\rtf1\ansi \{"customer"\}}`,
		"HTML or XML":           "<!DOCTYPE html>\n<title>Sign in</title>",
		"Svix list response":    `{"data":[{"id":"ep_1srOrx2ZWZBpBUvZwXKQmoEYga2"}],"iterator":null,"done":true}`,
		"Svix endpoint":         `{"id":"ep_1srOrx2ZWZBpBUvZwXKQmoEYga2","url":"https://client.example/"}`,
	} {
		require.Contains(t, s.run(2, "publish", "--file", s.writeTempFile(content)), expected)
		require.Contains(t, s.withStdin(content).run(2, "subscriptions", "import"), expected)
	}
	require.Contains(t, s.withStdin("customer,event,data\nacme,e,1\n").run(2, "publish"), "is CSV")
}
