package model

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"time"

	"example.com/hookline/receiver"
)

// The schemes of a second signature that have no configurable header.
const (
	SignatureSchemeNone = "none"
	SignatureSchemeSvix = "svix" // the headers of Standard Webhooks again, as svix-id and so on
)

// WithDefaults returns s with the default scheme and header in place of empty ones.
func (s Signature) WithDefaults() Signature {
	if s.Scheme == "" {
		s.Scheme = string(receiver.SHA256)
	}
	if s.Scheme == SignatureSchemeNone || s.Scheme == SignatureSchemeSvix {
		s.Header = ""
	} else if s.Header == "" {
		s.Header = receiver.DefaultHeader
	}
	return s
}

// ValidateSignature validates the scheme and the header of a second signature.
func ValidateSignature(s Signature) error {
	s = s.WithDefaults()
	switch scheme := receiver.Scheme(s.Scheme); {
	case scheme == SignatureSchemeNone || scheme == SignatureSchemeSvix:
		return nil
	case scheme == receiver.Standard || !scheme.Known():
		return Errorf(CodeInvalid, "signature.scheme", "must be sha256, hex, base64, stripe, svix or none")
	}
	return ValidateHeaderName("signature.header", s.Header)
}

// IsActive reports whether the secret has not expired at now.
func (s Secret) IsActive(now time.Time) bool { return s.ExpiresAt.IsZero() || now.Before(s.ExpiresAt) }

// GenerateSecret returns a random secret in the format of Standard Webhooks.
func GenerateSecret() string {
	return receiver.SecretPrefix + base64.StdEncoding.EncodeToString(generateRandomBytes(32))
}

// GenerateEd25519Key returns a random value for Credentials.Ed25519Key.
func GenerateEd25519Key() []byte { return generateRandomBytes(ed25519.SeedSize) }

// FormatPublicKey returns the whpk_ public key for a Credentials.Ed25519Key, or "" if seed is empty.
func FormatPublicKey(seed []byte) string {
	if len(seed) == 0 {
		return ""
	}
	return receiver.PublicKeyPrefix + base64.StdEncoding.EncodeToString(ed25519.NewKeyFromSeed(seed)[ed25519.SeedSize:])
}

func generateRandomBytes(size int) []byte {
	random := make([]byte, size)
	rand.Read(random)
	return random
}
