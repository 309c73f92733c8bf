package webhook

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/destination"
	"example.com/hookline/internal/model"
	"example.com/hookline/receiver"
)

// startTLSServer starts a server with config's protocols, versions and cipher suites.
func startTLSServer(t *testing.T, config *tls.Config, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.TLS, server.EnableHTTP2, server.Config.ErrorLog = config, true, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

// startNodeServer runs script, which must assign a Node.js server that uses `options` to `server`.
// Go's servers can neither renegotiate nor reset a stream with a chosen code.
func startNodeServer(t *testing.T, script string) (url string, certificate *x509.Certificate) {
	template := startTLSServer(t, nil, nil)
	key, err := x509.MarshalPKCS8PrivateKey(template.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	command := exec.CommandContext(t.Context(), "node", "-e", `const options = {key: process.env.KEY, cert: process.env.CERT}; let server;`+
		script+`; server.listen(0, '127.0.0.1', () => console.log('https://127.0.0.1:' + server.address().port))`)
	command.Env = append(os.Environ(),
		"KEY="+string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
		"CERT="+string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: template.Certificate().Raw})))
	stdout, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	_, err = fmt.Fscanln(stdout, &url)
	require.NoError(t, err)
	return url, template.Certificate()
}

// startHeaderOnlyServer calls handle as soon as it has read a request's headers.
func startHeaderOnlyServer(t *testing.T, handle func(net.Conn, *http.Request)) (url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				if request, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
					handle(conn, request)
				}
			}()
		}
	}()
	return "http://" + listener.Addr().String()
}

func TestAcceptHeaderIsSentUnlessOverridden(t *testing.T) {
	t.Parallel()
	received := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		received <- fmt.Sprint(r.Header.Values("Accept"), r.Header.Values("Accept-Encoding"))
	}))
	defer server.Close()
	client, sub := newTestClient(t), newSubscription(server.URL)
	require.Empty(t, sendTestEvent(t, client.NewEndpoint(sub)).Error)
	require.Equal(t, "[*/*] []", <-received)
	sub.Headers = map[string]string{"accept": "text/plain"}
	require.Empty(t, sendTestEvent(t, client.NewEndpoint(sub)).Error)
	require.Equal(t, "[text/plain] []", <-received)
}

func TestMalformedResponseIsClassifiedByStatusLine(t *testing.T) {
	t.Parallel()
	for name, remainder := range map[string]string{
		"chunked twice":          "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
		"identity":               "Transfer-Encoding: identity\r\nContent-Length: 0\r\n\r\n",
		"header without colon":   "no colon\r\nContent-Length: 0\r\n\r\n",
		"conflicting lengths":    "Content-Length: 1\r\nContent-Length: 2\r\n\r\nx",
		"invalid length":         "Content-Length: many\r\n\r\n",
		"control byte in header": "X-Note: a\x00b\r\nContent-Length: 0\r\n\r\n",
		"closed within headers":  "Content-Le",
	} {
		for statusLine, expectedStatus := range map[string]int{
			"HTTP/1.1 200 OK": 200, "HTTP/1.1 100 Continue\r\nA: b\r\n\r\nHTTP/1.1 429": 429,
		} {
			server := startRawServer(t, func(conn net.Conn, number int64) bool {
				if number == 1 {
					return writeText(conn, okResponse)
				}
				writeText(conn, statusLine+"\r\nRetry-After: 7\r\n"+remainder)
				return false
			})
			endpoint := newTestClient(t).NewEndpoint(newSubscription(server.url))
			for number := range 3 { // the second request reuses a connection, and the third does not
				if attempt := sendTestEvent(t, endpoint); number > 0 {
					require.Equal(t, expectedStatus, attempt.StatusCode, "%s: %s", name, attempt.Error)
					if expectedStatus == http.StatusTooManyRequests {
						require.Equal(t, 7*time.Second, attempt.Result.RetryAfter, name)
					}
				}
			}
			require.EqualValues(t, 3, server.requestCount.Load(), name)
		}
	}
}

