package postgres

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
)

// StartStandby copies the running server into dir with pg_basebackup, and starts the copy as a streaming standby
// with the same settings and password, on a free port. dir must not contain a cluster.
func (s *Server) StartStandby(ctx context.Context, dir string) (*Server, error) {
	standbyDir, err := createDirectory(dir)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	settings := maps.Clone(s.settings)
	s.mu.Unlock()
	if err := s.writeBaseBackup(ctx, standbyDir, settings); err != nil {
		return nil, fmt.Errorf("create a PostgreSQL standby in %s: %w", standbyDir, err)
	}
	delete(settings, "port")
	return Start(ctx, Config{Dir: dir, Settings: settings})
}

// RestartReadOnly starts the server again at the same address, as a standby that follows no primary.
// That is the state of a former primary after a failover, until it is rewound.
func (s *Server) RestartReadOnly(ctx context.Context) error {
	signalPath := s.dir.joinPath("data/standby.signal")
	if err := os.WriteFile(signalPath, nil, 0o600); err != nil {
		return err
	}
	if err := s.account.chownTree(signalPath); err != nil {
		return err
	}
	s.mu.Lock()
	s.settings["primary_conninfo"] = "" // a promoted standby retains the address of its former primary
	s.mu.Unlock()
	return s.Restart(ctx)
}

// writeBaseBackup uses a staging directory, so that an interrupted backup leaves no partial cluster in target.
func (s *Server) writeBaseBackup(ctx context.Context, target directory, settings map[string]string) error {
	stagingDir, err := os.MkdirTemp(string(target), "basebackup-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stagingDir)
	if err := s.account.chownTree(stagingDir); err != nil {
		return err
	}
	dir, err := os.Open(stagingDir)
	if err != nil {
		return err
	}
	defer dir.Close()
	cmd, path := s.newCommand("pg_basebackup", dir)
	cmd.Args = append(cmd.Args, "--pgdata", filepath.Join(path, "data"), "--write-recovery-conf", "--checkpoint", "fast", "--no-manifest",
		"--host", host, "--port", settings["port"], "--username", superuser, "--no-password")
	if settings["fsync"] == "off" {
		cmd.Args = append(cmd.Args, "--no-sync")
	}
	cmd.Env = append(cmd.Env, "PGPASSWORD="+s.password, "PGSSLMODE=disable")
	if err := s.runCommand(ctx, cmd); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(stagingDir, "data"), target.dataPath()); err != nil {
		return err
	}
	return os.WriteFile(target.passwordPath(), []byte(s.password+"\n"), 0o600)
}
