package message

import "slices"

// A Body is a request body in consecutive parts, so that it can refer to an event's payload
// instead of copying it.
type Body [][]byte

// Size returns the body's length in bytes.
func (b Body) Size() (size int) {
	for _, part := range b {
		size += len(part)
	}
	return size
}

// Join returns the body in one slice, which is a copy only if the body has several parts.
func (b Body) Join() []byte {
	if len(b) == 1 {
		return b[0]
	}
	return slices.Concat(b...)
}

// Prefix returns a copy of at most limit bytes from the start of the body.
func (b Body) Prefix(limit int) []byte {
	prefix := make([]byte, 0, min(limit, b.Size()))
	for _, part := range b {
		prefix = append(prefix, part[:min(len(part), limit-len(prefix))]...)
	}
	return prefix
}
