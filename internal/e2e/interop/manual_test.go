package interop

import (
	"bytes"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/message"
	"example.com/hookline/internal/model"
	"example.com/hookline/internal/testkit"
)

// readCodeBlock returns the first fenced code block in language from a page of the manual.
func readCodeBlock(t *testing.T, page, language string) string {
	text, err := os.ReadFile("../../../docs/" + page)
	require.NoError(t, err)
	_, rest, found := strings.Cut(string(text), "```"+language+"\n")
	require.True(t, found, language)
	code, _, _ := strings.Cut(rest, "```")
	return code
}

// startExampleReceiver starts the manual's example receiver in language, and returns its URL.
func startExampleReceiver(t *testing.T, language, file, tool, secret string) string {
	// macOS has a java that only offers to install one, and a runtime alone cannot run a source file.
	if _, err := exec.LookPath(tool); err != nil || tool == "java" && exec.CommandContext(t.Context(), "javac", "-version").Run() != nil {
		t.Skipf("%s is not installed", tool)
	}
	file = filepath.Join(t.TempDir(), file)
	require.NoError(t, os.WriteFile(file, []byte(readCodeBlock(t, "receiving.md", language)), 0o600))
	cmd := exec.CommandContext(t.Context(), tool, file)
	if tool == "go" {
		output, err := exec.CommandContext(t.Context(), "go", "build", "-o", file+".bin", file).CombinedOutput()
		require.NoError(t, err, "%s", output)
		cmd = exec.CommandContext(t.Context(), file+".bin")
	}
	address := testkit.FindFreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	cmd.Env, cmd.Stderr = append(os.Environ(), "WEBHOOK_SECRET="+secret, "PORT="+port), t.Output()
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed as the test's context ends
	testkit.WaitUntil(t, "the receiver to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return "http://" + address
}

func postRequest(t *testing.T, url string, header http.Header, body []byte) testkit.Response {
	client := testkit.NewClient(t, url, "")
	for name := range header {
		client = client.WithHeader(name, header.Get(name))
	}
	return client.Do("POST", "", body)
}

func TestManualExampleReceiversVerifySignatures(t *testing.T) {
	t.Parallel()
	require.Equal(t, 10, strings.Count(readCodeBlock(t, "receiving.md", "js"), "\n"))
	node := testkit.StartNode(t)
	for _, program := range []struct{ language, file, tool string }{
		{"js", "receiver.mjs", "node"}, {"python", "receiver.py", "python3"}, {"java", "Receiver.java", "java"}, {"go", "main.go", "go"},
	} {
		t.Run(program.language, func(t *testing.T) {
			t.Parallel()
			api, secret := testkit.NewClient(t, node.URL, node.AdminKey), model.GenerateSecret()
			url := startExampleReceiver(t, program.language, program.file, program.tool, secret)
			api.Subscribe(testkit.Object{"customer": program.language, "url": url, "secret": secret, "timeout": "30s"})
			api.Publish(program.language, "pet.adopted", nonCanonicalJSON)
			api.WaitForDeliveries("status=succeeded&customer="+program.language, 1)

			buildSignedRequest := func(secret string, age time.Duration) message.CanonicalRequest {
				sub := &model.Subscription{Secrets: []model.Secret{{Text: secret}}}
				event := &model.Event{ID: model.NewID[model.EventID](), Name: "pet.adopted", APIVersion: "v1", Data: []byte(nonCanonicalJSON)}
				return message.BuildCanonicalRequest(sub, event, 1, time.Now().Add(-age))
			}
			recent := buildSignedRequest(secret, time.Minute)
			stale := buildSignedRequest(secret, 6*time.Minute)
			forged := buildSignedRequest(model.GenerateSecret(), 0)
			postRequest(t, url, stale.Header, stale.Body).RequireStatus(http.StatusUnauthorized)
			postRequest(t, url, forged.Header, forged.Body).RequireStatus(http.StatusUnauthorized)
			postRequest(t, url, nil, recent.Body).RequireStatus(http.StatusUnauthorized)
			postRequest(t, url, recent.Header, bytes.Replace(recent.Body, []byte("10.50"), []byte("10.5"), 1)).RequireStatus(http.StatusUnauthorized)
			postRequest(t, url, recent.Header, recent.Body).RequireStatus(http.StatusNoContent)
		})
	}
}
