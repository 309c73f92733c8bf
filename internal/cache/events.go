package cache

import (
	"sync"
	"time"

	"example.com/hookline/internal/model"
)

const (
	maxEventCacheBytes      = 16 << 20
	eventEntryOverheadBytes = 512         // the estimated size of an entry without its payload
	eventCacheClearDelay    = time.Second // after the first Add, all entries are evicted
)

// An EventCache contains the events that this node has just stored, so that it need not read them
// from the database if it also claims their deliveries. Events are immutable, so no entry becomes
// stale. The zero value is an empty cache, safe for concurrent use.
type EventCache struct {
	mu        sync.Mutex
	entries   map[model.EventID]eventEntry
	byteCount int
}

type eventEntry struct {
	event          *model.Event
	unclaimedCount int // deliveries for which Take has not been called
}

// Add caches a shallow copy of each event that has deliveries and fits in maxEventCacheBytes.
func (c *EventCache) Add(events []*model.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[model.EventID]eventEntry{}
		time.AfterFunc(eventCacheClearDelay, c.clear)
	}
	for _, event := range events {
		entryBytes := len(event.Data) + eventEntryOverheadBytes
		if event.DeliveryCount > 0 && c.byteCount+entryBytes <= maxEventCacheBytes {
			c.entries[event.ID] = eventEntry{event: new(*event), unclaimedCount: event.DeliveryCount}
			c.byteCount += entryBytes
		}
	}
}

func (c *EventCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries, c.byteCount = nil, 0
}

// Take returns the event for one of its deliveries, or nil if it is not cached. The call for the
// event's last delivery evicts it.
func (c *EventCache) Take(id model.EventID) *model.Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, found := c.entries[id]
	if !found {
		return nil
	}
	entry.unclaimedCount--
	if entry.unclaimedCount > 0 {
		c.entries[id] = entry
	} else {
		c.byteCount -= len(entry.event.Data) + eventEntryOverheadBytes
		delete(c.entries, id)
	}
	return entry.event
}