func TestEarlyResponseToUnreadBodyIsRecorded(t *testing.T) {
	t.Parallel()
	largeEvent := newEvent(16 << 20) // exceeds loopback's socket buffers
	for _, status := range []int{200, 413} {
		for _, keepOpen := range []bool{true, false} {
			t.Run(fmt.Sprint(status, " keepOpen=", keepOpen), func(t *testing.T) {
				t.Parallel()
				url := startHeaderOnlyServer(t, func(conn net.Conn, _ *http.Request) {
					if writeText(conn, fmt.Sprintf("HTTP/1.1 %d X\r\nContent-Length: 0\r\n\r\n", status)) && keepOpen {
						<-t.Context().Done()
					}
				})
				attempt := destination.SendOne(t.Context(), newTestClient(t).NewEndpoint(newSubscription(url)), largeEvent, 1, 20*time.Second)
				require.Equal(t, status, attempt.StatusCode, attempt.Error)
			})
		}
	}
}

func TestResponseSentOnAcceptIsRecorded(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	receivedSizes := make(chan int64)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			writeText(conn, "HTTP/1.1 202 Accepted\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
			size, _ := io.Copy(io.Discard, conn)
			_ = conn.Close()
			receivedSizes <- size
		}
	}()
	endpoint := newTestClient(t).NewEndpoint(newSubscription("http://" + listener.Addr().String()))
	for size := 100; size < 50_000; size += size / 4 {
		attempt := destination.SendOne(t.Context(), endpoint, newEvent(size), 1, longTimeout)
		require.Equal(t, http.StatusAccepted, attempt.StatusCode, attempt.Error)
		require.Greater(t, <-receivedSizes, int64(size))
	}
}

func TestBodyIsCompleteAfterEarlySuccess(t *testing.T) {
	t.Parallel()
	largeEvent, readErrors := newEvent(16<<20), make(chan error, 1)
	readSlowly := func(body io.Reader) {
		var err error
		for tick := time.Tick(20 * time.Millisecond); err == nil; <-tick {
			_, err = io.CopyN(io.Discard, body, 1<<20)
		}
		readErrors <- err
	}
	http1URL := startHeaderOnlyServer(t, func(conn net.Conn, r *http.Request) {
		writeText(conn, okResponse)
		readSlowly(r.Body)
	})
	http2Server := startTLSServer(t, nil, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "0")
		_ = http.NewResponseController(w).Flush()
		readSlowly(r.Body)
	})
	for _, url := range []string{http1URL, http2Server.URL} {
		attempt := destination.SendOne(t.Context(), newTestClient(t, http2Server.Certificate()).NewEndpoint(newSubscription(url)),
			largeEvent, 1, longTimeout)
		require.Empty(t, attempt.Error)
		require.Equal(t, io.EOF, <-readErrors, url)
	}
}

func TestTLSRenegotiationIsAccepted(t *testing.T) {
	t.Parallel()
	url, certificate := startNodeServer(t, `server = require('https').createServer({...options, maxVersion: 'TLSv1.2'}, (request, response) =>
		request.resume().on('end', () => request.socket.renegotiate({requestCert: true, rejectUnauthorized: false},
			error => response.end(error ? 'failed' : 'renegotiated'))))`)
	endpoint := newTestClient(t, certificate).NewEndpoint(newSubscription(url))
	for range 2 {
		attempt := sendTestEvent(t, endpoint)
		require.Equal(t, "renegotiated", string(attempt.ResponseBody), attempt.Error)
	}
}

func TestHTTP1RequiredFallsBackToHTTP1(t *testing.T) {
	t.Parallel()
	url, certificate := startNodeServer(t, `const http2 = require('http2'); let resetCount = 0;
		server = http2.createSecureServer({...options, allowHTTP1: true}, (request, response) => {
			if (request.httpVersionMajor == 1) return response.end('resets: ' + resetCount);
			resetCount++;
			request.stream.close(http2.constants.NGHTTP2_HTTP_1_1_REQUIRED);
		})`)
	endpoint := newTestClient(t, certificate).NewEndpoint(newSubscription(url))
	for range 2 {
		attempt := sendTestEvent(t, endpoint)
		require.Equal(t, "resets: 1", string(attempt.ResponseBody), attempt.Error)
	}
}

func TestHandshakeErrorNamesTheCause(t *testing.T) {
	t.Parallel()
	for expected, config := range map[string]*tls.Config{
		"cipher suites with RSA or DHE key exchange": {MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256}},
		"must offer TLS 1.2 or later":                {MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS11},
		"requires a client certificate":              {MaxVersion: tls.VersionTLS12, ClientAuth: tls.RequireAnyClientCert},
	} {
		server := startTLSServer(t, config, nil)
		require.Contains(t, sendTestEvent(t, newTestClient(t, server.Certificate()).NewEndpoint(newSubscription(server.URL))).Error, expected)
	}
}

