package testkit

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// buildLocked calls buildTo with the module's root directory and the path of name in bin/test.
// Packages are tested concurrently, so it holds a file lock on that directory meanwhile.
func buildLocked(name string, buildTo func(root, binary string) error) (string, error) {
	output, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", err
	}
	root := string(bytes.TrimSpace(output))
	directory := filepath.Join(root, "bin", "test")
	if err := os.MkdirAll(directory, 0o750); err != nil {
		return "", err
	}
	lock, err := os.Open(directory)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	binary := filepath.Join(directory, name)
	return binary, buildTo(root, binary)
}

func runCommand(directory, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir = directory
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", cmd, err, output)
	}
	return nil
}

func buildSource(root, binary string) error {
	return runCommand(root, "go", "build", "-o", binary, "example.com/hookline/cmd/hookline")
}

var buildCheckoutOnce = sync.OnceValues(func() (string, error) { return buildLocked("hookline", buildSource) })

// BuildBinary returns the path of hookline, built from this checkout.
func BuildBinary(t testing.TB) string {
	t.Helper()
	binary, err := buildCheckoutOnce()
	require.NoError(t, err)
	return binary
}

// A Process is a running hookline. Its Client has the admin key.
type Process struct {
	*Client
	cmd    *exec.Cmd
	exited chan struct{}

	mu     sync.Mutex
	output []byte
}

// StartServeProcess runs `hookline serve` on the database, configured like a node of StartNode, and waits
// until it listens. Each element of env, such as "HOOKLINE_LISTEN=127.0.0.1:4000", overrides a setting.
func StartServeProcess(t testing.TB, databaseURL string, env ...string) *Process {
	t.Helper()
	return ServeBinary(t, BuildBinary(t), databaseURL, env...)
}

// ServeBinary is StartServeProcess with the binary at the given path.
func ServeBinary(t testing.TB, binary, databaseURL string, env ...string) *Process {
	t.Helper()
	return launchBinary(t, binary, append([]string{
		"DATABASE_URL=" + databaseURL, "HOOKLINE_ENCRYPTION_KEYS=" + EncryptionKey,
		"HOOKLINE_ALLOW_HTTP=true", "HOOKLINE_ALLOW_NETWORKS=127.0.0.0/8",
	}, env...), "serve")
}

var listeningLogLine = regexp.MustCompile(`(?:"msg":"listening","url":"|is running at )(http://[\w.:]+)[",]`)

// StartProcess runs a command that starts a node, and waits until it listens. It is killed at the test's end.
func StartProcess(t testing.TB, env []string, args ...string) *Process {
	t.Helper()
	return launchBinary(t, BuildBinary(t), env, args...)
}

func launchBinary(t testing.TB, binary string, env []string, args ...string) *Process {
	t.Helper()
	p := &Process{cmd: exec.Command(binary, args...), exited: make(chan struct{})}
	p.cmd.Env = append(os.Environ(), "HOOKLINE_ADMIN_KEY="+AdminKey, "HOOKLINE_LISTEN=127.0.0.1:0", "HOOKLINE_METRICS_LISTEN=127.0.0.1:0")
	p.cmd.Env = append(p.cmd.Env, env...)
	p.cmd.Stdout, p.cmd.Stderr = p, p
	require.NoError(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // Terminate reports the exit code
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("the output of hookline %v:\n%.20000s", args, p.Output())
		}
	})
	WaitUntil(t, "hookline to listen", func() bool {
		select {
		case <-p.exited:
			t.Fatal("hookline exited")
		default:
		}
		return listeningLogLine.MatchString(p.Output())
	})
	p.Client = NewClient(t, listeningLogLine.FindStringSubmatch(p.Output())[1], AdminKey)
	return p
}

// Write implements io.Writer, to collect the process's stdout and stderr.
func (p *Process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.output = append(p.output, text...)
	return len(text), nil
}

// Output returns what the process has printed and logged.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.output)
}

// Signal sends a signal, if the process still runs.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// Kill sends SIGKILL, and waits until the process exits.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.exited
}

// Terminate sends SIGTERM, and returns the exit code.
func (p *Process) Terminate() int {
	p.Signal(syscall.SIGTERM)
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}
