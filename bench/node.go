package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"log"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"example.com/hookline/internal/cli/postgres"
)

// A node is a Hookline process on an empty database, started for one run.
type node struct {
	url, key, databaseURL string
	dir                   string
	database              *postgres.Server // nil if `hookline dev` starts the database
	process               *os.Process
	exited                chan struct{}
	shutdownTimeout       time.Duration // from SIGTERM to SIGKILL
}

// startNode starts Hookline with its default settings, except those that the workload or the environment sets.
func startNode(ctx context.Context, o options, r *receiver, dir string) (*node, error) {
	n := &node{dir: dir, key: rand.Text() + rand.Text(), exited: make(chan struct{}), shutdownTimeout: time.Minute}
	if r.workload.isHostile() {
		n.shutdownTimeout = 5 * time.Second // a stalled node would wait for the tenant's requests
	}
	cmd, err := n.newCommand(ctx, o.binary, r)
	if err == nil {
		err = n.launch(cmd, o.verbose)
	}
	if err == nil {
		err = n.waitUntilReady(ctx)
	}
	if err != nil {
		n.stop()
		return nil, err
	}
	return n, nil
}

func (n *node) newCommand(ctx context.Context, binary string, r *receiver) (*exec.Cmd, error) {
	portProbe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer portProbe.Close()
	n.url = "http://" + portProbe.Addr().String()

	cmd := exec.Command(binary, "dev", "--data-dir", n.dir)
	env := []string{"HOOKLINE_ADMIN_KEY=" + n.key, "HOOKLINE_METRICS_LISTEN=127.0.0.1:0"}
	if r.workload.Distance > 0 || r.workload.isHostile() {
		databaseURL, err := n.startDatabase(ctx, time.Duration(r.workload.Distance))
		if err != nil {
			return nil, err
		}
		key := make([]byte, 32)
		rand.Read(key)
		cmd = exec.Command(binary, "serve")
		env = append(env, "DATABASE_URL="+databaseURL, "HOOKLINE_ENCRYPTION_KEYS="+base64.StdEncoding.EncodeToString(key),
			"HOOKLINE_ALLOW_NETWORKS=127.0.0.1/32", "HOOKLINE_ALLOW_HTTP=true")
	}
	if r.workload.isHostile() && runtime.GOOS == "linux" {
		// RLIMIT_DATA needs no privileges, unlike a cgroup. PostgreSQL is not the node's child, so it does not inherit the limit.
		cmd = exec.Command("sh", "-c", fmt.Sprintf(`ulimit -d %d && exec "$0" serve "$@"`, memoryLimitBytes>>10), binary)
	}
	if r.workload.Retention > 0 {
		env = append(env, "HOOKLINE_RETENTION="+time.Duration(r.workload.Retention).String())
	}
	if r.workload.Sampling > 0 {
		env = append(env, "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT="+r.baseURL+"/v1/traces", "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
			"OTEL_TRACES_SAMPLER=parentbased_traceidratio", fmt.Sprint("OTEL_TRACES_SAMPLER_ARG=", r.workload.Sampling))
	}
	if r.certificate != nil {
		path := filepath.Join(n.dir, "receiver.pem")
		env, err = append(env, "SSL_CERT_FILE="+path), os.WriteFile(path, r.certificate, 0o600)
	}
	cmd.Args = append(cmd.Args, "--listen", portProbe.Addr().String())
	cmd.Env = append(os.Environ(), env...)
	return cmd, err
}

// startDatabase starts PostgreSQL and returns its URL: through a proxy that adds roundTrip of latency, unless that is 0.
func (n *node) startDatabase(ctx context.Context, roundTrip time.Duration) (_ string, err error) {
	if n.database, err = postgres.Start(ctx, postgres.Config{Dir: n.dir}); err != nil {
		return "", err
	}
	n.databaseURL = n.database.URL()
	if roundTrip == 0 {
		return n.databaseURL, nil
	}
	proxiedURL, err := url.Parse(n.databaseURL)
	if err != nil {
		return "", err
	}
	proxiedURL.Host, err = startDelayingProxy(ctx, proxiedURL.Host, roundTrip/2)
	return proxiedURL.String(), err
}

func (n *node) logPath() string { return filepath.Join(n.dir, "hookline.log") }

func (n *node) launch(cmd *exec.Cmd, verbose bool) error {
	output, err := os.Create(n.logPath())
	if err != nil {
		return err
	}
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	if verbose {
		cmd.Stderr = os.Stderr
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	n.process = cmd.Process
	go func() {
		defer close(n.exited)
		if err := cmd.Wait(); err != nil {
			text, _ := os.ReadFile(n.logPath())
			log.Printf("hookline: %v\n%s", err, bytes.TrimSpace(text[max(0, len(text)-4096):]))
		}
	}()
	return nil
}

func (n *node) waitUntilReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for (apiClient{baseURL: n.url}).doJSON("GET", "/readyz", nil, nil) != nil {
		select {
		case <-n.exited:
			return errors.New("hookline did not start")
		case <-ctx.Done():
			return fmt.Errorf("wait for hookline: %w", ctx.Err())
		case <-time.After(50 * time.Millisecond):
		}
	}
	if n.databaseURL != "" {
		return nil
	}
	text, err := os.ReadFile(filepath.Join(n.dir, "database-url"))
	n.databaseURL = strings.TrimSpace(string(text))
	return err
}

func (n *node) hasExited() bool {
	select {
	case <-n.exited:
		return true
	default:
		return false
	}
}

func (n *node) stop() {
	if n.process != nil {
		_ = n.process.Signal(syscall.SIGTERM) // It may have exited already.
		select {
		case <-n.exited:
		case <-time.After(n.shutdownTimeout):
			_ = n.process.Kill()
			<-n.exited
		}
	}
	if n.database != nil {
		if err := n.database.Crash(); err != nil {
			log.Print(err)
		}
	}
}
