package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// ErrInUse means that another process is running a server in the directory.
var ErrInUse = errors.New("in use by another running Hookline")

// directory is the absolute path of Config.Dir.
type directory string

func createDirectory(path string) (directory, error) {
	if path == "" {
		return "", errors.New("PostgreSQL needs a directory for its data")
	}
	path, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(path, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("create a directory for PostgreSQL: %w", err)
	}
	return directory(path), nil
}

func (d directory) joinPath(name string) string { return filepath.Join(string(d), name) }
func (d directory) dataPath() string            { return d.joinPath("data") }
func (d directory) passwordPath() string        { return d.joinPath("password") }
func (d directory) logPath() string             { return d.joinPath("server.log") }
func (d directory) pidFilePath() string         { return d.joinPath("data/postmaster.pid") }

// readVersion returns the cluster's major version, or 0 if there is no cluster yet.
func (d directory) readVersion() (int, error) {
	if _, err := os.Lstat(d.dataPath()); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	text, err := os.ReadFile(d.joinPath("data/PG_VERSION"))
	if err != nil {
		return 0, fmt.Errorf("%s is not a PostgreSQL cluster that this user can read: %w", d.dataPath(), err)
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || version < 1 {
		return 0, fmt.Errorf("%s has the unknown PostgreSQL version %q", d.dataPath(), text)
	}
	return version, nil
}

// readPIDFile returns the PID and status in postmaster.pid, or zero values if the file does not exist.
func (d directory) readPIDFile() (pid int, status string) {
	const statusLineIndex = 7
	text, _ := os.ReadFile(d.pidFilePath())
	lines := strings.Split(string(text), "\n")
	pid, _ = strconv.Atoi(lines[0])
	if len(lines) > statusLineIndex {
		status = strings.TrimSpace(lines[statusLineIndex])
	}
	return pid, status
}

func (d directory) readLogSince(offset int64) string {
	text, _ := os.ReadFile(d.logPath()) // best effort: the log only adds detail to another error
	return strings.TrimSpace(string(text[min(offset, int64(len(text))):]))
}

// lockOwner locks the directory for this process, or returns ErrInUse. The kernel releases the lock on any exit.
func (d directory) lockOwner() (*os.File, error) {
	file, err := os.OpenFile(d.joinPath("owner.lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("use %s for PostgreSQL: %w", d, err)
	}
	locked, err := tryLock(file)
	if locked {
		return file, nil
	}
	if err == nil {
		err = fmt.Errorf("%s is %w: stop that process, or choose another directory", d, ErrInUse)
	}
	return nil, errors.Join(err, file.Close())
}

// acquireServerLock cleans up after a killed owner, and returns the lock file for the next server to inherit.
// The recorded PID may have been reused by an unrelated process, so the lock determines whether the previous
// server is still running.
func (d directory) acquireServerLock(ctx context.Context) (*os.File, error) {
	lock, err := os.OpenFile(d.joinPath("server.lock"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	if err := d.stopOrphanedServer(ctx, lock); err != nil {
		return nil, errors.Join(fmt.Errorf("stop the previous PostgreSQL in %s: %w", d, err), lock.Close())
	}
	return lock, nil
}

func (d directory) stopOrphanedServer(ctx context.Context, lock *os.File) error {
	text, err := io.ReadAll(lock)
	if err != nil {
		return err
	}
	previousPID, _ := strconv.Atoi(string(text)) // the file is empty before the first start
	pidFileMatches := func() bool {
		pid, _ := d.readPIDFile()
		return pid > 0 && pid == previousPID
	}
	err = pollUntil(ctx, func() (bool, error) {
		locked, err := tryLock(lock)
		if !locked && err == nil && pidFileMatches() {
			_ = syscall.Kill(previousPID, fastShutdown) // the process may have just exited
		}
		return locked, err
	})
	if err == nil && pidFileMatches() {
		err = os.Remove(d.pidFilePath())
	}
	if err != nil {
		return err
	}
	return lock.Truncate(0)
}

func tryLock(file *os.File) (bool, error) {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, os.NewSyscallError("flock", err)
}

// unlock releases the lock explicitly. Close is not enough, since a child that is being forked shares the descriptor.
func unlock(file *os.File) error {
	return errors.Join(syscall.Flock(int(file.Fd()), syscall.LOCK_UN), file.Close())
}

func pollUntil(ctx context.Context, done func() (bool, error)) error {
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
