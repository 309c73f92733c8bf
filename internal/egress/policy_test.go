package egress

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/internal/model"
)

// offlineResolver uses only the hosts file, so that no test sends a DNS query.
var offlineResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
	return nil, errors.New("no DNS in tests")
}}

var loopbackNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}

func TestOnlyPublicOrListedAddressesAreAllowed(t *testing.T) {
	t.Parallel()
	for address := range strings.FieldsSeq(`127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200
		168.63.129.16 224.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::7f00:1 64:ff9b:1::a00:1
		2002:7f00:1:: 2001::1 fc00::1 fd00:ec2::254 fe80::1%eth0 ff02::1`) {
		require.False(t, Policy{}.isAllowed(netip.MustParseAddr(address), true), address)
	}
	for _, address := range []string{"93.184.216.34", "::ffff:93.184.216.34", "64:ff9b::5db8:d822", "2606:2800:220:1::1"} {
		require.True(t, Policy{}.isAllowed(netip.MustParseAddr(address), false), address)
	}
	local, other := netip.MustParseAddr("127.0.0.1"), netip.MustParseAddr("10.0.0.1")
	require.True(t, Policy{AllowNetworks: loopbackNetworks}.isAllowed(local, true))
	require.False(t, Policy{AllowNetworks: loopbackNetworks}.isAllowed(local, false))
	require.True(t, Policy{AllowNetworks: loopbackNetworks, TrustAll: true}.isAllowed(local, false))
	require.False(t, Policy{AllowNetworks: loopbackNetworks, TrustAll: true}.isAllowed(other, true))
}

func TestIPv6EmbeddingsOfBlockedAddressAreBlocked(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		v4 := [4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "address"))
		allowed := Policy{}.isAllowed(netip.AddrFrom4(v4), false)
		for prefix, offset := range map[string]int{"::ffff:0:0": 12, "64:ff9b::": 12, "::": 12, "2002::": 2} {
			v6 := netip.MustParseAddr(prefix).As16()
			copy(v6[offset:], v4[:])
			require.False(t, !allowed && Policy{}.isAllowed(netip.AddrFrom16(v6), false), prefix)
		}
	})
}

func TestValidateURLRejectsMalformedAndNonPublicURLs(t *testing.T) {
	t.Parallel()
	policy := Policy{Resolver: offlineResolver, AllowNetworks: loopbackNetworks}
	for _, url := range []string{
		"https://client.example/hooks", " https://client.example/a b\r\n", "HTTPS://my_host.example:8443", "https://bücher.example/",
		"https://[2606:2800:220:1::1]:8443/x", "https://us%40er:p%3Ass@client.example/", "https://client.example./?a=%zz",
	} {
		require.NoError(t, policy.ValidateURL(t.Context(), url, false), url)
	}
	for url, expected := range map[string]string{
		"":                                 "must start with https://",
		"client.example/hooks":             "must start with https://",
		"ftp://client.example":             "must start with https://",
		"http://client.example":            "HOOKLINE_ALLOW_HTTP",
		"https://u:hunter2#@host.example/": "cannot be read",
		"https://client.example/a\r\nb: c": "cannot be read",
		"https://client.example:65536/":    "port",
		"https://2130706433/":              "host must be",
		"https://0x7f.1/":                  "host must be",
		"https://[fe80::1%25eth0]/":        "host must be",
		"https://127.0.0.1/":               "not public",
		"https://１２７.０.０.１/":               "host must be",
		"https://[::ffff:127.0.0.1]/":      "not public",
		"https://0.0.0.0/":                 "not public",
		"https://localhost/":               "not public",

		"https://client.example/" + strings.Repeat("a", 4096): "limit is 4,096",
	} {
		err := policy.ValidateURL(t.Context(), url, false)
		require.ErrorContains(t, err, expected, url)
		require.ErrorContains(t, err, "url: ")
		require.NotContains(t, err.Error(), "hunter2")
		require.Equal(t, model.CodeInvalid, model.GetErrorCode(err))
	}
	require.NoError(t, policy.ValidateURL(t.Context(), "https://localhost/", true))
}

func FuzzParseURL(f *testing.F) {
	f.Add("https://us%40er:p@[::1]:8/a b/é?x=%2F#f")
	f.Add("https://bücher.example?x")
	f.Fuzz(func(t *testing.T, url string) {
		parsed, err := Policy{}.ParseURL(url)
		if err != nil || len(parsed.String()) > maxURLBytes {
			return
		}
		require.False(t, strings.ContainsFunc(parsed.Authority+parsed.RequestTarget, func(r rune) bool { return r <= ' ' || r > '~' }))
		reparsed, err := Policy{}.ParseURL(parsed.String())
		require.NoError(t, err)
		require.Equal(t, parsed, reparsed)
	})
}
