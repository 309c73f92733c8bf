package postgres

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

type process struct {
	*os.Process
	done chan struct{}
	err  error // set before done is closed
}

// newCommand prepares the PostgreSQL program name, and returns the path by which the program can access dir.
func (s *Server) newCommand(name string, dir *os.File) (*exec.Cmd, string) {
	cmd := exec.Command(filepath.Join(s.binDir, name))
	cmd.Dir = "/"
	// Inherited variables such as PGDATA and PGPORT refer to a different server.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PG") })
	cmd.Env = append(cmd.Env, "LC_ALL=C", "TZ=UTC")
	// In its own process group, the child does not receive the terminal's SIGINT, so the parent can shut down first.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: s.account.Credential}
	setParentDeathSignal(cmd.SysProcAttr)
	if s.account.Credential == nil {
		return cmd, dir.Name()
	}
	return cmd, passDirectory(cmd, dir)
}

func (s *Server) startProcess(cmd *exec.Cmd) (*process, error) {
	p := &process{done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Pdeathsig fires when the forking thread exits, so that thread must outlive the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.done)
		err := cmd.Start()
		p.Process = cmd.Process
		started <- err
		if err == nil {
			p.err = cmd.Wait()
		}
	}()
	err := <-started
	if errors.Is(err, fs.ErrPermission) && s.account.Credential != nil {
		return nil, fmt.Errorf("PostgreSQL does not run as root, and user %d may not run %s: install it where every user can: %w",
			s.account.Uid, cmd.Path, err)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// runCommand runs cmd to completion, and interrupts it if ctx ends. The error of a failed cmd includes its stderr.
func (s *Server) runCommand(ctx context.Context, cmd *exec.Cmd) error {
	var output bytes.Buffer
	cmd.Stderr = &output
	p, err := s.startProcess(cmd)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return errors.Join(ctx.Err(), p.signalAndWait(syscall.SIGINT))
	case <-p.done:
	}
	if p.err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), p.err, bytes.TrimSpace(output.Bytes()))
	}
	return nil
}

func (p *process) hasExited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

func (p *process) signalAndWait(signal syscall.Signal) error {
	if err := p.Signal(signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	<-p.done
	return nil
}
