package model

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// Each secret is active until its own overlap ends or a rotation with zero overlap revokes it,
// regardless of other rotations.
func TestRotationsKeepEachSecretsOwnExpiry(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		now := time.Date(2026, 3, 13, 0, 0, 0, 0, time.UTC)
		secrets := []Secret{{Text: "0"}}
		var expiries []time.Time // of secret "0", "1", …
		for i := range rapid.IntRange(1, maxSecrets-1).Draw(t, "rotations") {
			overlap := time.Duration(rapid.IntRange(0, 5).Draw(t, "overlap")) * time.Hour
			if overlap == 0 {
				clear(expiries)
			}
			expiries = append(expiries, now.Add(overlap))
			var err error
			secrets, err = RotateSecrets(secrets, strconv.Itoa(i+1), Duration(overlap), now)
			require.NoError(t, err)

			now = now.Add(time.Duration(rapid.IntRange(0, 3).Draw(t, "wait")) * time.Hour)
			var expected, actual []string
			for j, expiry := range expiries {
				if now.Before(expiry) {
					expected = append(expected, strconv.Itoa(j))
				}
			}
			for _, secret := range secrets {
				if secret.IsActive(now) {
					actual = append(actual, secret.Text)
				}
			}
			require.Equal(t, append(expected, strconv.Itoa(i+1)), actual)
		}
	})
}

func TestRepeatedRotationKeepsTheEarlierSecret(t *testing.T) {
	t.Parallel()
	now := time.Now()
	once, err := RotateSecrets([]Secret{{Text: "old"}}, "new", DefaultSecretOverlap, now)
	require.NoError(t, err)
	twice, err := RotateSecrets(once, "new", DefaultSecretOverlap, now.Add(time.Second))
	require.NoError(t, err)
	require.Equal(t, once, twice)
}

func TestOnlySingleSignatureSchemesHaveASwitchTime(t *testing.T) {
	t.Parallel()
	now := time.Now()
	sub := NewSubscription("acme")
	sub.Secrets = []Secret{{Text: "a", ExpiresAt: now.Add(2 * time.Hour)}, {Text: "b", ExpiresAt: now.Add(time.Hour)}, {Text: "c"}}
	for scheme, switches := range map[string]bool{"sha256": true, "hex": true, "base64": true, "stripe": false, "svix": false, "none": false} {
		sub.Signature = Signature{Scheme: scheme}.WithDefaults()
		require.Equal(t, switches, sub.GetRotationState(now).SwitchesAt.Equal(now.Add(2*time.Hour)), scheme)
		require.Equal(t, RotationState{Secret: "c"}, sub.GetRotationState(now.Add(2*time.Hour)))
	}
}
