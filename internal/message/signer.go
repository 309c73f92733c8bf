package message

import (
	"time"

	"example.com/hookline/internal/model"
	"example.com/hookline/receiver"
)

// A signer holds the keys that one signature scheme derives from a subscription's secrets.
type signer struct {
	scheme  receiver.Scheme
	secrets []model.Secret    // oldest first
	keys    [][]*receiver.Key // indexed like secrets
}

func newSigner(scheme receiver.Scheme, secrets []model.Secret) signer {
	s := signer{scheme: scheme, secrets: secrets}
	for _, secret := range secrets {
		s.keys = append(s.keys, scheme.Keys(secret.Text))
	}
	return s
}

// sign appends the signatures of the secrets that are active at now. A scheme that allows only one
// signature uses the oldest secret, so that a rotation breaks no receiver before its overlap ends.
func (s signer) sign(dst []byte, content receiver.Message, now time.Time) []byte {
	activeKeys := make([]*receiver.Key, 0, 4)
	for i, secret := range s.secrets {
		if secret.IsActive(now) {
			activeKeys = append(activeKeys, s.keys[i]...)
		}
	}
	return s.scheme.Sign(dst, content, activeKeys...)
}
