package main

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// One small run for each publish path, receiver protocol and startup mode keeps the driver compatible with the product.
func TestWorkloadsRunOnHookline(t *testing.T) {
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "hookline")
	output, err := exec.Command("go", "-C", "..", "build", "-o", binary, "./cmd/hookline").CombinedOutput()
	require.NoError(t, err, "%s", output)

	for name, overrides := range map[string]string{
		"batch":  `{"Events":200,"Publishers":1,"Batch":20,"Keys":20,"Idempotent":true,"History":100}`,
		"client": `{"Events":200,"Publishers":8}`,
		"file":   `{"Events":200}`,
		"outbox": `{"Events":200,"Publishers":4,"Hold":"1s"}`,
		"source": `{"Events":200,"Publishers":8}`,
		"http2":  `{"Events":200,"Publishers":8}`,
		"far":    `{"Events":200,"Publishers":8,"Flaky":true}`,

		"hostile-slow-uploads": `{"Events":200,"Publishers":8}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "http2" && runtime.GOOS != "linux" {
				t.Skip("Go reads SSL_CERT_FILE only on Linux")
			}
			o := options{target: "hookline", binary: binary, stallTimeout: time.Minute}
			actual, err := runWorkload(t.Context(), o, parseWorkload(t, name, overrides))
			require.NoError(t, err)
			require.EqualValues(t, 200, actual.Accepted)
			require.Zero(t, actual.Missing+actual.BadSignatures+actual.OutOfOrder, "%+v", actual.counts)
			require.Positive(t, actual.WALBytes)
			if _, isHostile := hostileLoads[name]; isHostile {
				require.NotEmpty(t, actual.TenantResponses)
				require.NoError(t, checkHostileRuns([]result{actual}, 0))
			}
		})
	}
}
