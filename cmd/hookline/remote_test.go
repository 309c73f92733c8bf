package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/receiver"
)

// A cliRunner runs the hookline binary against a node.
type cliRunner struct {
	*testkit.Node
	t     *testing.T
	key   string
	stdin string
}

func newCLIRunner(t *testing.T) cliRunner {
	t.Parallel()
	n := testkit.StartNode(t)
	return cliRunner{Node: n, t: t, key: n.AdminKey}
}

func (s cliRunner) withStdin(stdin string) cliRunner {
	s.stdin = stdin
	return s
}

func (s cliRunner) newCommand(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), testkit.BuildBinary(s.t), args...)
	cmd.Env, cmd.Stdin = append(os.Environ(), "HOOKLINE_URL="+s.URL, "HOOKLINE_API_KEY="+s.key), strings.NewReader(s.stdin)
	return cmd
}

// run requires expectedExitCode, and returns standard output followed by standard error.
func (s cliRunner) run(expectedExitCode int, args ...string) string {
	s.t.Helper()
	cmd := s.newCommand(args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.Equal(s.t, expectedExitCode, cmd.ProcessState.ExitCode(), "%v: %s%s", err, out, &stderr)
	return string(out) + stderr.String()
}

func (s cliRunner) runJSON(args ...string) (object testkit.Object) {
	s.t.Helper()
	require.NoError(s.t, json.NewDecoder(strings.NewReader(s.run(0, append(args, "--json")...))).Decode(&object))
	return object
}

func (s cliRunner) writeTempFile(text string) string {
	path := filepath.Join(s.t.TempDir(), "file")
	require.NoError(s.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestPublishAcceptsFlagsFilesAndStandardInput(t *testing.T) {
	s := newCLIRunner(t)
	endpoint := testkit.NewReceiver(t, nil)
	s.Subscribe(testkit.Object{"url": endpoint.URL, "format": "raw"})
	publishArgs := []string{"publish", "--customer", "acme", "--event", "e", "--data"}
	for _, data := range []string{`{"a": 10.50}`, "@-", "@" + s.writeTempFile("\ufeff{\r\n  \"a\": 10.50\r\n}\r\n")} {
		require.Regexp(t, `^Published evt_\w+, with 1 delivery\.\n$`, s.withStdin(`{"a":10.50}`).run(0, append(publishArgs, data)...))
		require.Equal(t, `{"a":10.50}`, string(endpoint.NextRequest().Body))
	}
	require.Contains(t, s.run(2, append(publishArgs, "{\n\"a\":}")...), "--data is not JSON on line 2")

	const line = `{"customer":"acme","event":"e","data":1}` + "\n"
	require.Equal(t, "Checked 2 events; published none.\n", s.withStdin(line+line).run(0, "publish", "--dry-run"))
	require.Equal(t, "Published 2 events, with 2 deliveries.\n", s.run(0, "publish", "--file", s.writeTempFile(line+line)))
	require.Equal(t, testkit.Object{"published": 1.0, "repeats": 2.0, "deliveries": 1.0}, s.withStdin(line+line+line).runJSON("publish"))
	require.Contains(t, s.run(2, "publish", s.writeTempFile(line+"\n{oops}")), "line 3: is not JSON")
	s.WaitForDeliveries("status=succeeded", 6)
}

func TestExitCodeIdentifiesCause(t *testing.T) {
	s := newCLIRunner(t)
	require.Contains(t, s.withStdin("{}").run(2, "publish", "--customer", "acme", "--event", "e"), "--data @- reads standard input")
	require.Contains(t, s.run(2, "publish", "--customer", "acme", "--file", "-"), "cannot be used with a file")
	require.Contains(t, s.run(2, "publish", filepath.Join(t.TempDir(), "absent")), "no such file")
	require.Contains(t, s.run(2, "deliveries", "--since", "01/02/2026"), "must be a time such as")
	require.Contains(t, s.run(2, "subscriptions", "paus"), "unknown command")
	require.Contains(t, s.run(4, "subscriptions", "pause", "sub_"+strings.Repeat("0", 31)+"1"), "no such subscription")
	unauthenticated := s
	unauthenticated.key = "hlk_unknown"
	unauthenticated.run(3, "deliveries")
	unauthenticated.key = ""
	require.Contains(t, unauthenticated.run(2, "deliveries"), "HOOKLINE_API_KEY is not set")
	unavailable := testkit.NewReceiver(t, nil)
	unavailable.SetStatus(http.StatusBadGateway)
	s.run(5, "deliveries", "--server", unavailable.URL)
}

func TestSubscriptionsFromCreationToRedelivery(t *testing.T) {
	s := newCLIRunner(t)
	endpoint := testkit.NewReceiver(t, nil)
	s.run(2, "subscriptions", "create", "--customer", "acme", "--url", endpoint.URL, "--event", "a", "--header", "X-A: 1", "--header", "X-A: 2")
	sub := s.runJSON("subscriptions", "create", "--customer", "acme", "--url", endpoint.URL, "--event", "a,b.*",
		"--header", "X-A: 1, 2", "--retry-schedule", "1s,1d")
	id, _ := sub["id"].(string)
	require.Equal(t, []any{"1s", "24h0m0s"}, sub["retrySchedule"])
	require.Regexp(t, id+` +acme +active +a,b\.\* +http`, s.run(0, "subscriptions", "list"))
	require.Contains(t, s.run(0, "__complete", "subscriptions", "pause", "sub_"), id+"\tacme http")
	require.Equal(t, id+" is paused.\n", s.run(0, "subscriptions", "pause", id))
	require.Equal(t, id+" is active.\n", s.run(0, "subscriptions", "resume", id))
	require.Contains(t, s.run(0, "subscriptions", "test", id), "200 OK")
	require.Equal(t, "1, 2", endpoint.NextRequest().Header.Get("X-A"))

	endpoint.SetStatus(http.StatusBadRequest)
	require.Contains(t, s.run(1, "subscriptions", "test", id), "400 Bad Request")
	event := s.Publish("acme", "a", "1")
	for range 3 {
		s.Publish("acme", "b.c", "1")
	}
	newest, _ := s.WaitForDeliveries("status=failed", 4)[0]["id"].(string)
	deadLetters := s.run(0, "deliveries", "--dead-letters", "--since", "1h", "--event", "b.*")
	require.Len(t, regexp.MustCompile(`dlv_.*rejected`).FindAllString(deadLetters, -1), 3)
	require.Regexp(t, `(?s)^ID .*\n`+newest+`[^\n]*\nMore results exist`, s.run(0, "deliveries", "--limit", "1"))
	require.Regexp(t, `(?s)Status +failed.*Attempt 1.*400 Bad Request`, s.run(0, "deliveries", newest))

	endpoint.SetStatus(http.StatusOK)
	require.Equal(t, "Found 4 deliveries to redeliver.\n", s.run(0, "redeliver", "--dry-run"))
	require.Contains(t, s.run(2, "redeliver", "--customer", ""), "add --yes")
	s.run(2, "redeliver", newest, "--dry-run")
	require.Contains(t, s.run(2, "redeliver", newest, "--customer", "globex"), "--customer cannot be used with an id")
	require.Contains(t, s.run(2, "deliveries", newest, "--status", "pending"), "--status cannot be used with an id")
	require.Equal(t, newest+": queued 1 delivery.\n"+event+": queued 1 delivery.\n", s.run(0, "redeliver", newest, event))
	require.Equal(t, "Queued 2 of 2 deliveries.\nFound 2 deliveries to redeliver.\n", s.run(0, "redeliver", "--customer", "acme"))
	s.WaitForDeliveries("status=succeeded", 4)
}

func TestInterruptCancelsRemainingRedeliveries(t *testing.T) {
	s := newCLIRunner(t)
	s.withStdin(strings.Repeat(`{"customer":"acme","event":"e","data":1}`, 200)).run(0, "publish")
	sub := s.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})
	s.run(0, "subscriptions", "pause", sub.ID)
	backfill := []string{"redeliver", "--select", "backfill", "--subscription", sub.ID, "--since", "1h"}
	cmd := s.newCommand(backfill...)
	require.NoError(t, cmd.Start())
	testkit.WaitUntil(t, "the first deliveries", func() bool { return len(s.List("/v1/deliveries")) > 0 })
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.EqualError(t, cmd.Wait(), "exit status 130")
	require.Equal(t, "cancelled", s.List("/v1/redeliveries")[0]["status"])

	require.Equal(t, "running", s.runJSON(append(backfill, "--no-wait")...)["status"])
}

func TestImportedSvixEndpointKeepsItsSecret(t *testing.T) {
	s := newCLIRunner(t)
	endpoint := testkit.NewReceiver(t, nil)
	const secret = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3"
	line := `{"customer":"acme","url":"` + endpoint.URL + `","events":["*"],"format":"raw","signature":{"scheme":"svix"},"secret":"` + secret + `"}`
	require.Equal(t, "Created 1 subscription; 0 already existed; 0 rejected.\n", s.run(0, "subscriptions", "import", s.writeTempFile(line)))
	require.Equal(t, "Created 0 subscriptions; 1 already existed; 0 rejected.\n", s.withStdin("["+line+"]").run(0, "subscriptions", "import"))
	s.Publish("acme", "e", "{}")
	request := endpoint.NextRequest()
	require.NoError(t, receiver.Verify(receiver.Config{Secrets: []string{secret}}, request.Header, request.Body))
	require.Equal(t, request.Header.Get("Webhook-Signature"), request.Header.Get("Svix-Signature"))
}

// startListen starts `hookline listen`. It returns the first statusLineCount lines of standard error, a scanner of
// standard output, and a function that stops the command.
func (s cliRunner) startListen(statusLineCount int, args ...string) (statusOutput string, out *bufio.Scanner, stop func()) {
	cmd := s.newCommand(append([]string{"listen"}, args...)...)
	stdout, err := cmd.StdoutPipe()
	require.NoError(s.t, err)
	stderr, err := cmd.StderrPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, cmd.Start())
	for lines := bufio.NewScanner(stderr); statusLineCount > 0 && lines.Scan(); statusLineCount-- {
		statusOutput += lines.Text() + "\n"
	}
	require.Contains(s.t, statusOutput, "Listening for the webhooks of acme")
	return statusOutput, bufio.NewScanner(stdout), func() {
		require.NoError(s.t, cmd.Process.Signal(os.Interrupt))
		require.NoError(s.t, cmd.Wait())
	}
}

