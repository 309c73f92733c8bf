//go:build !linux

package postgres

import (
	"os"
	"os/exec"
	"syscall"
)

// setParentDeathSignal is a no-op outside Linux. The next Start stops the orphaned server.
func setParentDeathSignal(*syscall.SysProcAttr) {}

// passDirectory returns dir's own path outside Linux, so the server's account needs access to the parent directories.
func passDirectory(_ *exec.Cmd, dir *os.File) string { return dir.Name() }
