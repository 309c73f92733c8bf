package store

import (
	"bytes"
	"slices"
	"strings"

	"example.com/hookline/internal/model"
)

// EncryptAttemptDetails returns the value of attempts.exchange, which is the encryption of
// "URL#request record\nresponse body". The record is stored as the URL's fragment because nodes that
// predate it drop a fragment when they display the URL.
func EncryptAttemptDetails(conn Conn, id model.DeliveryID, attempt *model.Attempt) []byte {
	plaintext := slices.Concat([]byte(attempt.URL), []byte("#"), []byte(attempt.RequestRecord), []byte("\n"), attempt.ResponseBody)
	return conn.Keys().Encrypt(id, plaintext)
}

// DecryptAttemptDetails reverses EncryptAttemptDetails. It sets the attempt's URL, Request and ResponseBody.
func DecryptAttemptDetails(conn Conn, id model.DeliveryID, ciphertext []byte, attempt *model.Attempt) error {
	plaintext, err := conn.Keys().Decrypt(id, ciphertext)
	firstLine, body, _ := bytes.Cut(plaintext, []byte("\n"))
	url, record, _ := strings.Cut(string(firstLine), "#")
	attempt.URL, attempt.RequestRecord, attempt.ResponseBody = url, model.RequestRecord(record), body
	return err
}
