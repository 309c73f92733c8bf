-- +goose Up

-- The lowest and highest possible ids of an event's deliveries, for joins from events to deliveries.
CREATE FUNCTION hookline.first_delivery(event uuid) RETURNS uuid LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (left(event::text, 28) || '00000000')::uuid;
CREATE FUNCTION hookline.last_delivery(event uuid) RETURNS uuid LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (left(event::text, 28) || 'ffffffff')::uuid;

-- Attempt counts by outcome, per minute and per hour. The nil subscription is the total over all subscriptions.
CREATE TABLE hookline.statistics (
    subscription uuid NOT NULL,
    minutes      smallint NOT NULL,
    start        timestamptz NOT NULL,
    succeeded    bigint NOT NULL DEFAULT 0,
    failed       bigint NOT NULL DEFAULT 0,
    retries      bigint NOT NULL DEFAULT 0,
    dead_letters bigint NOT NULL DEFAULT 0,
    backlog      bigint NOT NULL DEFAULT 0, -- the highest sampled count of pending deliveries
    durations    bigint[] NOT NULL DEFAULT '{}', -- model.Histogram
    troubled     boolean GENERATED ALWAYS AS (failed + dead_letters > 0) STORED,
    PRIMARY KEY (subscription, minutes, start)
) WITH (fillfactor = 80);

CREATE INDEX statistics_start ON hookline.statistics (minutes, troubled, start);

CREATE TABLE hookline.redeliveries (
    id          uuid PRIMARY KEY,
    customer    text COLLATE "C" NOT NULL, -- empty if it may span customers
    actor       text NOT NULL,
    request     jsonb NOT NULL, -- model.RedeliveryRequest
    status      text NOT NULL,
    matched     bigint NOT NULL,
    skipped     bigint NOT NULL,
    queued      bigint NOT NULL DEFAULT 0,
    started_at  timestamptz NOT NULL,
    finished_at timestamptz,
    turn        integer NOT NULL DEFAULT 0, -- the generation of its latest job; a job of an earlier generation does nothing
    prompt_at   timestamptz NOT NULL DEFAULT now() -- when a new job must be enqueued
);

CREATE INDEX redeliveries_customer ON hookline.redeliveries (customer, id);
CREATE INDEX redeliveries_finished ON hookline.redeliveries (finished_at);

-- One row for each unfinished subscription of a running redelivery, so that each is throttled independently.
CREATE TABLE hookline.redelivery_cursors (
    redelivery   uuid NOT NULL REFERENCES hookline.redeliveries ON DELETE CASCADE,
    subscription uuid NOT NULL,
    after        uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000', -- the last id processed
    chunk        integer NOT NULL DEFAULT 0, -- the size of the last chunk
    fed_at       timestamptz NOT NULL DEFAULT now(), -- when the last chunk was enqueued
    due_at       timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (redelivery, subscription)
);

CREATE INDEX redelivery_cursors_due ON hookline.redelivery_cursors (redelivery, due_at);

-- Retention scans each event once, in id order. This single row is its cursor.
CREATE TABLE hookline.retention (swept uuid NOT NULL);
INSERT INTO hookline.retention VALUES ('00000000-0000-0000-0000-000000000000');

-- The events that the scan could not delete. No part of one expires until the retention period after "since".
CREATE TABLE hookline.retained_events (
    event_id uuid PRIMARY KEY,
    since    timestamptz NOT NULL
);

CREATE INDEX retained_events_since ON hookline.retained_events (since);

-- When retention last found that it could not remove this deleted subscription yet.
ALTER TABLE hookline.subscriptions ADD retained_at timestamptz;
CREATE INDEX subscriptions_deleted ON hookline.subscriptions (retained_at) WHERE status = 'deleted';

-- One row for each deleted customer whose history is being erased. It identifies the data that existed at the time of
-- the request, so that data created later under the same customer id is kept.
CREATE TABLE hookline.erasures (
    id            uuid PRIMARY KEY,
    customer      text COLLATE "C" NOT NULL,
    last_event    uuid NOT NULL,
    subscriptions uuid[] NOT NULL
);

CREATE INDEX erasures_customer ON hookline.erasures (customer);

-- Each running process records which key it encrypts with, so that an old key is not retired while in use.
CREATE TABLE hookline.sealers (
    id         uuid PRIMARY KEY,
    key        bytea NOT NULL,
    renewed_at timestamptz NOT NULL DEFAULT now()
);

ALTER TABLE hookline.encryption_keys ADD used_at timestamptz NOT NULL DEFAULT now();
