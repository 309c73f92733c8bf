package egress

import (
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestFileBudgetLeavesFilesForAPIAndDatabase(t *testing.T) {
	for fileLimit, expected := range map[int]int{64: 16, 256: 64, 1024: 384, 65_536: 24_576} {
		require.Equal(t, expected, NewFileBudget(fileLimit).GetMaxRequests(), fileLimit)
	}
}

func TestIdleConnectionsOfEveryPoolAreClosedForNewDial(t *testing.T) {
	t.Parallel()
	files, policy := NewFileBudget(0), Policy{AllowNetworks: loopbackNetworks, Resolver: offlineResolver}
	var pools []*Pool
	for range 2 {
		pool := NewPool(policy, true, files, func(conn, _ net.Conn) net.Conn { return conn })
		t.Cleanup(pool.CloseIdleConnections)
		pools = append(pools, pool)
	}
	var closedCount atomic.Int32
	for range minBudgetFiles - 1 { // leaves less than filesPerDial
		fetchBody(t, pools[0], startRawServer(t, okResponse, func() { closedCount.Add(1) }))
	}
	require.Zero(t, closedCount.Load())
	fetchBody(t, pools[1], startRawServer(t, okResponse, func() {}))
	require.Eventually(t, func() bool { return closedCount.Load() == minBudgetFiles-1 }, time.Minute, time.Millisecond)
}

func TestDialFailsLocallyWhileActiveConnectionsFillBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := NewFileBudget(0)
		dialPipe := func() (net.Conn, error) {
			conn, _ := net.Pipe()
			return conn, nil
		}
		_, err := files.dial(t.Context(), func() (net.Conn, error) { return nil, http.ErrServerClosed })
		require.ErrorIs(t, err, http.ErrServerClosed)
		var conn net.Conn
		for range minBudgetFiles - 1 {
			conn, err = files.dial(t.Context(), dialPipe)
			require.NoError(t, err)
		}

		require.NoError(t, conn.Close())
		require.NoError(t, conn.Close(), "a second Close must release nothing")
		_, err = files.dial(t.Context(), dialPipe)
		require.NoError(t, err)
		_, err = files.dial(t.Context(), dialPipe)
		require.ErrorIs(t, err, ErrLocalResources)
	})
}

func TestLocalExhaustionIsDistinguishedFromEndpointFailure(t *testing.T) {
	loopback := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 443}
	for errno, expected := range map[syscall.Errno]bool{
		syscall.EMFILE: true, syscall.ENFILE: true, syscall.ENOBUFS: true, syscall.ENOMEM: true, syscall.EADDRNOTAVAIL: true,
		syscall.ECONNREFUSED: false, syscall.ENETUNREACH: false, syscall.ETIMEDOUT: false,
	} {
		err := &net.OpError{Op: "dial", Net: "tcp", Addr: loopback, Err: os.NewSyscallError("connect", errno)}
		require.Equal(t, expected, isLocalExhaustion(err), errno)
	}
	require.True(t, isLocalExhaustion(&net.DNSError{Err: "dial udp 127.0.0.1:53: socket: " + syscall.EMFILE.Error()}))
	require.False(t, isLocalExhaustion(&net.DNSError{Err: "no such host", IsNotFound: true}))
}
