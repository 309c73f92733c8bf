package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// createCluster runs initdb in a staging directory and then renames the result, so that an interrupted
// first start leaves no partial cluster.
func (s *Server) createCluster(ctx context.Context) error {
	stagingDir, err := os.MkdirTemp(string(s.dir), "initdb-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stagingDir)
	password := filepath.Join(stagingDir, "password")
	if err := writePassword(password); err != nil {
		return err
	}
	if err := s.account.chownTree(stagingDir); err != nil {
		return err
	}
	if err := s.runInitdb(ctx, stagingDir); err != nil {
		return err
	}
	if err := os.Rename(password, s.dir.passwordPath()); err != nil {
		return err
	}
	return os.Rename(filepath.Join(stagingDir, "data"), s.dir.dataPath())
}

// writePassword syncs the file, because a cluster whose password file was lost in a crash would be inaccessible.
func writePassword(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(rand.Text() + "\n")
	return errors.Join(err, file.Sync(), file.Close())
}

func (s *Server) runInitdb(ctx context.Context, stagingDir string) error {
	dir, err := os.Open(stagingDir)
	if err != nil {
		return err
	}
	defer dir.Close()
	cmd, path := s.newCommand("initdb", dir)
	cmd.Args = append(cmd.Args,
		"--pgdata", filepath.Join(path, "data"), "--pwfile", filepath.Join(path, "password"),
		"--username", superuser, "--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C")
	if s.settings["fsync"] == "off" {
		cmd.Args = append(cmd.Args, "--no-sync")
	}
	return s.runCommand(ctx, cmd)
}
