package store

import (
	"context"
	"sync"
	"time"

	"github.com/riverqueue/river/riverdriver"
)

const listenerReconnectInterval = 250 * time.Millisecond

// A reconnectingListener restores River's LISTEN connection as soon as the database is available. It reports no lost
// connection to River, whose backoff doubles with every failure and is not reset by a success: after a few outages,
// a node would find jobs only by polling for minutes.
type reconnectingListener struct {
	riverdriver.Listener

	mu          sync.Mutex
	topics      map[string]struct{}
	isConnected bool
}

func (l *reconnectingListener) Connect(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.connectAndListen(ctx)
}

func (l *reconnectingListener) Close(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isConnected = false
	clear(l.topics)
	return l.Listener.Close(ctx)
}

func (l *reconnectingListener) Listen(ctx context.Context, topic string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.topics[topic] = struct{}{}
	l.isConnected = l.isConnected && l.Listener.Listen(ctx, topic) == nil
	return nil
}

func (l *reconnectingListener) Unlisten(ctx context.Context, topic string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.topics, topic)
	l.isConnected = l.isConnected && l.Listener.Unlisten(ctx, topic) == nil
	return nil
}

func (l *reconnectingListener) Ping(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isConnected = l.isConnected && l.Listener.Ping(ctx) == nil
	return nil
}

// WaitForNotification reconnects as often as necessary, and fails only when ctx ends.
func (l *reconnectingListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		if l.isConnected || l.connectAndListen(ctx) == nil {
			notification, err := l.Listener.WaitForNotification(ctx)
			if err == nil {
				return notification, nil
			}
			l.isConnected = ctx.Err() != nil // a cancelled wait leaves the connection usable
		}
		select {
		case <-time.After(listenerReconnectInterval):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// connectAndListen replaces the connection with one that listens on every topic. The caller holds mu.
func (l *reconnectingListener) connectAndListen(ctx context.Context) error {
	_ = l.Listener.Close(ctx)
	if err := l.Listener.Connect(ctx); err != nil {
		return err
	}
	for topic := range l.topics {
		if err := l.Listener.Listen(ctx, topic); err != nil {
			return err
		}
	}
	l.isConnected = true
	return nil
}
