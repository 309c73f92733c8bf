package receiver_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/internal/message"
	"example.com/hookline/internal/model"
	"example.com/hookline/receiver"
)

var (
	schemes = []receiver.Scheme{receiver.Standard, receiver.SHA256, receiver.Hex, receiver.Base64, receiver.Stripe}
	secret  = model.GenerateSecret()
	seed    = model.GenerateEd25519Key()
)

// buildSignedRequest returns the request that Hookline would send.
func buildSignedRequest(scheme receiver.Scheme, format model.Format, id string, age time.Duration,
	secrets ...string) message.CanonicalRequest {
	sub := &model.Subscription{Format: format, Ed25519Key: seed}
	if scheme != receiver.Standard {
		sub.Signature.Scheme = string(scheme)
	}
	for _, text := range secrets {
		sub.Secrets = append(sub.Secrets, model.Secret{Text: text})
	}
	event := &model.Event{ExternalID: id, Name: "pet.adopted", APIVersion: "v1", Data: []byte(`{"id":7,"price":10.50,"name":"Nguyễn"}`)}
	return message.BuildCanonicalRequest(sub, event, 1, time.Now().Add(-age))
}

func TestVerifyAcceptsOnlyUnmodifiedSignedRequests(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		scheme := rapid.SampledFrom(schemes).Draw(t, "scheme")
		format := rapid.SampledFrom([]model.Format{"envelope", "standard", "cloudevents", "raw"}).Draw(t, "format")
		key := rapid.OneOf(rapid.Just(secret), rapid.StringMatching(`(whsec_)?[ -~]{1,80}`)).Draw(t, "secret")
		r := buildSignedRequest(scheme, format, "1", 0, key, "a newer secret")
		config := receiver.Config{Scheme: scheme, Secrets: []string{"another secret", key}}
		require.NoError(t, receiver.Verify(config, r.Header, r.Body))
		require.ErrorIs(t, receiver.Verify(receiver.Config{Scheme: scheme, Secrets: config.Secrets[:1]}, r.Header, r.Body), receiver.ErrSignature)
		require.ErrorIs(t, receiver.Verify(config, http.Header{}, r.Body), receiver.ErrSignature)

		r.Body[rapid.IntRange(0, len(r.Body)-1).Draw(t, "byte")] ^= rapid.ByteMin(1).Draw(t, "change")
		require.ErrorIs(t, receiver.Verify(config, r.Header, r.Body), receiver.ErrSignature)
	})
}

func TestTimestampOutsideToleranceIsRejected(t *testing.T) {
	t.Parallel()
	for _, scheme := range schemes {
		verify := func(age, tolerance time.Duration) error {
			r := buildSignedRequest(scheme, model.FormatEnvelope, "1", age, secret)
			return receiver.Verify(receiver.Config{Scheme: scheme, Secrets: []string{secret}, Tolerance: tolerance}, r.Header, r.Body)
		}
		require.NoError(t, verify(4*time.Minute, 0), scheme)
		require.NoError(t, verify(-4*time.Minute, 0), scheme)
		require.ErrorIs(t, verify(6*time.Minute, 0), receiver.ErrTimestamp, scheme)
		require.ErrorIs(t, verify(-6*time.Minute, 0), receiver.ErrTimestamp, scheme)
		require.NoError(t, verify(6*time.Minute, time.Hour), scheme)
		require.NoError(t, verify(1000*time.Hour, -1), scheme)
	}
	// This format's timestamp is when the event occurred: here, in 1970.
	r := buildSignedRequest(receiver.SHA256, model.FormatStandard, "1", 0, secret)
	require.NoError(t, receiver.Verify(receiver.Config{Scheme: receiver.SHA256, Secrets: []string{secret}}, r.Header, r.Body))
}

func TestPublicKeyVerifiesOnlyAsymmetricSignatures(t *testing.T) {
	t.Parallel()
	r := buildSignedRequest(receiver.Standard, "", "1", 0, secret)
	config := receiver.Config{Secrets: []string{model.FormatPublicKey(seed)}}
	require.NoError(t, receiver.Verify(config, r.Header, r.Body))
	r.Header.Set(receiver.IDHeader, "2")
	require.ErrorIs(t, receiver.Verify(config, r.Header, r.Body), receiver.ErrSignature)

	// Anyone may know a public key, so it must not be accepted as an HMAC secret.
	publicKey := model.FormatPublicKey(model.GenerateEd25519Key())
	r = buildSignedRequest(receiver.Standard, "", "1", 0, publicKey)
	require.ErrorIs(t, receiver.Verify(receiver.Config{Secrets: []string{publicKey}}, r.Header, r.Body), receiver.ErrSignature)
}

func TestNewRejectsUnsafeConfig(t *testing.T) {
	t.Parallel()
	for _, config := range []receiver.Config{
		{}, {Secrets: []string{secret, ""}}, {Secrets: []string{secret}, Scheme: "md5"},
		{Secrets: []string{"whpk_short"}}, {Secrets: []string{model.FormatPublicKey(seed)}, Scheme: receiver.Hex},
	} {
		_, err := receiver.New(config)
		require.Error(t, err)
	}
}

