package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/valyala/fasthttp"

	"example.com/hookline/client"
)

// Values of workload.Via. The empty string selects the REST API.
const (
	viaClient = "client"
	viaSource = "source"
	viaOutbox = "outbox"
	viaFile   = "file"
)

// A submitter publishes the events in [first, end). Each publisher goroutine has its own, so that it can reuse buffers.
type submitter func(first, end int) error

// A requestBuilder writes the request for the events in [first, end).
type requestBuilder func(request *fasthttp.Request, first, end int)

// newPublisher performs the untimed setup, and returns a function that publishes every event.
// Its connections stay open until ctx is done.
func (r *run) newPublisher(ctx context.Context, events eventStream) (publish func() error, err error) {
	var submitters []submitter
	switch r.workload.Via {
	case "":
		submitters = r.newRESTSubmitters(events)
	case viaClient:
		submitters, err = r.newClientSubmitters(ctx, events)
	case viaSource:
		var buildRequest requestBuilder
		buildRequest, err = r.sender.(hooklineTarget).createSources(events)
		submitters = newHTTPSubmitters(r.workload.Publishers, buildRequest)
	case viaOutbox:
		submitters, err = r.newOutboxSubmitters(ctx, events)
	case viaFile:
		return r.newFilePublisher(ctx, events)
	default:
		err = fmt.Errorf("unknown Via value %q", r.workload.Via)
	}
	return func() error { return runPublishers(ctx, r.workload, submitters, r.recordAccepted) }, err
}

// runPublishers distributes the workload's events among submitters, one goroutine each, and returns the first error.
func runPublishers(
	ctx context.Context, workload workload, submitters []submitter, onAccepted func(first, end int, scheduledAt time.Time),
) error {
	var (
		start        = time.Now()
		batchSize    = max(1, workload.Batch)
		nextSeq      atomic.Int64
		firstErr     error
		firstErrOnce sync.Once
		publishers   sync.WaitGroup
	)
	for _, submit := range submitters {
		publishers.Go(func() {
			for ctx.Err() == nil {
				first := int(nextSeq.Add(int64(batchSize))) - batchSize
				if first >= workload.Events {
					return
				}
				end, scheduledAt := min(first+batchSize, workload.Events), time.Now()
				if workload.Rate > 0 { // latency counts from the scheduled time, to avoid coordinated omission
					scheduledAt = start.Add(time.Duration(first) * time.Second / time.Duration(workload.Rate))
					time.Sleep(time.Until(scheduledAt))
				}
				if err := submit(first, end); err != nil {
					firstErrOnce.Do(func() { firstErr = err })
					time.Sleep(50 * time.Millisecond)
				} else {
					onAccepted(first, end, scheduledAt)
				}
			}
		})
	}
	publishers.Wait()
	return firstErr
}

func (r *run) newRESTSubmitters(events eventStream) []submitter {
	return newHTTPSubmitters(events.workload.Publishers, func(request *fasthttp.Request, first, end int) {
		if events.workload.Batch > 0 {
			r.sender.(hooklineTarget).buildBatchRequest(request, events, first, end)
		} else {
			r.sender.buildPublishRequest(request, events, first)
		}
	})
}

func newHTTPSubmitters(publishers int, buildRequest requestBuilder) []submitter {
	httpClient := &fasthttp.Client{MaxConnsPerHost: publishers}
	submitters := make([]submitter, publishers)
	for i := range submitters {
		var request fasthttp.Request
		var response fasthttp.Response
		submitters[i] = func(first, end int) error {
			request.Header.Reset()
			request.SwapBody(request.Body()[:0])
			request.Header.SetMethod("POST")
			request.Header.SetContentType("application/json")
			buildRequest(&request, first, end)
			err := httpClient.DoTimeout(&request, &response, 30*time.Second)
			if err == nil && response.StatusCode()/100 != 2 {
				err = fmt.Errorf("%d: %.300s", response.StatusCode(), response.Body())
			}
			return err
		}
	}
	return submitters
}

// newClientSubmitters publishes through the Go package, which gives every event an idempotency key.
func (r *run) newClientSubmitters(ctx context.Context, events eventStream) ([]submitter, error) {
	api, err := client.New(r.url, r.key)
	submit := func(seq, _ int) error {
		_, err := api.Publish(ctx, client.Event{
			Customer: events.getCustomer(seq), Event: eventName, Data: json.RawMessage(events.appendData(nil, seq)),
			OrderingKey: events.getOrderingKey(seq), IdempotencyKey: events.getIdempotencyKey(seq),
		})
		return err
	}
	return slices.Repeat([]submitter{submit}, r.workload.Publishers), err
}

// newOutboxSubmitters publishes through the outbox, with one transaction for each event.
func (r *run) newOutboxSubmitters(ctx context.Context, events eventStream) ([]submitter, error) {
	const publish = `SELECT hookline.publish($1, $2, $3, idempotency_key => nullif($4, ''), ordering_key => nullif($5, ''))`
	submitters := make([]submitter, r.workload.Publishers)
	for i := range submitters {
		conn, err := pgx.Connect(ctx, r.databaseURL)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { conn.PgConn().Conn().Close() })
		var data []byte
		submitters[i] = func(seq, _ int) error {
			data = events.appendData(data[:0], seq)
			// pgx would start a watcher around every call for a cancellable context.
			_, err := conn.Exec(context.Background(), publish,
				events.getCustomer(seq), eventName, data, events.getIdempotencyKey(seq), events.getOrderingKey(seq))
			return err
		}
	}
	return submitters, nil
}

// newFilePublisher runs `hookline publish --file`. All its events count as sent when the command starts.
func (r *run) newFilePublisher(ctx context.Context, events eventStream) (publish func() error, err error) {
	file, err := os.Create(filepath.Join(r.dir, "events.jsonl"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines := bufio.NewWriterSize(file, 1<<20)
	for seq := 0; seq < r.workload.Events && err == nil; seq++ {
		_, err = lines.Write(append(appendEvent(lines.AvailableBuffer(), events, seq), '\n'))
	}
	// Sync now: page cache writeback during the run would compete with the database's fsync calls.
	return func() error { return r.publishFile(ctx, file.Name()) }, errors.Join(lines.Flush(), file.Sync())
}

func (r *run) publishFile(ctx context.Context, path string) error {
	cmd := exec.CommandContext(ctx, r.binary, "publish", "--file", path)
	cmd.Env = append(os.Environ(), "HOOKLINE_URL="+r.url, "HOOKLINE_API_KEY="+r.key)
	var output bytes.Buffer
	cmd.Stderr = &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	// Sample while the process runs: its rusage after exit would include the driver's memory from before the exec.
	watchCtx, stopWatching := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for sleepContext(watchCtx, 20*time.Millisecond) {
			_, peak := readMemoryUsage(cmd.Process.Pid)
			r.publisherPeakRSS = max(r.publisherPeakRSS, peak)
		}
	})
	err := cmd.Wait()
	stopWatching()
	watcher.Wait()
	if err != nil {
		return fmt.Errorf("hookline publish: %w: %s", err, &output)
	}
	r.recordAccepted(0, r.workload.Events, start)
	return nil
}
