package control

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/store"
)

// A form submission is identified by a digest of the form's secret token, so the functions in this file take no scope.

// A FormSubmission is the stored state of a submitted form. The caller encrypts and decrypts Redirect and Response.
type FormSubmission struct {
	ValuesDigest []byte
	IsRunning    bool
	Redirect     []byte // nil if the action has not completed, or was interrupted
	Response     []byte // nil once it has expired
}

// InsertFormSubmission stores a submission that counts as running for timeout and expires after ttl.
// inserted is false if a submission with that digest exists.
func InsertFormSubmission(
	ctx context.Context, conn store.Conn, digest, valuesDigest []byte, timeout, ttl time.Duration,
) (inserted bool, err error) {
	tag, err := conn.Exec(ctx, `INSERT INTO hookline.form_submissions (digest, values_digest, running_until, expires_at)
		VALUES ($1, $2, now() + $3, now() + $4) ON CONFLICT DO NOTHING`, digest, valuesDigest, timeout, ttl)
	return tag.RowsAffected() == 1, err
}

// GetFormSubmission returns the submission, or a CodeNotFound error.
func GetFormSubmission(ctx context.Context, conn store.Conn, digest []byte) (*FormSubmission, error) {
	return queryOne[FormSubmission](ctx, conn, "form submission",
		`SELECT values_digest, running_until > now(), redirect, CASE WHEN response_expires_at > now() THEN response END
		FROM hookline.form_submissions WHERE digest = $1`, digest)
}

// CompleteFormSubmission marks the submission as finished and stores its result. response expires after responseTTL.
func CompleteFormSubmission(ctx context.Context, conn store.Conn, digest, redirect, response []byte, responseTTL time.Duration) error {
	// response_expires_at is already set if an erasure ran during the action; see appendDeleteFormResponses.
	_, err := conn.Exec(ctx, `UPDATE hookline.form_submissions SET running_until = '-infinity', redirect = $2,
			response = CASE WHEN response_expires_at IS NULL THEN $3::bytea END,
			response_expires_at = coalesce(response_expires_at, now() + $4)
		WHERE digest = $1`, digest, redirect, response, responseTTL)
	return err
}

// DeleteFormSubmission deletes the submission if it exists.
func DeleteFormSubmission(ctx context.Context, conn store.Conn, digest []byte) error {
	_, err := conn.Exec(ctx, `DELETE FROM hookline.form_submissions WHERE digest = $1`, digest)
	return err
}

// appendDeleteFormResponses queues the deletion of every stored response, including those of running
// submissions, because any page may show data of the customer that is being erased.
func appendDeleteFormResponses(batch *pgx.Batch) {
	// The lock delays new submissions until the erasure is visible to them.
	batch.Queue(`LOCK hookline.form_submissions IN SHARE ROW EXCLUSIVE MODE`)
	batch.Queue(`UPDATE hookline.form_submissions SET response = NULL, response_expires_at = '-infinity'
		WHERE response IS NOT NULL OR response_expires_at IS NULL`)
}

// deleteExpiredFormSubmissions deletes the expired submissions, and the expired responses of the others.
func deleteExpiredFormSubmissions(ctx context.Context, db *store.DB) error {
	_, err := db.Exec(ctx, `WITH expired AS (
			DELETE FROM hookline.form_submissions WHERE digest IN (
				SELECT digest FROM hookline.form_submissions WHERE expires_at <= now() FOR UPDATE SKIP LOCKED))
		UPDATE hookline.form_submissions SET response = NULL WHERE digest IN (
			SELECT digest FROM hookline.form_submissions
			WHERE response IS NOT NULL AND response_expires_at <= now() AND expires_at > now() FOR UPDATE SKIP LOCKED)`)
	return err
}