// newMiddlewareSender returns a function that sends a request through the middleware to handler, and returns
// the status code.
func newMiddlewareSender(t *testing.T, config receiver.Config, handler http.HandlerFunc) func(message.CanonicalRequest) int {
	config.Secrets = []string{secret}
	v, err := receiver.New(config)
	require.NoError(t, err)
	return func(r message.CanonicalRequest) int {
		request, recorder := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(r.Body)), httptest.NewRecorder()
		request.Header = r.Header
		v.Middleware(handler).ServeHTTP(recorder, request)
		return recorder.Code
	}
}

func respondNoContent(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }

func TestMiddlewareStatusCodes(t *testing.T) {
	t.Parallel()
	send := newMiddlewareSender(t, receiver.Config{MaxBytes: 1000}, respondNoContent)
	buildWithContentType := func(contentType string) message.CanonicalRequest {
		r := buildSignedRequest(receiver.Standard, "", contentType[:1], 0, secret)
		r.Header.Set("Content-Type", contentType)
		return r
	}
	large := buildWithContentType("application/json")
	large.Body = []byte(strings.Repeat(" ", 1001))

	require.Equal(t, 415, send(buildWithContentType("text/plain")))
	require.Equal(t, 413, send(large))
	require.Equal(t, 401, send(buildSignedRequest(receiver.Standard, "", "a", 0, "wrong secret")))
	require.Equal(t, 401, send(buildSignedRequest(receiver.Standard, "", "a", time.Hour, secret)))
	require.Equal(t, 204, send(buildWithContentType("application/json; charset=UTF-8")), "the id of a rejected request must not be recorded")
	require.Equal(t, 200, send(buildWithContentType("application/json")))
	require.Equal(t, 204, send(buildSignedRequest(receiver.Standard, model.FormatCloudEvents, "b", 0, secret)))
}

func TestIDIsRecordedOnlyAfterHandlerSucceeds(t *testing.T) {
	t.Parallel()
	for _, scheme := range schemes {
		for _, format := range []model.Format{model.FormatEnvelope, model.FormatRaw} {
			callCount := 0
			send := newMiddlewareSender(t, receiver.Config{Scheme: scheme}, func(w http.ResponseWriter, r *http.Request) {
				callCount++
				switch callCount {
				case 1:
					w.WriteHeader(http.StatusInternalServerError)
				case 2:
					panic("a bug")
				default:
					respondNoContent(w, r)
				}
			})
			r := buildSignedRequest(scheme, format, "1", 0, secret)
			require.Equal(t, 500, send(r))
			require.Panics(t, func() { send(r) })
			require.Equal(t, []int{204, 200, 204}, []int{send(r), send(r), send(buildSignedRequest(scheme, format, "2", 0, secret))})
		}
	}
}

func TestUnsignedIDHeaderDoesNotBypassDeduplication(t *testing.T) {
	t.Parallel()
	send := newMiddlewareSender(t, receiver.Config{Scheme: receiver.SHA256}, respondNoContent)
	r := buildSignedRequest(receiver.SHA256, "", "1", 0, secret)
	require.Equal(t, 204, send(r))
	r.Header.Set(receiver.IDHeader, "2")
	require.Equal(t, 200, send(r))
}

func TestConcurrentDuplicateWaitsAndIDExpiresAfterADay(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var callCount atomic.Int64
		handlerStatuses, responseStatuses := make(chan int), make(chan int, 3)
		send := newMiddlewareSender(t, receiver.Config{}, func(w http.ResponseWriter, _ *http.Request) {
			callCount.Add(1)
			w.WriteHeader(<-handlerStatuses)
		})
		startRequest := func() {
			go func() { responseStatuses <- send(buildSignedRequest(receiver.Standard, "", "1", 0, secret)) }()
			synctest.Wait()
		}
		startRequest()
		startRequest()
		startRequest()
		require.EqualValues(t, 1, callCount.Load())
		handlerStatuses <- 500
		handlerStatuses <- 204
		require.ElementsMatch(t, []int{500, 204, 200}, []int{<-responseStatuses, <-responseStatuses, <-responseStatuses})

		<-time.After(23 * time.Hour) // synctest's fake clock
		startRequest()
		require.Equal(t, 200, <-responseStatuses)
		<-time.After(time.Hour)
		startRequest()
		handlerStatuses <- 204
		require.Equal(t, 204, <-responseStatuses)
	})
}

type failingStore struct{ receiver.Store }

func (failingStore) Seen(context.Context, string) (bool, error) {
	return false, errors.New("store unavailable")
}

func TestStoreErrorRespondsWith503(t *testing.T) {
	t.Parallel()
	send := newMiddlewareSender(t, receiver.Config{Store: failingStore{}}, respondNoContent)
	require.Equal(t, 503, send(buildSignedRequest(receiver.Standard, "", "1", 0, secret)))
}

func FuzzVerify(f *testing.F) {
	f.Add("t=1,v1=00,v1=", "1")
	f.Add("v1,AAAA v1a,AAAA sha256=", "-9999999999999999999")
	f.Fuzz(func(t *testing.T, signature, timestamp string) {
		header := http.Header{
			receiver.IDHeader: {"1"}, receiver.TimestampHeader: {timestamp},
			receiver.StandardHeader: {signature}, receiver.DefaultHeader: {signature},
		}
		for _, scheme := range schemes {
			require.Error(t, receiver.Verify(receiver.Config{Scheme: scheme, Secrets: []string{secret}}, header, nil))
		}
		require.Error(t, receiver.Verify(receiver.Config{Secrets: []string{model.FormatPublicKey(seed)}}, header, nil))
	})
}
