package webhook

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzParseLeniently(f *testing.F) {
	f.Add([]byte("HTTP/1.1 103 Early Hints\r\nLink: a\r\n\r\nHTTP/1.0 429\nRetry-After: 1\n\nbody"))
	f.Add([]byte("HTTP/1.1 2000 OK\r\n"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if result, ok := parseLeniently(raw); ok {
			require.GreaterOrEqual(t, result.statusCode, 200)
			require.Contains(t, string(raw), fmt.Sprint(" ", result.statusCode))
			require.NotContains(t, result.retryAfter, "\n")
		}
	})
}
