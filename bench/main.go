// Bench measures a webhook sender from outside: it registers subscriptions, publishes events,
// receives the deliveries on loopback, and prints one JSON line of results for each run. It exits 1 if an
// accepted event never arrived, arrived out of order, or had an invalid signature, or if a hostile workload
// exceeded a limit.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"syscall"
	"time"
)

type options struct {
	target, url, key, targetParameter, databaseURL string // of a sender that is already running
	binary, payloadsPath                           string
	settleTime, stallTimeout                       time.Duration
	verbose                                        bool
}

func main() {
	log.SetFlags(0)
	var o options
	names := flag.String("workload", coreWorkloads, "comma-separated, from "+formatWorkloadNames())
	overrides := flag.String("set", "{}", `JSON that overrides the workloads' fields, as in {"Events":100000,"Delay":"50ms"}`)
	runs := flag.Int("runs", 1, "how many times to run each workload")
	relay := flag.String("relay", "", "serve the storage-free baseline on this address instead")
	flag.StringVar(&o.binary, "hookline", "bin/hookline", "the binary to start for each run")
	flag.BoolVar(&o.verbose, "v", false, "show that binary's log")
	flag.StringVar(&o.url, "url", "", "benchmark the running sender at this loopback base URL instead of starting one")
	flag.StringVar(&o.target, "target", "hookline", "with -url, the sender's API: hookline, webhookx, outpost or convoy")
	flag.StringVar(&o.key, "key", "", "with -url, the API key (default $HOOKLINE_API_KEY)")
	flag.StringVar(&o.targetParameter, "target-parameter", "", "with -url, webhookx's ingest URL or convoy's project id")
	flag.StringVar(&o.databaseURL, "database", "", "with -url, Hookline's database, for the outbox and the database measurements")
	flag.StringVar(&o.payloadsPath, "payloads", "../shared/payloads/github.jsonl", "real payloads, one JSON object a line")
	flag.DurationVar(&o.settleTime, "settle", 0, "pause between setup and publishing, with a checkpoint of the database halfway")
	flag.DurationVar(&o.stallTimeout, "stall-timeout", 75*time.Second, "time without a delivery after which the rest count as missing")
	flag.Parse()
	o.key = cmp.Or(o.key, os.Getenv("HOOKLINE_API_KEY"))
	if *relay != "" {
		log.Fatal(http.ListenAndServe(*relay, newRelay(newRelayClient())))
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	workloads, err := parseWorkloads(*names, *overrides)
	if err == nil {
		err = runAll(ctx, o, workloads, *runs)
	}
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// runAll interleaves the workloads' runs, so that drift in the machine's speed affects them equally.
func runAll(ctx context.Context, o options, workloads []workload, runs int) error {
	if runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	for _, workload := range workloads {
		if err := o.validateWorkload(workload); err != nil {
			return err
		}
	}
	results := make([][]result, len(workloads))
	for range runs {
		for i, workload := range workloads {
			res, err := runWorkload(ctx, o, workload)
			if errors.Is(err, errNoPayloads) && len(workloads) > 1 {
				log.Printf("skipping %s: %v", workload.Name, err)
				continue
			}
			if err != nil {
				return fmt.Errorf("%s: %w", workload.Name, err)
			}
			printJSONLine(res)
			results[i] = append(results[i], res)
		}
	}
	return reportResults(results)
}

func (o options) validateWorkload(workload workload) error {
	switch {
	case o.url == "" && o.target != "hookline":
		return fmt.Errorf("-target %s needs -url", o.target)
	case o.url == "":
		return nil
	case workload.needsOwnNode():
		return fmt.Errorf("%s starts its own Hookline node: omit -url", workload.Name)
	case workload.needsHookline() && o.target != "hookline":
		return fmt.Errorf("%s runs only on Hookline", workload.Name)
	case o.databaseURL == "" && (workload.Via == viaOutbox || workload.Hold > 0):
		return fmt.Errorf("%s needs -database", workload.Name)
	case o.target == "webhookx":
		return errors.Join(requireLoopback(o.url), requireLoopback(o.targetParameter))
	}
	return requireLoopback(o.url)
}

func requireLoopback(baseURL string) error {
	u, err := url.Parse(baseURL)
	if err != nil {
		return err
	}
	if host := u.Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return fmt.Errorf("%q is not on loopback", baseURL)
	}
	return nil
}

func printJSONLine[T result | progressReport](line T) {
	if err := json.NewEncoder(os.Stdout).Encode(line); err != nil {
		log.Print(err)
	}
}
