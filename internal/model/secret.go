package model

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"example.com/hookline/receiver"
)

// DefaultSecretOverlap is how long the previous secret remains active after a rotation, by default.
const DefaultSecretOverlap = Duration(24 * time.Hour)

const (
	minSecretLength = 16
	maxSecretLength = 256
	maxSecrets      = 10 // limits the active secrets, because each adds a signature to every request
	maxOverlap      = Duration(365 * 24 * time.Hour)
)

// ValidateOrGenerateSecret validates the signing secret that the actor supplies, and generates one if text is empty.
func ValidateOrGenerateSecret(actor Actor, text string) (string, error) {
	switch trimmed := strings.TrimSpace(text); {
	case text == "":
		return GenerateSecret(), nil
	case strings.HasPrefix(trimmed, receiver.PublicKeyPrefix), strings.HasPrefix(trimmed, "whsk_"):
		return "", Errorf(CodeInvalid, "secret",
			`is an Ed25519 key, not a shared secret; set "ed25519": true, and give the receiver the subscription's publicKey`)
	}
	return NormalizeSecret(actor, text)
}

// NormalizeSecret validates a secret, and removes the white space and the "v1," that may be pasted with a
// whsec_ secret. An admin may import a secret shorter than minSecretLength, because the other party already
// uses it.
func NormalizeSecret(actor Actor, text string) (string, error) {
	if trimmed := strings.TrimPrefix(strings.TrimSpace(text), "v1,"); strings.HasPrefix(trimmed, receiver.SecretPrefix) {
		text = trimmed
	}
	encoded, hasPrefix := strings.CutPrefix(text, receiver.SecretPrefix)
	switch length := utf8.RuneCountInString(text); {
	case strings.TrimSpace(text) != text:
		return "", Errorf(CodeInvalid, "secret", "starts or ends with white space; remove it")
	case strings.Trim(encoded, "=") == "":
		return "", Errorf(CodeInvalid, "secret", "has no key; a secret of Standard Webhooks is whsec_ followed by base64")
	case strings.Contains(encoded, receiver.SecretPrefix), hasPrefix && strings.ContainsFunc(encoded, unicode.IsSpace):
		return "", Errorf(CodeInvalid, "secret", "has extra text around or inside whsec_…; specify one secret, without quotes or spaces")
	case length < minSecretLength && actor.Role != RoleAdmin:
		return "", Errorf(CodeInvalid, "secret", "must have at least %d characters, unless an admin imports it", minSecretLength)
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", Errorf(CodeInvalid, "secret", "has a line break or another control character")
	}
	return text, ValidateText("secret", text, maxSecretLength)
}

// RotateSecrets returns secrets with text as the current secret. The previous current secret remains active
// for overlap, and earlier ones until their own expiry. An overlap of zero revokes them all.
func RotateSecrets(secrets []Secret, text string, overlap Duration, now time.Time) ([]Secret, error) {
	if overlap > maxOverlap {
		return nil, Errorf(CodeInvalid, "overlap", "exceeds the limit of 365 days")
	}
	if overlap == 0 && slices.ContainsFunc(secrets, func(old Secret) bool { return isSameSecret(old.Text, text) }) {
		return nil, Errorf(CodeInvalid, "secret", "is one of the secrets that this rotation revokes, so it would stay valid; specify a new one")
	}
	var active []Secret
	for _, secret := range secrets {
		if secret.ExpiresAt.IsZero() {
			secret.ExpiresAt = now.Add(time.Duration(overlap)).UTC().Truncate(time.Millisecond)
		}
		if overlap > 0 && secret.IsActive(now) && secret.Text != text {
			active = append(active, secret)
		}
	}
	if len(active) >= maxSecrets {
		return nil, Errorf(CodeConflict, "overlap",
			`%d secrets are active, which is the limit; wait until one expires, or revoke them all with "0s"`, maxSecrets)
	}
	return append(active, Secret{Text: text}), nil
}

// isSameSecret reports whether a signature made with one secret would verify with the other.
func isSameSecret(a, b string) bool {
	keys := receiver.Standard.Keys(b)
	return slices.ContainsFunc(receiver.Standard.Keys(a), func(key *receiver.Key) bool { return slices.ContainsFunc(keys, key.Equal) })
}

// A RotationState is a subscription's current secret, and the expiry times of the earlier secrets that are
// still active.
type RotationState struct {
	Secret                 string
	EarlierSecretsExpireAt []time.Time // ascending
	// SwitchesAt is when the additional signature header, Subscription.Signature, starts to use Secret, if its scheme
	// allows only one signature. It is zero if every header is already signed with Secret.
	SwitchesAt time.Time
	Header     string // the name of that header

	earlierSecrets []Secret // still active, oldest first
}

// GetRotationState returns the state of the subscription's secrets.
func (s *Subscription) GetRotationState(now time.Time) RotationState {
	var state RotationState
	for _, secret := range s.Secrets {
		if secret.ExpiresAt.IsZero() {
			state.Secret = secret.Text
		} else if secret.IsActive(now) {
			state.earlierSecrets = append(state.earlierSecrets, secret)
			state.EarlierSecretsExpireAt = append(state.EarlierSecretsExpireAt, secret.ExpiresAt)
		}
	}
	slices.SortFunc(state.EarlierSecretsExpireAt, time.Time.Compare)
	if scheme := s.Signature.Scheme; len(state.EarlierSecretsExpireAt) > 0 && s.Signature.Header != "" && scheme != string(receiver.Stripe) {
		state.SwitchesAt, state.Header = state.EarlierSecretsExpireAt[len(state.EarlierSecretsExpireAt)-1], s.Signature.Header
	}
	return state
}

// Advice returns instructions for the receiver's owner during an overlap, and "" if no earlier secret is
// active.
func (r RotationState) Advice() string {
	if len(r.EarlierSecretsExpireAt) == 0 {
		return ""
	}
	var advice strings.Builder
	for _, secret := range r.earlierSecrets {
		fmt.Fprintf(&advice, "The earlier secret %s also signs until %s. ",
			abbreviateSecret(secret.Text), secret.ExpiresAt.Format(time.RFC3339))
	}
	if r.SwitchesAt.IsZero() {
		return advice.String() + "Configure the receiver with the new secret before its current secret expires."
	}
	return advice.String() + fmt.Sprintf("%s has one value: it keeps the oldest active secret, and switches to the new one at %s. "+
		"The receiver should accept both the new and the earlier secrets until then.",
		r.Header, r.SwitchesAt.Format(time.RFC3339))
}

// abbreviateSecret returns enough of a secret for its owner to recognize it.
func abbreviateSecret(text string) string {
	key := strings.TrimPrefix(text, receiver.SecretPrefix)
	return fmt.Sprintf("%s%.*s…", text[:len(text)-len(key)], min(4, utf8.RuneCountInString(key)/4), key)
}