func TestListenForwardsSignedWebhooks(t *testing.T) {
	s := newCLIRunner(t)
	localServer := testkit.NewReceiver(t, nil)
	statusOutput, out, stop := s.startListen(2, "--customer", "acme", "--forward", localServer.URL+"/hooks")
	id := s.Publish("acme", "pet.adopted", `{"price":10.50,"b":"<&>"}`)
	request := localServer.NextRequest()
	secret := regexp.MustCompile(`whsec_\S+`).FindString(statusOutput)
	require.NoError(t, receiver.Verify(receiver.Config{Secrets: []string{secret}}, request.Header, request.Body))
	require.Equal(t, id, request.ID())
	require.Contains(t, string(request.Body), `"data":{"price":10.50,"b":"<&>"}`)
	require.True(t, out.Scan())
	require.Contains(t, out.Text(), "pet.adopted  "+id+"  -> 200 OK")
	stop()

	sub := s.Subscribe(testkit.Object{
		"url": testkit.NewReceiver(t, nil).URL, "events": []string{"order.*"}, "filter": "data.total > 100", "format": "raw",
	})
	_, out, stop = s.startListen(1, "--subscription", sub.ID, "--forward", localServer.URL, "--json")
	defer stop()
	s.Publish("acme", "pet.adopted", `{"total":101}`)
	s.Publish("acme", "order.paid", `{"total":100}`)
	s.Publish("acme", "order.paid", `{"total":102}`)
	request = localServer.NextRequest()
	require.Equal(t, `{"total":102}`, string(request.Body))
	require.NoError(t, receiver.Verify(receiver.Config{Secrets: []string{sub.Secret}}, request.Header, request.Body))
	require.True(t, out.Scan())
	require.Regexp(t, `"data":\{"total":102\}.*"statusCode":200`, out.Text())
}

