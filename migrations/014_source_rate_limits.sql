-- +goose Up

-- The token bucket of each source with a rateLimit, which all nodes share.
CREATE TABLE hookline.source_rate_limits (
    source  uuid PRIMARY KEY REFERENCES hookline.sources ON DELETE CASCADE,
    full_at timestamptz NOT NULL -- when the bucket is full again
) WITH (fillfactor = 50);
