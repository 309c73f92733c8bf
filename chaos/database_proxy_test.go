package chaos

import (
	"context"
	"io"
	"net"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// serverKeepaliveTimeout is when PostgreSQL ends the session of an unreachable node, with the keepalive settings in
// package store. The proxy has to emulate that, because its own kernel acknowledges the keepalive probes.
const serverKeepaliveTimeout = 25 * time.Second

// A databaseProxy forwards one node's connections to the database, and can interrupt them at any byte. Unlike a
// session that the server terminates, that leaves the outcome of a commit unknown to the node.
type databaseProxy struct {
	url string

	mu               sync.Mutex
	databaseAddress  string
	connectedCtx     context.Context // cancelled by disconnect
	cancelConnected  context.CancelFunc
	forwardingCtx    context.Context // cancelled by dropPackets
	cancelForwarding context.CancelFunc
}

func newDatabaseProxy(t *testing.T, databaseURL string) *databaseProxy {
	address, err := url.Parse(databaseURL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &databaseProxy{databaseAddress: address.Host}
	address.Host = listener.Addr().String()
	p.url = address.String()
	p.connect()
	p.forwardPackets()
	t.Cleanup(func() {
		listener.Close()
		p.disconnect()
	})
	go func() {
		for {
			nodeConn, err := listener.Accept()
			if err != nil {
				return
			}
			go p.forwardConnection(nodeConn)
		}
	}()
	return p
}

// setDatabaseAddress applies to new connections only, as a change of a DNS record does.
func (p *databaseProxy) setDatabaseAddress(address string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.databaseAddress = address
}

// connect makes the proxy accept new connections.
func (p *databaseProxy) connect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.connectedCtx, p.cancelConnected = context.WithCancel(context.Background())
}

// disconnect closes all open connections, and every new one until connect is called.
func (p *databaseProxy) disconnect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cancelConnected()
}

// forwardPackets makes the proxy forward the data of new connections.
func (p *databaseProxy) forwardPackets() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forwardingCtx, p.cancelForwarding = context.WithCancel(context.Background())
}

// dropPackets discards the data of all open connections, and of every new one until forwardPackets is called.
// Those connections never recover, and neither peer sees the other close, as when a firewall loses its state.
func (p *databaseProxy) dropPackets() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cancelForwarding()
}

func (p *databaseProxy) forwardConnection(nodeConn net.Conn) {
	defer nodeConn.Close()
	p.mu.Lock()
	address, connectedCtx, forwardingCtx := p.databaseAddress, p.connectedCtx, p.forwardingCtx
	p.mu.Unlock()
	defer context.AfterFunc(connectedCtx, func() { nodeConn.Close() })()
	if forwardingCtx.Err() != nil {
		_, _ = io.Copy(io.Discard, nodeConn)
		return
	}
	databaseConn, err := new(net.Dialer).DialContext(connectedCtx, "tcp", address)
	if err != nil {
		return
	}
	defer databaseConn.Close()
	defer context.AfterFunc(connectedCtx, func() { databaseConn.Close() })()
	defer context.AfterFunc(forwardingCtx, func() { _ = databaseConn.SetDeadline(time.Now().Add(serverKeepaliveTimeout)) })()
	copyStream := func(to, from net.Conn) {
		_, _ = io.Copy(lossyWriter{destination: to, dropped: forwardingCtx.Done()}, from)
		from.Close()
		if forwardingCtx.Err() == nil {
			to.Close()
		}
	}
	var streams sync.WaitGroup
	streams.Go(func() { copyStream(nodeConn, databaseConn) })
	copyStream(databaseConn, nodeConn)
	streams.Wait()
}

// A lossyWriter writes to destination until dropped is closed, and then discards its input.
type lossyWriter struct {
	destination io.Writer
	dropped     <-chan struct{}
}

func (w lossyWriter) Write(data []byte) (int, error) {
	select {
	case <-w.dropped:
		return len(data), nil
	default:
		return w.destination.Write(data)
	}
}
