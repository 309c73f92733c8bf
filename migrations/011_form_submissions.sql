-- +goose Up

-- One row for each submitted form of the console or portal. redirect and response are encrypted
-- with a key that is derived from the request and is not stored.
CREATE TABLE hookline.form_submissions (
    digest              bytea PRIMARY KEY,
    values_digest       bytea NOT NULL,
    running_until       timestamptz NOT NULL,
    redirect            bytea,
    response            bytea,
    response_expires_at timestamptz,
    expires_at          timestamptz NOT NULL
);
