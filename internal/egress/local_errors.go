package egress

import (
	"errors"
	"net"
	"slices"
	"strings"
	"syscall"
)

var exhaustionErrors = []syscall.Errno{syscall.EMFILE, syscall.ENFILE, syscall.ENOBUFS, syscall.ENOMEM}

// isLocalExhaustion reports whether a dial failed because this host had no file descriptor, memory or local port for it.
func isLocalExhaustion(err error) bool {
	if dnsError, ok := errors.AsType[*net.DNSError](err); ok { // it retains only the text of its cause
		return slices.ContainsFunc(exhaustionErrors, func(errno syscall.Errno) bool { return strings.HasSuffix(dnsError.Err, errno.Error()) })
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	if opError, ok := errors.AsType[*net.OpError](err); ok && errno == syscall.EADDRNOTAVAIL {
		remote, isTCP := opError.Addr.(*net.TCPAddr)
		return isTCP && hasSourceAddress(remote)
	}
	return slices.Contains(exhaustionErrors, errno)
}

// hasSourceAddress reports whether this host has an address from which to reach remote. Without one, as
// for IPv6 in many containers, a dial also fails with EADDRNOTAVAIL, but permanently. Connecting a UDP
// socket selects the source address and sends no packet.
func hasSourceAddress(remote *net.TCPAddr) bool {
	socket, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(remote.AddrPort()))
	if err != nil {
		errno, _ := errors.AsType[syscall.Errno](err)
		return slices.Contains(exhaustionErrors, errno) // undetermined, so the endpoint is not blamed
	}
	_ = socket.Close()
	return true
}
