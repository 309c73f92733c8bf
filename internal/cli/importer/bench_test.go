package importer_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/client"
	"example.com/hookline/internal/cli/importer"
	"example.com/hookline/internal/cli/jsonfile"
)

// BenchmarkPublish measures the client-side cost of publishing a 1 KB line, against a stub server.
func BenchmarkPublish(b *testing.B) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body bytes.Buffer
		body.Grow(int(r.ContentLength) + bytes.MinRead)
		_, _ = body.ReadFrom(r.Body)
		items := strings.Repeat("{},", bytes.Count(body.Bytes(), []byte("order.paid")))
		_, _ = io.WriteString(w, `{"items":[`+strings.TrimSuffix(items, ",")+"]}")
	}))
	defer server.Close()
	apiClient, err := client.New(server.URL, "key")
	require.NoError(b, err)
	const lineCount = 20_000
	line := `{"customer":"acme","event":"order.paid","orderingKey":"order-7","data":[` +
		strings.Repeat(`{"sku":"pet-bowl-019b4132","name":"Stainless bowl, large","price":10.50},`, 13) + "0]}\n"
	file, err := jsonfile.Open("-", strings.NewReader(strings.Repeat(line, lineCount)))
	require.NoError(b, err)
	defer file.Close()
	for b.Loop() {
		plan, err := importer.ScanFile(b.Context(), apiClient, file)
		require.NoError(b, err)
		_, err = plan.Send(b.Context(), apiClient, importer.Options{Progress: func(importer.Result) {}})
		require.NoError(b, err)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*lineCount), "ns/line")
}
