package postgres_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/cli/postgres"
)

const parentDirEnvVar = "HOOKLINE_TEST_PARENT_DIR"

var fastSettings = map[string]string{"fsync": "off", "shared_buffers": "16MB"}

// With parentDirEnvVar set, TestMain acts as a parent process that starts a server, ignores SIGINT and runs until killed.
func TestMain(m *testing.M) {
	dir := os.Getenv(parentDirEnvVar)
	if dir == "" {
		os.Exit(m.Run())
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	server, err := postgres.Start(context.Background(), postgres.Config{Dir: dir, Settings: fastSettings})
	if err != nil {
		panic(err)
	}
	fmt.Println(server.URL())
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = server.Stop()
}

func startServer(t *testing.T, dir string, settings map[string]string) *postgres.Server {
	t.Helper()
	server, err := postgres.Start(t.Context(), postgres.Config{Dir: dir, Settings: settings})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Stop()) })
	return server
}

// queryValue returns the first value of the last statement's result.
func queryValue(t *testing.T, url, sql string) string {
	t.Helper()
	conn, err := pgconn.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	results, err := conn.Exec(t.Context(), sql).ReadAll()
	require.NoError(t, err)
	return string(results[len(results)-1].Rows[0][0])
}

const (
	insertPetSQL = "CREATE TABLE pets AS SELECT 'Nguyễn' AS name; TABLE pets"
	selectPetSQL = "TABLE pets"
)

func TestServerRestrictsAccessAndPersistsData(t *testing.T) {
	t.Parallel()
	privateDir := filepath.Join(t.TempDir(), "it's private")
	require.NoError(t, os.Mkdir(privateDir, 0o700))
	dir := filepath.Join(privateDir, strings.Repeat("long name ", 20)+"end")
	server := startServer(t, dir, fastSettings)
	databaseURL := server.URL()
	queryValue(t, databaseURL, insertPetSQL)

	info, err := os.Stat(privateDir)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o700), info.Mode().Perm())

	wrongPasswordURL, err := url.Parse(databaseURL)
	require.NoError(t, err)
	wrongPasswordURL.User = url.UserPassword("postgres", "postgres")
	_, err = pgx.Connect(t.Context(), wrongPasswordURL.String())
	require.ErrorContains(t, err, "password authentication failed")

	_, err = postgres.Start(t.Context(), postgres.Config{Dir: dir})
	require.ErrorIs(t, err, postgres.ErrInUse)

	require.NoError(t, server.Crash())
	require.Zero(t, server.Pid())
	require.NoError(t, server.Restart(t.Context()))
	require.Equal(t, "Nguyễn", queryValue(t, databaseURL, selectPetSQL))
	require.NoError(t, server.Stop())

	_, err = postgres.Start(t.Context(), postgres.Config{Dir: dir, Settings: map[string]string{"work_mem": "lots"}})
	require.ErrorContains(t, err, `"work_mem": "lots"`)

	server = startServer(t, dir, nil)
	require.Equal(t, "Nguyễn", queryValue(t, server.URL(), selectPetSQL))
	for name, expected := range map[string]string{
		"fsync": "on", "synchronous_commit": "on", "server_encoding": "UTF8",
		"listen_addresses": "127.0.0.1", "unix_socket_directories": "",
	} {
		require.Equal(t, expected, queryValue(t, server.URL(), "SHOW "+name), name)
	}

	pgDump, err := postgres.FindTool("pg_dump")
	require.NoError(t, err)
	dump, err := exec.Command(pgDump, server.URL()).Output()
	require.NoError(t, err)
	require.Contains(t, string(dump), "Nguyễn")
}

func TestServerIgnoresGroupSIGINTAndRestartsAfterParentIsKilled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	parent := exec.CommandContext(t.Context(), os.Args[0])
	parent.Env = append(os.Environ(), parentDirEnvVar+"="+dir)
	parent.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	parent.Stderr = os.Stderr
	_, err := parent.StdinPipe()
	require.NoError(t, err)
	output, err := parent.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, parent.Start())
	databaseURL, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)

	require.NoError(t, syscall.Kill(-parent.Process.Pid, syscall.SIGINT))
	queryValue(t, strings.TrimSpace(databaseURL), insertPetSQL)

	require.NoError(t, parent.Process.Kill())
	require.Error(t, parent.Wait())
	server := startServer(t, dir, fastSettings)
	require.Equal(t, "Nguyễn", queryValue(t, server.URL(), selectPetSQL))

	// After a power failure, the recorded PID may belong to an unrelated process.
	require.NoError(t, server.Stop())
	for _, name := range []string{"server.lock", "data/postmaster.pid"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(strconv.Itoa(os.Getppid())), 0o600))
	}
	require.NoError(t, server.Restart(t.Context()))
	require.Equal(t, "Nguyễn", queryValue(t, server.URL(), selectPetSQL))
}

func TestStartDoesNotModifyUnreadableCluster(t *testing.T) {
	t.Parallel()
	for file, expected := range map[string]string{
		"PG_VERSION": "written by PostgreSQL 99",
		"notes.txt":  "is not a PostgreSQL cluster",
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "data", file)
		require.NoError(t, os.Mkdir(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte("99\n"), 0o600))
		_, err := postgres.Start(t.Context(), postgres.Config{Dir: dir})
		require.ErrorContains(t, err, expected)
		require.FileExists(t, path)
	}
}

func TestStartErrorNamesInvalidBinSetting(t *testing.T) {
	t.Setenv("HOOKLINE_POSTGRES_BIN", t.TempDir())
	_, err := postgres.Start(t.Context(), postgres.Config{Dir: t.TempDir()})
	require.ErrorContains(t, err, "PostgreSQL 15 or later is needed; HOOKLINE_POSTGRES_BIN is")
}
