// Tempdb runs a command with HOOKLINE_TEST_DATABASE_URL set to a temporary PostgreSQL server, and then deletes that server.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"example.com/hookline/internal/cli/postgres"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) (err error) {
	if len(args) == 0 {
		return errors.New("usage: tempdb COMMAND [ARGUMENT...]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := os.MkdirTemp("", "hookline-test-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	// No test crashes this server; those that need a crash start their own.
	server, err := postgres.Start(ctx, postgres.Config{Dir: dir, Settings: map[string]string{
		"max_connections": "500", "fsync": "off", "full_page_writes": "off", "max_wal_size": "1GB",
	}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Crash()) }()

	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env = append(os.Environ(), "HOOKLINE_TEST_DATABASE_URL="+server.URL())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd.Run()
}
