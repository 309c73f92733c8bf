-- +goose Up

CREATE TABLE hookline.sources (
    id       uuid PRIMARY KEY,
    customer text COLLATE "C" NOT NULL REFERENCES hookline.customers ON DELETE CASCADE,
    settings jsonb NOT NULL, -- model.SourceSettings
    secrets  bytea NOT NULL, -- []model.Secret, encrypted
    version  bigint NOT NULL DEFAULT 1
);

CREATE INDEX sources_customer ON hookline.sources (customer, id);

-- Requests to a source, counted per minute and by response. No part of a request is stored.
CREATE TABLE hookline.source_traffic (
    source   uuid NOT NULL REFERENCES hookline.sources ON DELETE CASCADE,
    minute   timestamptz NOT NULL,
    status   smallint NOT NULL,
    cause    text NOT NULL, -- empty for accepted requests
    requests bigint NOT NULL,
    last_at  timestamptz NOT NULL,
    PRIMARY KEY (source, minute, status, cause)
) WITH (fillfactor = 80);
