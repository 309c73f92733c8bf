package webhook

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"

	"example.com/hookline/internal/egress"
	"example.com/hookline/internal/model"
)

// startLoopbackResolver returns a resolver whose DNS server, on loopback, resolves every name to 127.0.0.1.
func startLoopbackResolver(t *testing.T) *net.Resolver {
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = server.Close() })
	go func() {
		for packet := make([]byte, 1500); ; {
			n, from, err := server.ReadFrom(packet)
			var dnsMessage dnsmessage.Message
			if err != nil || dnsMessage.Unpack(packet[:n]) != nil {
				return
			}
			dnsMessage.Response, dnsMessage.Authoritative = true, true
			if question := dnsMessage.Questions[0]; question.Type == dnsmessage.TypeA {
				dnsMessage.Answers = []dnsmessage.Resource{{
					Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class},
					Body:   &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
				}}
			}
			response, _ := dnsMessage.Pack()
			_, _ = server.WriteTo(response, from)
		}
	}()
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp", server.LocalAddr().String())
	}}
}

func TestUnusualHostsAreDeliveredToIfAllowed(t *testing.T) {
	t.Parallel()
	for host, address := range map[string]string{"[::1]": "[::1]:0", "[::ffff:127.0.0.1]": "127.0.0.1:0", "my_hooks.test": "127.0.0.1:0"} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			listener, err := net.Listen("tcp", address)
			if err != nil {
				t.Skipf("cannot listen on %s: %v", address, err)
			}
			hosts := make(chan string, 2)
			server := &httptest.Server{Listener: listener, Config: &http.Server{
				Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { hosts <- r.Host }),
			}}
			server.Start()
			defer server.Close()
			_, port, _ := net.SplitHostPort(listener.Addr().String())
			sub := newSubscription("http://" + host + ":" + port + "/hooks")
			policy := egress.Policy{AllowHTTP: true, Resolver: startLoopbackResolver(t)}

			strictClient := NewClient(policy)
			defer strictClient.Close()
			require.ErrorContains(t, policy.ValidateURL(t.Context(), sub.URL, true), egress.ErrNotPublic.Error())
			require.Equal(t, model.OutcomeBlocked, sendTestEvent(t, strictClient.NewEndpoint(sub)).Result.Outcome)
			require.Empty(t, hosts)

			policy.AllowNetworks = append([]netip.Prefix{netip.MustParsePrefix("::1/128")}, loopbackNetworks...)
			client := NewClient(policy)
			defer client.Close()
			require.NoError(t, policy.ValidateURL(t.Context(), sub.URL, true))
			attempt := sendTestEvent(t, client.NewEndpoint(sub))
			require.Empty(t, attempt.Error)
			require.Equal(t, sub.URL, attempt.URL)
			require.Equal(t, host+":"+port, <-hosts)
		})
	}
}
