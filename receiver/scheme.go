package receiver

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// A Scheme defines what an HMAC-SHA256 signature covers and how it is encoded.
type Scheme string

// The schemes.
const (
	Standard Scheme = "standard" // Standard Webhooks: v1,<base64 of "id.time.body">
	SHA256   Scheme = "sha256"   // sha256=<hex of body>, as GitHub's
	Hex      Scheme = "hex"      // <hex of body>
	Base64   Scheme = "base64"   // <base64 of body>, as Shopify's
	Stripe   Scheme = "stripe"   // t=<time>,v1=<hex of "time.body">
)

// The headers of Standard Webhooks, and the default signature header of the other schemes.
const (
	IDHeader        = "Webhook-Id"
	TimestampHeader = "Webhook-Timestamp"
	StandardHeader  = "Webhook-Signature"
	DefaultHeader   = "X-Webhook-Signature"
)

// The prefixes that Standard Webhooks defines for a base64 secret and for an Ed25519 public key.
const (
	SecretPrefix    = "whsec_"
	PublicKeyPrefix = "whpk_"
)

// A signatureEncoding is the text format of a scheme's signatures.
type signatureEncoding struct {
	label     string // before each signature
	separator string // between signatures; empty if the scheme allows only one
	hex       bool   // else base64
}

var encodingsByScheme = map[Scheme]signatureEncoding{
	Standard: {label: "v1,", separator: " "},
	SHA256:   {label: "sha256=", hex: true},
	Hex:      {hex: true},
	Base64:   {},
	Stripe:   {label: "v1=", separator: ",", hex: true},
}

// The labels of the asymmetric signatures of Standard Webhooks. Its specification deprecates v1a.
const (
	v1aLabel = "v1a,"
	v2aLabel = "v2a,"
)

// Known reports whether s is one of the schemes.
func (s Scheme) Known() bool {
	_, known := encodingsByScheme[s]
	return known
}

// SignsTime reports whether the scheme signs a time besides the body.
func (s Scheme) SignsTime() bool { return s == Standard || s == Stripe }

// A Message is the parts of a request that signatures cover.
type Message struct {
	ID   string // signed by Standard
	Time int64  // in Unix seconds; signed by Standard and Stripe
	Body []byte

	BodyParts  [][]byte // the rest of a body that is not contiguous, signed after Body
	EndpointID string   // signed by v2a only; Hookline uses the subscription's id
}

func (m Message) writeBody(h hash.Hash) {
	h.Write(m.Body)
	for _, part := range m.BodyParts {
		h.Write(part)
	}
}

// appendPreamble appends what the scheme signs before the body.
func (s Scheme) appendPreamble(dst []byte, m Message) []byte {
	if s == Standard {
		dst = append(append(dst, m.ID...), '.')
	}
	if s.SignsTime() {
		dst = append(strconv.AppendInt(dst, m.Time, 10), '.')
	}
	return dst
}

// A Key is the HMAC key that one scheme derives from a secret. It is safe for concurrent use.
type Key struct {
	bytes     []byte
	cachedMAC atomic.Pointer[macState] // keying an HMAC costs as much as signing a small body
}

type macState struct {
	hash.Hash
	scratch []byte
}

// Key returns the secret's key: its text, except that Standard decodes a whsec_ secret's base64.
func (s Scheme) Key(secret string) *Key { return s.Keys(secret)[0] }

// Keys returns every key that the other party may derive from the secret, starting with Key's.
// Standard Webhooks libraries decode base64 with or without whsec_, while other code uses the text
// of a secret that lacks the prefix.
func (s Scheme) Keys(secret string) []*Key {
	textKey := &Key{bytes: []byte(secret)}
	encoded := trimSecret(secret)
	decoded, err := base64.RawStdEncoding.DecodeString(encoded)
	switch {
	case s != Standard || err != nil || len(decoded) == 0:
		return []*Key{textKey}
	case strings.TrimRight(secret, "=\r\n") == SecretPrefix+encoded:
		return []*Key{{bytes: decoded}}
	}
	return []*Key{textKey, {bytes: decoded}}
}

// trimSecret removes outer white space, the "v1," that some providers display, whsec_ and padding.
func trimSecret(secret string) string {
	secret = strings.TrimPrefix(strings.TrimSpace(secret), "v1,")
	return strings.TrimRight(strings.TrimPrefix(secret, SecretPrefix), "=")
}

// Equal reports whether both keys produce the same signatures.
func (k *Key) Equal(other *Key) bool { return hmac.Equal(k.bytes, other.bytes) }

func (s Scheme) computeMAC(key *Key, m Message) [sha256.Size]byte {
	h := key.cachedMAC.Swap(nil)
	if h == nil {
		h = &macState{Hash: hmac.New(sha256.New, key.bytes)}
	}
	defer key.cachedMAC.Store(h)
	h.Reset()
	h.scratch = s.appendPreamble(h.scratch[:0], m)
	h.Write(h.scratch)
	m.writeBody(h.Hash)
	h.scratch = h.Sum(h.scratch[:0])
	return [sha256.Size]byte(h.scratch)
}

// Sign appends the value of the signature header to dst. It signs with every key if the scheme allows several
// signatures, and otherwise with the first key only.
func (s Scheme) Sign(dst []byte, m Message, keys ...*Key) []byte {
	encoding := encodingsByScheme[s]
	if s == Stripe {
		dst = append(strconv.AppendInt(append(dst, "t="...), m.Time, 10), ',')
	}
	for i, key := range keys {
		if i > 0 {
			if encoding.separator == "" {
				break
			}
			dst = append(dst, encoding.separator...)
		}
		dst = append(dst, encoding.label...)
		mac := s.computeMAC(key, m)
		if encoding.hex {
			dst = hex.AppendEncode(dst, mac[:])
		} else {
			dst = base64.StdEncoding.AppendEncode(dst, mac[:])
		}
	}
	return dst
}

// SignEd25519 appends the asymmetric signatures of Standard Webhooks to dst: v2a if m.EndpointID
// is set, and v1a.
func SignEd25519(dst []byte, m Message, key ed25519.PrivateKey) []byte {
	if m.EndpointID != "" {
		dst = append(base64.StdEncoding.AppendEncode(append(dst, v2aLabel...), ed25519.Sign(key, m.buildV2aContent())), ' ')
	}
	return base64.StdEncoding.AppendEncode(append(dst, v1aLabel...), ed25519.Sign(key, m.buildV1aContent()))
}

// buildV1aContent returns "id.time.body".
func (m Message) buildV1aContent() []byte {
	return slices.Concat(append([][]byte{Standard.appendPreamble(nil, m), m.Body}, m.BodyParts...)...)
}

// buildV2aContent returns the SHA-256 of "endpointID.id.time.body".
func (m Message) buildV2aContent() []byte {
	digest := sha256.New()
	digest.Write(Standard.appendPreamble([]byte(m.EndpointID+"."), m))
	m.writeBody(digest)
	return digest.Sum(nil)
}
