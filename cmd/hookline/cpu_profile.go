//go:build cpuprofile

package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"runtime/pprof"
	"syscall"
)

// init writes a CPU profile to a new file in $CPU_PROFILE_DIRECTORY, until the process receives SIGTERM.
// Only `make profile` builds this file.
func init() {
	file, err := os.CreateTemp(os.Getenv("CPU_PROFILE_DIRECTORY"), "*.pprof")
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		log.Fatalf("start the CPU profile: %v", err)
	}
	terminated, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	context.AfterFunc(terminated, func() {
		pprof.StopCPUProfile()
		stop()
	})
}
