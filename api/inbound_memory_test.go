package api

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
)

func processTestBody(memory *inboundMemory, body io.Reader, contentLength int64, process func([]byte) error) error {
	r := httptest.NewRequestWithContext(context.Background(), "POST", "/", body)
	r.ContentLength = contentLength
	return memory.processBody(echo.New().NewContext(r, httptest.NewRecorder()), model.MaxPayloadBytes, process)
}

func ignoreBody([]byte) error { return nil }

// byteCounter is an io.Writer that counts what it is given.
type byteCounter struct{ atomic.Int64 }

func (c *byteCounter) Write(p []byte) (int, error) {
	c.Add(int64(len(p)))
	return len(p), nil
}

func TestInboundMemoryBoundsConcurrentUploadsAndCompletesAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const uploadCount, bodyBytes, bufferBytes = 20, 1 << 20, 512 << 10
		memory, body := newInboundMemory(bufferBytes), bytes.Repeat([]byte("01234567"), bodyBytes/8)
		require.True(t, memory.processing.TryAcquire(inboundProcessingBytes))
		var received byteCounter
		var uploads sync.WaitGroup
		for index := range uploadCount {
			uploads.Go(func() {
				contentLength := []int64{bodyBytes, -1}[index%2]
				assert.NoError(t, processTestBody(memory, io.TeeReader(bytes.NewReader(body), &received), contentLength, func(actual []byte) error {
					assert.True(t, bytes.Equal(body, actual))
					return nil
				}))
			})
		}
		synctest.Wait()
		require.LessOrEqual(t, received.Load(), int64(bufferBytes+bodyBytes+uploadCount*bodyChunkBytes))
		for _, contentLength := range []int64{2, -1} {
			require.NoError(t, processTestBody(memory, bytes.NewReader([]byte("{}")), contentLength, ignoreBody), "a small request")
		}

		memory.processing.Release(inboundProcessingBytes)
		uploads.Wait()
		require.Empty(t, memory.chunkSlots)
		require.Empty(t, memory.overflowSlot)
	})
}

func TestInboundMemoryRejectsOversizedAndTruncatedBodies(t *testing.T) {
	t.Parallel()
	memory := newInboundMemory(inboundBufferBytes)
	oversized := bytes.NewReader(make([]byte, model.MaxPayloadBytes+1))
	require.Equal(t, model.CodeTooLarge, model.GetErrorCode(processTestBody(memory, oversized, -1, ignoreBody)))
	truncated := io.MultiReader(io.NewSectionReader(oversized, 0, 100_000), iotest.ErrReader(io.ErrUnexpectedEOF))
	require.Equal(t, model.CodeBadRequest, model.GetErrorCode(processTestBody(memory, truncated, 200_000, ignoreBody)))
	require.Empty(t, memory.chunkSlots)
}

func TestInboundMemoryFreesStalledUpload(t *testing.T) {
	t.Parallel()
	memory, result := newInboundMemory(bodyChunkBytes), make(chan error, 1)
	memory.chunkTimeout = 100 * time.Millisecond
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result <- memory.processBody(echo.New().NewContext(r, w), model.MaxPayloadBytes, ignoreBody)
	}))
	defer server.Close()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", server.Listener.Addr().String())
	require.NoError(t, err)
	defer conn.Close()
	_, err = conn.Write(append([]byte("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1000000\r\n\r\n"), make([]byte, 3*bodyChunkBytes)...))
	require.NoError(t, err)
	require.ErrorContains(t, <-result, "timed out")
	require.Empty(t, memory.chunkSlots)
	require.Empty(t, memory.overflowSlot)
}