func TestOutputEscapesControlCharactersInCustomerText(t *testing.T) {
	s := newCLIRunner(t)
	const controlSequences = "\x1b]0;title\a\x1b[2J\u009b31m\u202e\x7f"
	endpoint := testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, controlSequences) })
	sub := s.Subscribe(testkit.Object{"url": endpoint.URL})
	s.Subscribe(testkit.Object{"url": endpoint.URL, "customer": "\u202eemca"})
	_, out, stop := s.startListen(1, "--customer", "acme")
	defer stop()
	s.Publish("acme", "e", "\"\u009b31m\u202e\x7f\"")
	require.True(t, out.Scan(), "title line")
	require.True(t, out.Scan(), "body line")
	id, _ := s.WaitForDeliveries("status=succeeded", 1)[0]["id"].(string)
	for _, printed := range []string{
		out.Text(), s.run(0, "subscriptions"), s.run(0, "subscriptions", "test", sub.ID),
		s.run(0, "deliveries", id), s.run(0, "deliveries", id, "--json"),
		s.withStdin("{\"\\u001b[2J\u202e\":1}").run(2, "publish"),
	} {
		require.Contains(t, printed, `\u202e`)
		require.False(t, strings.ContainsAny(printed, "\x1b\a\u009b\u202e\x7f"), "%q", printed)
	}
}

func TestEscapedJSONDecodesToSameValue(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune(`\"u0`), unicode.Cc, unicode.Cf, unicode.L)).Draw(t, "text")
		var out bytes.Buffer
		require.NoError(t, terminal{stdout: &out, json: true}.printResult(text))
		require.False(t, strings.ContainsFunc(strings.TrimSuffix(out.String(), "\n"), unicode.IsControl))
		var decoded string
		require.NoError(t, json.Unmarshal(out.Bytes(), &decoded))
		require.Equal(t, text, decoded)
	})
}

func TestTimeAndForwardFlagsAcceptShortForms(t *testing.T) {
	t.Parallel()
	var actual time.Time
	for text, expected := range map[string]time.Time{
		"3d": time.Now().Add(-72 * time.Hour), "2026-03-13T17:30:00+07:00": time.Date(2026, 3, 13, 10, 30, 0, 0, time.UTC),
		"2026-03-13": time.Date(2026, 3, 13, 0, 0, 0, 0, time.Local), "2026-03-13 10:30": time.Date(2026, 3, 13, 10, 30, 0, 0, time.Local),
	} {
		require.NoError(t, timeFlag{Time: &actual}.Set(text))
		require.WithinDuration(t, expected, actual, time.Minute)
	}
	for text, expected := range map[string]string{
		"3000": "http://localhost:3000", ":3000/hooks": "http://localhost:3000/hooks", "app.test/x": "http://app.test/x",
		"https://localhost:8443": "https://localhost:8443", "ftp://host": "",
	} {
		url, err := parseForwardURL(text)
		require.Equal(t, expected, url)
		require.Equal(t, expected == "", err != nil)
	}
}
