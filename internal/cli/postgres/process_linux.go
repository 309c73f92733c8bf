package postgres

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func setParentDeathSignal(attr *syscall.SysProcAttr) { attr.Pdeathsig = fastShutdown }

// passDirectory returns a path by which cmd accesses dir through an inherited descriptor. cmd then needs no
// permission on the parent directories, such as /root, so their modes stay unchanged.
func passDirectory(cmd *exec.Cmd, dir *os.File) string {
	const firstExtraFile = 3
	cmd.ExtraFiles = append(cmd.ExtraFiles, dir)
	return "/proc/self/fd/" + strconv.Itoa(firstExtraFile+len(cmd.ExtraFiles)-1)
}
