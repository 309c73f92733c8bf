package receiver

import (
	"context"
	"sync"
	"time"
)

// A Store records the ids that have been handled. Servers that share an endpoint should share
// one, in their database or cache.
type Store interface {
	// Seen reports whether the id has been added.
	Seen(ctx context.Context, id string) (bool, error)
	// Add records that the id's handler has succeeded.
	Add(ctx context.Context, id string) error
}

// A MemoryStore is a Store in the process's memory.
type MemoryStore struct {
	retention time.Duration

	mu    sync.Mutex
	ids   map[string]bool
	queue []memoryEntry // oldest first
}

type memoryEntry struct {
	id        string
	expiresAt time.Time
}

// NewMemoryStore returns a store that retains each id for retention.
func NewMemoryStore(retention time.Duration) *MemoryStore {
	return &MemoryStore{retention: retention, ids: map[string]bool{}}
}

// Seen implements Store.
func (s *MemoryStore) Seen(_ context.Context, id string) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deleteExpired()
	return s.ids[id], nil
}

// Add implements Store.
func (s *MemoryStore) Add(_ context.Context, id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deleteExpired()
	if !s.ids[id] {
		s.ids[id] = true
		s.queue = append(s.queue, memoryEntry{id: id, expiresAt: time.Now().Add(s.retention)})
	}
	return nil
}

func (s *MemoryStore) deleteExpired() {
	for now := time.Now(); len(s.queue) > 0 && !now.Before(s.queue[0].expiresAt); s.queue = s.queue[1:] {
		delete(s.ids, s.queue[0].id)
	}
}
