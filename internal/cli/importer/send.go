package importer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/hookline/client"
	"example.com/hookline/internal/cli/jsonfile"
	"example.com/hookline/internal/model"
)

const (
	// partitionCount is the number of concurrent requests. All events of an ordering key go to one partition.
	partitionCount = 4
	// maxBatchBytes is the body size at which a batch is sent.
	maxBatchBytes = 1 << 20
	// maxBatchEvents keeps a batch within a node's delivery slots. The excess would take the slower path through a backlog.
	maxBatchEvents = 250
)

// A Result counts the events that the server has accepted.
type Result struct {
	Published  int `json:"published"`
	Repeats    int `json:"repeats"`    // events that were published before
	Deliveries int `json:"deliveries"` // of the new events
}

// Options configures Plan.Send.
type Options struct {
	AsNewFile bool         // publish every event, even if the file was published before
	Progress  func(Result) // called after each batch, never concurrently
}

// Send publishes the file's events, and preserves the file's order within each ordering key.
// The Result is valid even if Send returns an error.
func (p *Plan) Send(ctx context.Context, c *client.Client, options Options) (Result, error) {
	keys, err := p.registerFile(ctx, c, options.AsNewFile)
	if err != nil {
		return Result{}, err
	}
	s := &sender{client: c, file: p.file, onProgress: options.Progress, seed: maphash.MakeSeed()}
	// Requests use ctx, not groupCtx: when one partition fails, the others' requests finish, so the result is exact.
	group, groupCtx := errgroup.WithContext(ctx)
	for i := range s.partitions {
		batches := make(chan batch)
		s.partitions[i].batches = batches
		group.Go(func() error {
			for b := range batches {
				if err := s.postBatch(ctx, b); err != nil {
					return err
				}
			}
			return nil
		})
	}
	group.Go(func() error { return s.partitionEvents(groupCtx, keys) })
	err = group.Wait()
	return s.result, err
}

type batch struct {
	body    []byte // the request body, without its closing brackets
	offsets []jsonfile.Offset
}

// A partition has at most one batch in flight.
type partition struct {
	pending batch
	batches chan<- batch
}

type sender struct {
	client     *client.Client
	file       *jsonfile.File
	onProgress func(Result)

	seed            maphash.Seed
	partitions      [partitionCount]partition
	roundRobinIndex int // the partition for events without an ordering key

	mu     sync.Mutex
	result Result
}

// partitionEvents reads the file, distributes its events among the partitions, and closes their channels.
func (s *sender) partitionEvents(ctx context.Context, keys *keyGenerator) error {
	for i := range s.partitions {
		defer close(s.partitions[i].batches)
	}
	err := forEachEvent(ctx, s.file, func(event *model.Event, offset jsonfile.Offset) error {
		if event.IdempotencyKey == "" {
			var ok bool
			event.IdempotencyKey, ok = keys.nextKey()
			if !ok {
				return errors.New("the file was changed while it was being sent")
			}
		}
		target := &s.partitions[s.roundRobinIndex]
		if event.OrderingKey != "" {
			target = &s.partitions[maphash.Comparable(s.seed, [2]string{event.Customer, event.OrderingKey})%partitionCount]
		}
		target.addEvent(event, offset)
		if len(target.pending.offsets) < maxBatchEvents && len(target.pending.body) < maxBatchBytes {
			return nil
		}
		s.roundRobinIndex = (s.roundRobinIndex + 1) % partitionCount
		return target.flush(ctx)
	})
	for i := 0; i < partitionCount && err == nil; i++ {
		err = s.partitions[i].flush(ctx)
	}
	return err
}

func (p *partition) addEvent(event *model.Event, offset jsonfile.Offset) {
	prefix := ","
	if len(p.pending.offsets) == 0 {
		prefix = `{"events":[`
	}
	p.pending.body = appendEvent(append(p.pending.body, prefix...), event)
	p.pending.offsets = append(p.pending.offsets, offset)
}

func (p *partition) flush(ctx context.Context) error {
	if len(p.pending.offsets) == 0 {
		return nil
	}
	select {
	case p.batches <- p.pending:
		size := len(p.pending.body)
		p.pending = batch{body: make([]byte, 0, size+size/16)}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *sender) postBatch(ctx context.Context, b batch) error {
	var response struct{ Items []client.Published }
	err := s.client.Do(ctx, client.Request{
		Method: http.MethodPost, Path: "/v1/events/batch", Body: json.RawMessage(append(b.body, "]}"...)), Repeatable: true,
	}, &response)
	if err != nil {
		return s.annotateLineError(b, err)
	}
	if len(response.Items) != len(b.offsets) {
		return errors.New("the batch response does not have one item for each event; check that HOOKLINE_URL is a Hookline server")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, event := range response.Items {
		if event.Repeat {
			s.result.Repeats++
		} else {
			s.result.Published++
			s.result.Deliveries += event.Deliveries
		}
	}
	s.onProgress(s.result)
	return nil
}

// annotateLineError adds the line number to err if err is an API error that identifies an event of b.
func (s *sender) annotateLineError(b batch, err error) error {
	apiErr, ok := errors.AsType[*client.Error](err)
	if !ok {
		return err
	}
	var index uint
	if _, scanErr := fmt.Sscanf(apiErr.Field, "events[%d]", &index); scanErr != nil || index >= uint(len(b.offsets)) {
		return err
	}
	cause := strings.TrimLeft(strings.TrimPrefix(apiErr.Detail, fmt.Sprintf("events[%d]", index)), ".: ")
	return s.file.AddLineNumbers(&jsonfile.ObjectError{Offset: b.offsets[index], Err: errors.New(cause)})
}
