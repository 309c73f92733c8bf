// Package encryption encrypts the sensitive columns of the database.
//
// An encrypted value is a 4-byte key id, a random 24-byte nonce, and the XChaCha20-Poly1305
// ciphertext. With AES-GCM's shorter random nonce, a key would be safe for only 2³² values, which is
// days of heavy traffic.
package encryption

import (
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/chacha20poly1305"
)

// A KeyID identifies a key without revealing it. Every encrypted value starts with one.
type KeyID [4]byte

// HeaderSize is the size in bytes of the key id and nonce at the start of an encrypted value.
const HeaderSize = len(KeyID{}) + chacha20poly1305.NonceSizeX

// Keys is a set of keys. It encrypts with the current key and decrypts with any.
type Keys struct {
	currentID KeyID
	ciphers   map[KeyID]cipher.AEAD
}

// GenerateKey returns a random key in the format that ParseKeys accepts.
func GenerateKey() string {
	key := make([]byte, chacha20poly1305.KeySize)
	rand.Read(key)
	return base64.StdEncoding.EncodeToString(key)
}

// ParseKeys parses a comma-separated list of 32-byte keys in base64. The first is the current key.
func ParseKeys(list string) (*Keys, error) {
	keys := &Keys{ciphers: map[KeyID]cipher.AEAD{}}
	for i, encodedKey := range strings.Split(list, ",") {
		key, decodeErr := base64.StdEncoding.DecodeString(strings.TrimSpace(encodedKey))
		aead, err := chacha20poly1305.NewX(key)
		if decodeErr != nil || err != nil {
			return nil, fmt.Errorf("key %d is not 32 bytes in base64; generate one with: openssl rand -base64 32", i+1)
		}
		digest := sha256.Sum256(append([]byte("hookline key id "), key...))
		id := KeyID(digest[:])
		if i == 0 {
			keys.currentID = id
		}
		keys.ciphers[id] = aead
	}
	return keys, nil
}

// CurrentKeyID returns the id of the key that Encrypt uses.
func (k *Keys) CurrentKeyID() KeyID { return k.currentID }

// HasKey reports whether the set contains the key with the given id.
func (k *Keys) HasKey(id KeyID) bool { return k.ciphers[id] != nil }

// Encrypt encrypts plaintext with rowID as associated data, so that the result cannot be decrypted for another row.
func (k *Keys) Encrypt(rowID [16]byte, plaintext []byte) []byte {
	header := make([]byte, HeaderSize, HeaderSize+len(plaintext)+chacha20poly1305.Overhead)
	copy(header, k.currentID[:])
	nonce := header[len(k.currentID):]
	rand.Read(nonce)
	return k.ciphers[k.currentID].Seal(header, nonce, plaintext, rowID[:])
}

// Decrypt decrypts a value that Encrypt returned for the same rowID.
func (k *Keys) Decrypt(rowID [16]byte, value []byte) ([]byte, error) {
	if len(value) < HeaderSize {
		return nil, fmt.Errorf("encrypted value is truncated: length %d is less than the header size %d", len(value), HeaderSize)
	}
	id := KeyID(value)
	if !k.HasKey(id) {
		return nil, fmt.Errorf("value is encrypted with the key %x, which is not in HOOKLINE_ENCRYPTION_KEYS", id)
	}
	nonce, ciphertext := value[len(id):HeaderSize], value[HeaderSize:]
	return k.ciphers[id].Open(nil, nonce, ciphertext, rowID[:])
}