func TestHTTP2OnlyServerReceivesExactTarget(t *testing.T) {
	t.Parallel()
	received := make(chan string, 1)
	server := startTLSServer(t, &tls.Config{NextProtos: []string{"h2"}}, func(w http.ResponseWriter, r *http.Request) {
		received <- r.Proto + " " + r.RequestURI
	})
	client := newTestClient(t, server.Certificate())
	for _, target := range []string{"/a%2fb/{c}?x=%2B&y", "//a/../%2f{b}|?"} {
		attempt := sendTestEvent(t, client.NewEndpoint(newSubscription(server.URL+target)))
		require.Empty(t, attempt.Error)
		require.Equal(t, "HTTP/2.0 "+target, <-received)
	}
	untrusted := newSubscription(server.URL)
	untrusted.Trusted = false
	attempt := sendTestEvent(t, client.NewEndpoint(untrusted))
	require.Equal(t, model.OutcomeBlocked, attempt.Result.Outcome, "an untrusted URL must not use the pooled connection")
}

func TestTimeoutErrorNamesThePhase(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0") // the kernel completes connections that are never accepted
	require.NoError(t, err)
	defer listener.Close()
	attempt := destination.SendOne(t.Context(), newTestClient(t).NewEndpoint(newSubscription("https://"+listener.Addr().String())),
		newEvent(10), 1, time.Second)
	require.Equal(t, "timed out after 1s in the TLS handshake", attempt.Error)
	require.True(t, attempt.Result.TimedOut)
}

func TestDroppedRequestIsRepeatedOnlyOnce(t *testing.T) {
	t.Parallel()
	const pooledCount = 5
	var allArrived, senders sync.WaitGroup
	allArrived.Add(pooledCount)
	server := startRawServer(t, func(conn net.Conn, number int64) bool {
		if number > pooledCount {
			return false
		}
		allArrived.Done()
		allArrived.Wait()
		return writeText(conn, okResponse)
	})
	sub := newSubscription(server.url)
	sub.IDHeader = "Idempotency-Key" // net/http considers such a request replayable
	endpoint := newTestClient(t).NewEndpoint(sub)
	for range pooledCount {
		senders.Go(func() { sendTestEvent(t, endpoint) })
	}
	senders.Wait()
	require.Equal(t, "the endpoint closed the connection without responding", sendTestEvent(t, endpoint).Error)
	require.EqualValues(t, pooledCount+2, server.requestCount.Load())
}

// This test is not parallel, as it reads the process's allocation counter.
func TestLargePayloadIsSignedAndSentWithoutCopy(t *testing.T) {
	largeEvent := newEvent(25 << 20)
	body := bytes.NewBuffer(make([]byte, 0, 26<<20))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = body.ReadFrom(r.Body)
		for _, scheme := range []receiver.Scheme{receiver.Standard, receiver.SHA256} {
			if receiver.Verify(receiver.Config{Scheme: scheme, Secrets: []string{testSecret}, Tolerance: -1}, r.Header, body.Bytes()) != nil {
				w.WriteHeader(http.StatusUnauthorized)
			}
		}
	}))
	defer server.Close()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	attempt := destination.SendOne(t.Context(), newTestClient(t).NewEndpoint(newSubscription(server.URL)), largeEvent, 1, longTimeout)
	runtime.ReadMemStats(&after)
	require.Empty(t, attempt.Error)
	require.True(t, bytes.HasSuffix(body.Bytes(), append(largeEvent.Data, '}')))
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(2<<20))
}

func TestHeaderNamesKeepTheirCase(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	var raw strings.Builder
	var server sync.WaitGroup
	server.Go(func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = http.ReadRequest(bufio.NewReader(io.TeeReader(conn, &raw)))
			_ = conn.Close()
		}
	})
	sub := newSubscription("http://" + listener.Addr().String())
	sub.Format, sub.Headers = model.FormatRaw, map[string]string{"x-API-key": "1"}
	sendTestEvent(t, newTestClient(t).NewEndpoint(sub))
	server.Wait()
	require.Contains(t, raw.String(), "\r\nx-API-key: 1\r\n")
	require.Contains(t, raw.String(), "\r\nwebhook-id: ")
}
