package api

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"

	"example.com/hookline/internal/model"
)

const (
	maxInboundRequests     = 2048
	inboundBufferBytes     = 32 << 20
	inboundProcessingBytes = 32 << 20

	// A provider may not retry, so a request waits for memory far longer than publishMemoryTimeout.
	inboundWaitTimeout = 2 * time.Minute
	inboundSlotTimeout = 20 * time.Second // below the server's read timeout, which applies to a small body
)

// inboundMemory limits the memory of requests to sources. Those are unauthenticated until the body is
// read, so memory is acquired as the body arrives, never by its Content-Length.
//
// Every request may buffer one chunk, so a small request never waits for large ones. Each further
// chunk needs one of chunkSlots. When partial bodies have acquired all of those, the request that
// acquires overflowSlot may finish without any, which prevents a deadlock.
type inboundMemory struct {
	requestSlots *semaphore.Weighted
	chunkSlots   chan struct{}
	overflowSlot chan struct{}
	processing   *semaphore.Weighted // bytes of complete bodies, which are copied several times while they are stored
	chunkTimeout time.Duration
}

func newInboundMemory(bufferBytes int) *inboundMemory {
	return &inboundMemory{
		requestSlots: semaphore.NewWeighted(maxInboundRequests),
		chunkSlots:   make(chan struct{}, bufferBytes/bodyChunkBytes),
		overflowSlot: make(chan struct{}, 1),
		processing:   semaphore.NewWeighted(inboundProcessingBytes),
		chunkTimeout: bodyChunkTimeout,
	}
}

// processBody reads a request body of at most limitBytes, waiting for memory as needed, and calls process with it.
func (m *inboundMemory) processBody(c echo.Context, limitBytes int64, process func(body []byte) error) error {
	r := c.Request()
	if err := acquireBefore(time.Now().Add(inboundSlotTimeout), m.requestSlots, 1); err != nil {
		return err
	}
	defer m.requestSlots.Release(1)
	fitsInOneChunk := r.ContentLength >= 0 && r.ContentLength <= bodyChunkBytes
	if fitsInOneChunk || r.ContentLength > limitBytes { // readBody rejects the latter without reading it
		body, err := readBody(r, limitBytes)
		if err != nil {
			return err
		}
		return process(body)
	}

	// The server's write timeout could expire during the wait, and the provider would get no response.
	deadline := time.Now().Add(inboundWaitTimeout)
	_ = http.NewResponseController(c.Response()).SetWriteDeadline(deadline.Add(time.Minute))
	upload := &bufferedUpload{memory: m}
	defer upload.releaseChunks()
	timeout := time.After(inboundWaitTimeout)
	if err := upload.readChunks(c, limitBytes, m.chunkTimeout, func() error { return upload.acquireChunkSlot(timeout) }); err != nil {
		return err
	}
	if len(upload.chunks) == 1 {
		return process(bytes.Clone(upload.chunks[0])) // the event must not retain the chunk's unused capacity
	}
	weight := min(upload.byteCount, inboundProcessingBytes)
	if err := acquireBefore(deadline, m.processing, weight); err != nil {
		return err
	}
	defer m.processing.Release(weight)
	body := bytes.Join(upload.chunks, nil)
	upload.releaseChunks()
	return process(body)
}

// acquireBefore acquires weight from limit, or returns model.ErrOverloaded at deadline. It keeps waiting if the client disconnects.
func acquireBefore(deadline time.Time, limit *semaphore.Weighted, weight int64) error {
	if limit.TryAcquire(weight) {
		return nil
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	if limit.Acquire(ctx, weight) != nil {
		return model.ErrOverloaded
	}
	return nil
}

// A bufferedUpload is the part of a body that has arrived, and the slots that it has acquired.
type bufferedUpload struct {
	chunkedBody
	memory          *inboundMemory
	chunkSlotCount  int
	hasOverflowSlot bool
}

func (u *bufferedUpload) acquireChunkSlot(timeout <-chan time.Time) error {
	if u.hasOverflowSlot {
		return nil
	}
	select { // a free chunk slot has priority over the overflow slot
	case u.memory.chunkSlots <- struct{}{}:
		u.chunkSlotCount++
		return nil
	default:
	}
	select {
	case u.memory.chunkSlots <- struct{}{}:
		u.chunkSlotCount++
	case u.memory.overflowSlot <- struct{}{}:
		u.hasOverflowSlot = true
	case <-timeout:
		return model.ErrOverloaded
	}
	return nil
}

// releaseChunks discards the chunks and releases their slots. It is idempotent.
func (u *bufferedUpload) releaseChunks() {
	for range u.chunkSlotCount {
		<-u.memory.chunkSlots
	}
	if u.hasOverflowSlot {
		<-u.memory.overflowSlot
	}
	*u = bufferedUpload{memory: u.memory}
}
