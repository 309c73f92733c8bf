package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"example.com/hookline/client"
	"example.com/hookline/internal/cli/jsonfile"
	"example.com/hookline/internal/model"
)

const remoteHelp = `

Connects to HOOKLINE_URL with the key in HOOKLINE_API_KEY.

Exit codes: 0 success, 1 failure, 2 invalid usage or input, 3 key or role rejected,
4 not found or conflict, 5 Hookline unavailable, 130 interrupted.`

// These limit how long a request is retried while the server is unavailable. The default is short, because the
// URL may be wrong. Long-running operations use the long timeout, so that they survive a server restart.
const (
	shortRetryTimeout = 2 * time.Second
	longRetryTimeout  = 2 * time.Minute
)

// A remote is the API client and the output streams of a command that calls the API.
type remote struct {
	*client.Client
	terminal
	cmd *cobra.Command
	key string
}

// newRemoteCommand adds to cmd the flags and help that all API commands share, and a RunE that calls run.
func newRemoteCommand(cmd *cobra.Command, run func(ctx context.Context, r *remote, args []string) error) *cobra.Command {
	cmd.Long = cmp.Or(cmd.Long, cmd.Short+".") + remoteHelp
	cmd.Flags().String("server", "", "Hookline's `URL` (HOOKLINE_URL; default http://localhost:8080)")
	cmd.Flags().Bool("json", false, "print JSON, one object a line")
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := newRemote(cmd)
		if err == nil {
			err = run(cmd.Context(), r, args)
		}
		if err != nil {
			return remoteError{error: err}
		}
		return nil
	}
	return cmd
}

func newRemote(cmd *cobra.Command) (*remote, error) {
	key := os.Getenv("HOOKLINE_API_KEY")
	if key == "" {
		return nil, newUsageError("HOOKLINE_API_KEY is not set; `hookline dev` prints a key, and `hookline keys create` creates one")
	}
	c, err := client.New(cmp.Or(cmd.Flag("server").Value.String(), os.Getenv("HOOKLINE_URL"), "http://localhost:8080"), key)
	if err != nil {
		return nil, newUsageError("HOOKLINE_URL or HOOKLINE_API_KEY: %v", err)
	}
	c.RetryFor = shortRetryTimeout
	asJSON, err := cmd.Flags().GetBool("json")
	output := terminal{stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(), json: asJSON}
	return &remote{Client: c, terminal: output, cmd: cmd, key: key}, err
}

// rejectFlags returns a usage error for the first of flags that is set, which would otherwise be silently ignored.
func (r *remote) rejectFlags(conflictingInput string, flags ...string) error {
	if i := slices.IndexFunc(flags, r.cmd.Flags().Changed); i >= 0 {
		return newUsageError("--%s cannot be used with %s", flags[i], conflictingInput)
	}
	return nil
}

// withLongRetry returns a copy of the client that retries for longRetryTimeout.
func (r *remote) withLongRetry() *client.Client {
	c := *r.Client
	c.RetryFor = longRetryTimeout
	return &c
}

// newUsageError returns an error whose exit code is 2.
func newUsageError(format string, args ...any) error {
	return model.Errorf(model.CodeInvalid, "", format, args...)
}

// openInput opens the file named by fileFlag or args, or else standard input. If standard input is a terminal,
// it returns usageHint as a usage error.
func (r *remote) openInput(ctx context.Context, fileFlag string, args []string, usageHint string) (*jsonfile.File, error) {
	switch {
	case fileFlag != "" && len(args) > 0:
		return nil, newUsageError("specify only one file")
	case len(args) > 0:
		return r.openFile(ctx, args[0])
	case fileFlag == "" && isTerminal(r.cmd.InOrStdin()):
		return nil, newUsageError("%s", usageHint)
	}
	return r.openFile(ctx, cmp.Or(fileFlag, "-"))
}

// openFile opens the file at path, or standard input for "-".
func (r *remote) openFile(ctx context.Context, path string) (*jsonfile.File, error) {
	file, err := readInterruptibly(ctx, func() (*jsonfile.File, error) { return jsonfile.Open(path, r.cmd.InOrStdin()) })
	if err != nil && ctx.Err() == nil {
		return nil, newUsageError("%v", err)
	}
	return file, err
}

// readInterruptibly calls read, a blocking read that takes no context, and returns early if ctx is done.
func readInterruptibly[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return *new(T), ctx.Err()
	}
}

// waitPollInterval waits between two polls, or until ctx is done.
func waitPollInterval(ctx context.Context) error {
	select {
	case <-time.After(200 * time.Millisecond):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A remoteError wraps the error of an API command. It escapes the message and maps the cause to an exit code.
type remoteError struct{ error }

func (e remoteError) Unwrap() error { return e.error }

func (e remoteError) Error() string {
	if errors.Is(e.error, context.Canceled) {
		return "interrupted"
	}
	return escapeLines(e.error.Error())
}

func (e remoteError) ExitCode() int {
	_, isInvalidFile := errors.AsType[*jsonfile.InvalidLinesError](e)
	_, isInvalidInput := errors.AsType[*model.Error](e)
	switch {
	case errors.Is(e, context.Canceled):
		return 130
	case errors.Is(e, client.ErrUnavailable), errors.Is(e, client.ErrThrottled):
		return 5
	case errors.Is(e, client.ErrUnauthorized), errors.Is(e, client.ErrForbidden):
		return 3
	case errors.Is(e, client.ErrNotFound), errors.Is(e, client.ErrConflict):
		return 4
	case isInvalidFile, isInvalidInput, errors.Is(e, client.ErrInvalid):
		return 2
	}
	return 1
}
