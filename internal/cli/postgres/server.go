// Package postgres runs a private PostgreSQL from the locally installed binaries, for
// `hookline dev` and for tests.
//
// The server listens on loopback and requires a generated password. Its directory contains:
//
//	data/        the cluster, which is never deleted
//	password     the superuser's password
//	server.log   the server's output since the last Start
//	owner.lock   locked by the process that called Start
//	server.lock  locked by the server's processes; contains the server's PID
package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

const (
	host      = "127.0.0.1"
	superuser = "postgres"

	fastShutdown      = syscall.SIGINT
	immediateShutdown = syscall.SIGQUIT
)

// defaultSettings are tuned for a write-heavy queue, with full durability.
var defaultSettings = map[string]string{
	"listen_addresses":        host,
	"unix_socket_directories": "",
	"max_connections":         "200",
	"fsync":                   "on",
	"synchronous_commit":      "on",
	"shared_buffers":          "512MB",
	"wal_buffers":             "32MB",
	"min_wal_size":            "256MB",
	"max_wal_size":            "4GB",
	"random_page_cost":        "1.1",
	"jit":                     "off",
	"log_checkpoints":         "off",
	// Queue rows live for seconds, so their tables need more frequent and faster vacuuming than the default.
	"autovacuum_naptime":           "15s",
	"autovacuum_vacuum_cost_limit": "2000",
}

// Config sets a server's directory and parameters.
type Config struct {
	// Dir is created if it is missing. One server at a time may use it.
	Dir string
	// Settings are PostgreSQL parameters, which override the defaults.
	Settings map[string]string
}

// Server is a private PostgreSQL. Its methods are safe for concurrent use.
type Server struct {
	dir      directory
	binDir   string
	account  account
	settings map[string]string
	password string

	mu        sync.Mutex
	ownerLock *os.File // nil after Stop
	process   *process // nil while down
}

// Start creates the cluster if Dir has none, and returns once the server accepts
// connections. ctx applies only to startup: the server runs until Stop.
func Start(ctx context.Context, config Config) (*Server, error) {
	dir, err := createDirectory(config.Dir)
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, settings: maps.Clone(defaultSettings)}
	maps.Copy(s.settings, config.Settings)
	if s.ownerLock, err = dir.lockOwner(); err != nil {
		return nil, err
	}
	if err := s.prepareAndLaunch(ctx); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// URL returns the superuser's connection URL for the database "postgres".
func (s *Server) URL() string {
	u := url.URL{
		Scheme:   "postgres",
		User:     url.UserPassword(superuser, s.password),
		Host:     net.JoinHostPort(host, s.settings["port"]),
		Path:     "/postgres",
		RawQuery: "sslmode=disable",
	}
	return u.String()
}

// Pid returns the ID of the server's main process, or 0 while it is stopped.
func (s *Server) Pid() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.process == nil {
		return 0
	}
	return s.process.Pid
}

// Stop shuts the server down in fast mode and unlocks its directory. It is safe to call twice.
func (s *Server) Stop() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.shutDown(fastShutdown)
	if s.ownerLock != nil {
		err = errors.Join(err, unlock(s.ownerLock))
		s.ownerLock = nil
	}
	return err
}

// Crash shuts the server down in immediate mode, so that its next start replays the WAL.
// The directory stays locked until Stop.
func (s *Server) Crash() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.shutDown(immediateShutdown)
}

// Restart starts the server again at the same address, first stopping it if it runs.
func (s *Server) Restart(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.shutDown(fastShutdown)
	if err == nil && s.ownerLock == nil {
		s.ownerLock, err = s.dir.lockOwner()
	}
	if err != nil {
		return err
	}
	return s.launch(ctx)
}

func (s *Server) prepareAndLaunch(ctx context.Context) error {
	version, err := s.dir.readVersion()
	if err != nil {
		return err
	}
	if s.binDir, err = findBinDir(version); err != nil {
		return fmt.Errorf("start PostgreSQL in %s: %w", s.dir, err)
	}
	if s.account, err = findAccount(s.dir.dataPath()); err != nil {
		return err
	}
	if version == 0 {
		if err := s.createCluster(ctx); err != nil {
			return fmt.Errorf("create a PostgreSQL cluster in %s: %w", s.dir, err)
		}
	}
	password, err := os.ReadFile(s.dir.passwordPath())
	if err != nil {
		return fmt.Errorf("read PostgreSQL's password: %w", err)
	}
	s.password = strings.TrimSpace(string(password))
	if err := os.WriteFile(s.dir.logPath(), nil, 0o600); err != nil {
		return err
	}
	if s.settings["port"] != "" {
		return s.launch(ctx)
	}
	return s.launchOnFreePort(ctx)
}

// launchOnFreePort chooses a port below the ephemeral range, because any outgoing connection could bind an
// ephemeral port between Crash and Restart.
func (s *Server) launchOnFreePort(ctx context.Context) (err error) {
	for range 20 {
		port := strconv.Itoa(20000 + rand.IntN(12000))
		s.settings["port"] = port
		if err = probePort(port); err != nil {
			continue
		}
		// Another process may bind the port between the probe and the launch.
		if err = s.launch(ctx); err == nil || probePort(port) == nil {
			return err
		}
	}
	return fmt.Errorf("find a free port for PostgreSQL: %w", err)
}

func probePort(port string) error {
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return err
	}
	return listener.Close()
}

func (s *Server) launch(ctx context.Context) error {
	lock, err := s.dir.acquireServerLock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	log, err := os.OpenFile(s.dir.logPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	logStart, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	data, err := os.Open(s.dir.dataPath())
	if err != nil {
		return err
	}
	defer data.Close()

	cmd, dataPath := s.newCommand("postgres", data)
	cmd.Args = append(cmd.Args, "-D", dataPath)
	for name, value := range s.settings {
		cmd.Args = append(cmd.Args, "-c", name+"="+value)
	}
	cmd.ExtraFiles = append(cmd.ExtraFiles, lock)
	cmd.Stdout, cmd.Stderr = log, log
	if s.process, err = s.startProcess(cmd); err != nil {
		return err
	}
	if _, err = lock.WriteString(strconv.Itoa(s.process.Pid)); err == nil {
		err = pollUntil(ctx, s.isReady)
	}
	if err != nil {
		err = errors.Join(err, s.shutDown(immediateShutdown))
		return fmt.Errorf("start PostgreSQL in %s: %w\n%s", s.dir, err, s.dir.readLogSince(logStart))
	}
	return nil
}

func (s *Server) isReady() (bool, error) {
	if s.process.hasExited() {
		return false, errors.New("the server exited")
	}
	pid, status := s.dir.readPIDFile()
	return pid == s.process.Pid && status == "ready", nil
}

func (s *Server) shutDown(mode syscall.Signal) error {
	if s.process == nil {
		return nil
	}
	if err := s.process.signalAndWait(mode); err != nil {
		return fmt.Errorf("stop PostgreSQL in %s: %w", s.dir, err)
	}
	s.process = nil
	return nil
}
