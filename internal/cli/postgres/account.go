package postgres

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// account is the OS user that the server runs as. PostgreSQL cannot run as root, so Credential is set if this
// process is root, and is nil otherwise.
type account struct{ *syscall.Credential }

// findAccount returns the account for the cluster in dataDir. An existing cluster keeps its owner, unless that is root.
func findAccount(dataDir string) (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	var stat syscall.Stat_t
	exists := syscall.Stat(dataDir, &stat) == nil
	if exists && stat.Uid != 0 {
		return account{Credential: &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}}, nil
	}
	a, err := findUnprivilegedAccount()
	if err == nil && exists {
		err = a.chownTree(dataDir) // for example, root copied the cluster
	}
	return a, err
}

func findUnprivilegedAccount() (account, error) {
	u, err := user.Lookup("postgres")
	if err != nil {
		u, err = user.Lookup("nobody")
	}
	if err != nil {
		return account{}, fmt.Errorf("PostgreSQL does not run as root, and needs the user postgres or nobody: %w", err)
	}
	uid, uidErr := strconv.Atoi(u.Uid)
	gid, gidErr := strconv.Atoi(u.Gid)
	return account{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, errors.Join(uidErr, gidErr)
}

// chownTree makes the account the owner of directory, recursively.
func (a account) chownTree(directory string) error {
	if a.Credential == nil {
		return nil
	}
	return filepath.WalkDir(directory, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, int(a.Uid), int(a.Gid))
	})
}
