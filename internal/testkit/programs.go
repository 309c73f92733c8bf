package testkit

import (
	"bytes"
	"net"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/cli/postgres"
)

// FindFreeAddress returns a loopback address that nothing listens on, for a program that cannot listen on port 0.
func FindFreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

// StartServer runs a server from PATH until the test ends, and waits until it listens on the address.
func StartServer(t testing.TB, address, program string, args ...string) {
	t.Helper()
	var output bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	require.NoError(t, cmd.Start(), "make test installs %s", program)
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("the output of %s:\n%.5000s", program, &output)
		}
	})
	WaitUntil(t, program+" to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

// DumpDatabase returns the output of pg_dump for the database.
func DumpDatabase(t testing.TB, databaseURL string) []byte {
	t.Helper()
	program, err := postgres.FindTool("pg_dump")
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), program, "--dbname", databaseURL)
	cmd.Stderr = t.Output()
	dump, err := cmd.Output()
	require.NoError(t, err)
	return dump
}
