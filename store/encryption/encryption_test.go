package encryption

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDecryptRequiresSameKeyAndRowID(t *testing.T) {
	mustParseKeys := func(list string) *Keys {
		keys, err := ParseKeys(list)
		require.NoError(t, err)
		return keys
	}
	oldKey, newKey, rowID := GenerateKey(), GenerateKey(), [16]byte{1}
	ciphertext := mustParseKeys(oldKey).Encrypt(rowID, []byte("marker"))
	require.NotContains(t, string(ciphertext), "marker")
	require.NotEqual(t, ciphertext, mustParseKeys(oldKey).Encrypt(rowID, []byte("marker")))

	bothKeys := mustParseKeys(newKey + ", " + oldKey)
	plaintext, err := bothKeys.Decrypt(rowID, ciphertext)
	require.NoError(t, err)
	require.Equal(t, "marker", string(plaintext))
	require.Equal(t, mustParseKeys(newKey).CurrentKeyID(), KeyID(bothKeys.Encrypt(rowID, nil)))

	_, err = mustParseKeys(newKey).Decrypt(rowID, ciphertext)
	require.ErrorContains(t, err, "is not in HOOKLINE_ENCRYPTION_KEYS")
	_, err = bothKeys.Decrypt([16]byte{2}, ciphertext)
	require.Error(t, err)
	for length := range ciphertext {
		_, err = bothKeys.Decrypt(rowID, ciphertext[:length])
		require.Error(t, err)
	}
}

func TestParseKeysErrorIdentifiesInvalidKeyByPosition(t *testing.T) {
	_, err := ParseKeys(GenerateKey() + ",c2hvcnQ=")
	require.ErrorContains(t, err, "key 2")
	require.NotContains(t, err.Error(), "c2hvcnQ")
}
