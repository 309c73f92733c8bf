package service

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"time"

	"example.com/hookline/internal/auth"
	"example.com/hookline/internal/model"
	"example.com/hookline/store"
	"example.com/hookline/store/control"
	"example.com/hookline/store/encryption"
)

// FormService deduplicates the submissions of HTML forms, so that a form that is posted twice runs its action once.
type FormService struct {
	db *store.DB
}

const (
	// formSubmissionTTL is the maximum lifetime of a form's CSRF token.
	formSubmissionTTL = auth.ConsoleSessionTTL
	// formResponseTTL is short because a stored page becomes stale and may contain a credential.
	formResponseTTL  = time.Minute
	formPollInterval = 25 * time.Millisecond
)

var (
	errFormValuesChanged = model.Errorf(model.CodeConflict, "",
		"this form was already submitted with different values, so these were not applied; go back and reload the page to submit it again")
	errFormResultUnknown = model.Errorf(model.CodeConflict, "",
		"an earlier submission of this form was interrupted and may have been applied; "+
			"go back, reload the page and check before you submit it again")
)

// A FormSubmission identifies one rendered form and the values that were posted with it.
type FormSubmission struct {
	digest, valuesDigest []byte
	keys                 *encryption.Keys
}

// A FormResult is what a submission stores for its duplicates. Both fields are opaque to the store.
type FormResult struct {
	Redirect []byte // kept for formSubmissionTTL
	Response []byte // nil after formResponseTTL or an erasure
}

// NewFormSubmission derives the row's digests and encryption key from token, which must be unique
// to the form and unguessable. The database and HOOKLINE_ENCRYPTION_KEYS cannot decrypt the result.
func NewFormSubmission(token, values string) (FormSubmission, error) {
	deriveBytes := func(label string) []byte {
		mac := hmac.New(sha256.New, []byte(token))
		mac.Write([]byte(label))
		return mac.Sum(nil)
	}
	keys, err := encryption.ParseKeys(base64.StdEncoding.EncodeToString(deriveBytes("key")))
	return FormSubmission{digest: deriveBytes("digest"), valuesDigest: deriveBytes("values " + values), keys: keys}, err
}

func (f FormSubmission) encrypt(plaintext []byte) []byte {
	if plaintext == nil {
		return nil
	}
	return f.keys.Encrypt([16]byte(f.digest), plaintext)
}

func (f FormSubmission) decrypt(ciphertext []byte) ([]byte, error) {
	if ciphertext == nil {
		return nil, nil
	}
	return f.keys.Decrypt([16]byte(f.digest), ciphertext)
}

// ClaimFormSubmission returns nil to the first caller, which must run the action and call
// CompleteFormSubmission or ReleaseFormSubmission within timeout. A duplicate waits for that and
// gets the result, or a CodeConflict error if its values differ or the action was interrupted.
func (s *FormService) ClaimFormSubmission(ctx context.Context, submission FormSubmission, timeout time.Duration) (*FormResult, error) {
	// Polling occupies no connection between queries, so duplicates cannot exhaust the pool that the action needs.
	for {
		inserted, err := control.InsertFormSubmission(ctx, s.db, submission.digest, submission.valuesDigest, timeout, formSubmissionTTL)
		if err != nil || inserted {
			return nil, err
		}
		if result, err := s.findFormResult(ctx, submission); result != nil || err != nil {
			return result, err
		}
		select {
		case <-time.After(formPollInterval):
		case <-ctx.Done():
			return nil, errFormResultUnknown
		}
	}
}

// findFormResult returns nil if the submission is still running or was released.
func (s *FormService) findFormResult(ctx context.Context, submission FormSubmission) (*FormResult, error) {
	stored, err := control.GetFormSubmission(ctx, s.db, submission.digest)
	switch {
	case model.GetErrorCode(err) == model.CodeNotFound:
		return nil, nil
	case err != nil:
		return nil, err
	case stored.IsRunning:
		return nil, nil
	case stored.Redirect == nil:
		return nil, errFormResultUnknown
	case !bytes.Equal(stored.ValuesDigest, submission.valuesDigest):
		return nil, errFormValuesChanged
	}
	redirect, err := submission.decrypt(stored.Redirect)
	if err != nil {
		return nil, err
	}
	response, err := submission.decrypt(stored.Response)
	if err != nil {
		return nil, err
	}
	return &FormResult{Redirect: redirect, Response: response}, nil
}

// CompleteFormSubmission stores the result. A zero result records that the action may or may not
// have been applied.
func (s *FormService) CompleteFormSubmission(ctx context.Context, submission FormSubmission, result FormResult) error {
	redirect, response := submission.encrypt(result.Redirect), submission.encrypt(result.Response)
	return control.CompleteFormSubmission(ctx, s.db, submission.digest, redirect, response, formResponseTTL)
}

// ReleaseFormSubmission lets the form be submitted again after its action was rejected.
func (s *FormService) ReleaseFormSubmission(ctx context.Context, submission FormSubmission) error {
	return control.DeleteFormSubmission(ctx, s.db, submission.digest)
}
