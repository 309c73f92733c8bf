-- +goose Up

-- The files that `hookline publish` has sent, by their digests.
CREATE TABLE hookline.files (
    head     text COLLATE "C" NOT NULL,
    digest   text COLLATE "C" NOT NULL,
    events   bigint NOT NULL,
    position bigint GENERATED ALWAYS AS IDENTITY,
    sent_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (head, digest)
);
