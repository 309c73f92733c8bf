package main

import (
	"bytes"
	"context"
	"net"
	"time"
)

// startDelayingProxy forwards TCP to upstream, adding delay in each direction.
// It returns its own address.
func startDelayingProxy(ctx context.Context, upstream string, delay time.Duration) (string, error) {
	listener, err := listenOnLoopback(ctx)
	if err != nil {
		return "", err
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", upstream)
			if err != nil {
				client.Close()
				continue
			}
			go forwardWithDelay(server, client, delay)
			go forwardWithDelay(client, server, delay)
		}
	}()
	return listener.Addr().String(), nil
}

// forwardWithDelay keeps reading while earlier chunks are delayed, so it adds latency without limiting throughput.
func forwardWithDelay(to, from net.Conn, delay time.Duration) {
	type chunk struct {
		data []byte
		due  time.Time
	}
	queue := make(chan chunk, 256)
	go func() {
		defer close(queue)
		buffer := make([]byte, 256<<10)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			queue <- chunk{data: bytes.Clone(buffer[:n]), due: time.Now().Add(delay)}
		}
	}()
	defer to.Close()
	for c := range queue {
		time.Sleep(time.Until(c.due))
		_, _ = to.Write(c.data) // on failure, the opposite direction's read also fails and closes both connections
	}
}
