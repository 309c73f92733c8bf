package api

import (
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/hookline/internal/model"
)

const (
	bodyChunkBytes   = 32 << 10
	bodyChunkTimeout = 5 * time.Second  // frees the memory of a stalled upload
	uploadTimeout    = 30 * time.Second // counts only the time spent reading
)

// A chunkedBody is the part of a request body that has arrived.
type chunkedBody struct {
	chunks    [][]byte
	byteCount int64
}

// readChunks reads a body of at most limitBytes. Before each chunk but the first it calls reserveChunk,
// which may block, so that the caller accounts for the memory as the body arrives.
func (b *chunkedBody) readChunks(c echo.Context, limitBytes int64, chunkTimeout time.Duration, reserveChunk func() error) error {
	controller := http.NewResponseController(c.Response())
	for remainingReadTime := uploadTimeout; ; {
		startedAt := time.Now()
		// If the connection does not support a deadline, the server's read timeout applies.
		_ = controller.SetReadDeadline(startedAt.Add(min(remainingReadTime, chunkTimeout)))
		chunk, err := readChunk(c.Request().Body)
		remainingReadTime -= time.Since(startedAt)
		b.chunks = append(b.chunks, chunk)
		b.byteCount += int64(len(chunk))
		switch {
		case b.byteCount > limitBytes:
			return model.Errorf(model.CodeTooLarge, "", "the body is larger than the limit of %s", model.FormatByteLimit(int(limitBytes)))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return model.Errorf(model.CodeBadRequest, "", "the body was truncated, or its upload timed out")
		}
		if err := reserveChunk(); err != nil {
			return err
		}
	}
}

// readChunk reads up to bodyChunkBytes. Unlike io.ReadFull, it returns io.EOF for a complete body
// and io.ErrUnexpectedEOF only for a truncated one.
func readChunk(body io.Reader) (chunk []byte, err error) {
	chunk = make([]byte, 0, bodyChunkBytes)
	for len(chunk) < cap(chunk) && err == nil {
		var byteCount int
		byteCount, err = body.Read(chunk[len(chunk):cap(chunk)])
		chunk = chunk[:len(chunk)+byteCount]
	}
	return chunk, err
}
