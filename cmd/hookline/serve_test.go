package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/store/encryption"
)

func requireStartupFailure(t *testing.T, env ...string) string {
	t.Helper()
	cmd := exec.Command(testkit.BuildBinary(t), "serve", "--listen", "127.0.0.1:0")
	cmd.Env = append([]string{"HOOKLINE_METRICS_LISTEN=127.0.0.1:0"}, env...)
	output, _ := cmd.CombinedOutput()
	require.Equal(t, 1, cmd.ProcessState.ExitCode(), "%s", output)
	return string(output)
}

func TestStartupErrorNamesEachInvalidSetting(t *testing.T) {
	t.Parallel()
	invalidSettings := []string{
		"DATABASE_URL=", "HOOKLINE_ENCRYPTION_KEYS=marker", "HOOKLINE_ADMIN_KEY=marker", "HOOKLINE_PUBLIC_URL=hooks.example",
		"HOOKLINE_ALLOW_NETWORKS=10.0.0.0/8,10.1", "HOOKLINE_ALLOW_HTTP=maybe", "HOOKLINE_TIMEOUT=5", "HOOKLINE_RETRY_SCHEDULE=1s,,2s",
		"HOOKLINE_DISABLE_AFTER=-1h", "HOOKLINE_RETENTION=0s", "HOOKLINE_DEAD_LETTER_RETENTION=month", "HOOKLINE_ONLY=both",
		"HOOKLINE_MAX_PAYLOAD_BYTES=26214401", "HOOKLINE_AUDIT_RETENTION=6m",
	}
	output := requireStartupFailure(t, invalidSettings...)
	for _, setting := range invalidSettings {
		name, _, _ := strings.Cut(setting, "=")
		require.Contains(t, output, name+": ")
	}
	require.NotContains(t, output, "marker")
}

func TestStartupRejectsKeysThatCannotDecryptDatabase(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t)
	output := requireStartupFailure(t, "DATABASE_URL="+n.DatabaseURL, "HOOKLINE_ENCRYPTION_KEYS="+encryption.GenerateKey())
	require.Contains(t, output, "HOOKLINE_ENCRYPTION_KEYS")
	testkit.StartServeProcess(t, n.DatabaseURL, "HOOKLINE_ENCRYPTION_KEYS="+encryption.GenerateKey()+","+testkit.EncryptionKey)
}

func TestDevQuickStartDeliversAndPersistsData(t *testing.T) {
	t.Parallel()
	dir, generatedKey := t.TempDir(), []string{"HOOKLINE_ADMIN_KEY="}
	p := testkit.StartProcess(t, generatedKey, "dev", "--data-dir", dir)
	quickStart := regexp.MustCompile(`(?s)export HOOKLINE_URL=\S+ HOOKLINE_API_KEY=(\S+).*api /v1/deliveries`).FindStringSubmatch(p.Output())
	output, err := exec.Command("bash", "-ec", quickStart[0]).CombinedOutput()
	require.NoError(t, err, "%s", output)
	delivered := p.WithKey(quickStart[1]).WaitForDeliveries("status=succeeded", 1)
	require.Zero(t, p.Terminate())

	p = testkit.StartProcess(t, generatedKey, "dev", "--data-dir", dir)
	require.Equal(t, delivered, p.WithKey(quickStart[1]).List("/v1/deliveries"))
	require.Zero(t, p.Terminate())
}

func TestEverySettingIsDocumented(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/settings.md")
	require.NoError(t, err)
	for _, s := range newNodeSettings(new(node.Config)) {
		require.Contains(t, string(page), "`"+s.name+"`")
	}
}
