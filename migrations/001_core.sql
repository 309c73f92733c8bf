-- +goose Up

-- Ids are UUIDv7, so a primary key is also an index on the time of acceptance. The tables that
-- every event writes to have no foreign keys: each would cost a lookup and a row lock per event.

-- The encryption keys that have encrypted data in this database. A node that lacks one fails to start.
CREATE TABLE hookline.encryption_keys (
    id         bytea PRIMARY KEY,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Nodes cache by version. One sequence serves all rows, so a customer that is erased and created
-- again never repeats a version.
CREATE SEQUENCE hookline.versions;

CREATE TABLE hookline.customers (
    id         text COLLATE "C" PRIMARY KEY,
    name       text NOT NULL DEFAULT '',
    email      text NOT NULL DEFAULT '',
    version    bigint NOT NULL DEFAULT nextval('hookline.versions'), -- of its subscriptions' routes
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE hookline.subscriptions (
    id          uuid PRIMARY KEY,
    customer    text COLLATE "C" NOT NULL, -- no foreign key: its deleted row outlives an erased customer
    url         text NOT NULL,  -- for search and lists: without credentials or query
    settings    jsonb NOT NULL, -- model.Settings
    credentials bytea NOT NULL, -- model.Credentials, encrypted
    version     bigint NOT NULL DEFAULT nextval('hookline.versions'), -- of settings and credentials
    created_at  timestamptz NOT NULL DEFAULT now(),

    -- model.Health. A deleted subscription's row is kept for as long as its deliveries are.
    status            text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'paused', 'disabled', 'deleted')),
    disabled_reason   text NOT NULL DEFAULT '',
    failing_since     timestamptz,
    failures          integer NOT NULL DEFAULT 0,
    retryable_run     integer NOT NULL DEFAULT 0,
    run_deliveries    uuid[],
    circuit_opened_at timestamptz,
    probe_at          timestamptz,
    retry_after       timestamptz,

    -- Its backlog is not due before this time.
    blocked_until timestamptz GENERATED ALWAYS AS (CASE status
        WHEN 'paused' THEN 'infinity'::timestamptz
        WHEN 'active' THEN greatest(probe_at, retry_after)
    END) STORED
) WITH (fillfactor = 80);

-- A delivery's id is derived from its event's id and the last four bytes of its subscription's id.
CREATE UNIQUE INDEX subscriptions_customer ON hookline.subscriptions (customer, substr(uuid_send(id), 13));

-- +goose StatementBegin
CREATE FUNCTION hookline.raise_versions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.version := nextval('hookline.versions');
    UPDATE hookline.customers SET version = NEW.version WHERE id = NEW.customer;
    RETURN NEW;
END $$;
-- +goose StatementEnd

CREATE TRIGGER created BEFORE INSERT ON hookline.subscriptions
    FOR EACH ROW EXECUTE FUNCTION hookline.raise_versions();
CREATE TRIGGER changed BEFORE UPDATE ON hookline.subscriptions
    FOR EACH ROW WHEN (OLD.settings <> NEW.settings OR OLD.credentials <> NEW.credentials OR NEW.status = 'deleted')
    EXECUTE FUNCTION hookline.raise_versions();

-- Fails the commit of a node whose route cache is stale.
-- +goose StatementBegin
CREATE FUNCTION hookline.routes_changed() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE serialization_failure USING MESSAGE = 'a subscription has changed; Hookline will write these events again';
END $$;
-- +goose StatementEnd

CREATE TABLE hookline.events (
    id              uuid PRIMARY KEY,
    occurred_at     timestamptz, -- null means the time of acceptance
    deliver_at      timestamptz,
    deliveries      integer NOT NULL, -- the number of deliveries created when it was published
    size            integer NOT NULL DEFAULT 0, -- of its data, in bytes
    source          uuid,
    customer        text COLLATE "C" NOT NULL,
    event           text COLLATE "C" NOT NULL,
    api_version     text NOT NULL,
    external_id     text COLLATE "C",
    idempotency_key text COLLATE "C",
    ordering_key    text COLLATE "C",
    traceparent     text, -- the publisher's
    span            text, -- Hookline's publish span, as a traceparent, if it was sampled
    data            bytea NOT NULL -- compressed, then encrypted
) WITH (toast_tuple_target = 8160);
ALTER TABLE hookline.events ALTER data SET STORAGE EXTERNAL, ALTER data SET STATISTICS 0;

CREATE INDEX events_customer ON hookline.events (customer, id);
CREATE INDEX events_event ON hookline.events (event, id);
CREATE INDEX events_external_id ON hookline.events (external_id) WHERE external_id IS NOT NULL;
CREATE INDEX events_ordering_key ON hookline.events (ordering_key, id) WHERE ordering_key IS NOT NULL;
CREATE UNIQUE INDEX events_idempotency_key ON hookline.events (idempotency_key, customer) WHERE idempotency_key IS NOT NULL;

-- A delivery is in exactly one of three tables. The queue's updates thus stay in a small one, whose
-- vacuum is cheap however long the history is. An event's deliveries are a range of each primary key.
CREATE TABLE hookline.pending_deliveries (
    id           uuid PRIMARY KEY,
    event_id     uuid NOT NULL,
    subscription uuid NOT NULL,
    due_at       timestamptz NOT NULL,
    claimed_by   bigint, -- a lease; in no index, so that claiming touches none
    claim        bigint, -- a token that distinguishes this claim from a later one under the same lease
    position     bigint, -- within its ordering key
    attempts     integer NOT NULL DEFAULT 0,
    retries      integer NOT NULL DEFAULT 0, -- delays of the retry schedule used since it last became pending
    weight       smallint NOT NULL, -- dispatcher slots that it occupies, by the size of its payload
    held         boolean NOT NULL DEFAULT false, -- blocked by an earlier delivery with its ordering key
    ordering_key uuid -- a row of ordering_keys
) WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

CREATE INDEX pending_deliveries_due ON hookline.pending_deliveries (subscription, held, due_at);
CREATE INDEX pending_deliveries_order ON hookline.pending_deliveries (ordering_key, position) WHERE ordering_key IS NOT NULL;

CREATE TABLE hookline.finished_deliveries (
    id           uuid PRIMARY KEY,
    event_id     uuid NOT NULL,
    subscription uuid NOT NULL,
    finished_at  timestamptz NOT NULL DEFAULT now(),
    attempts     integer NOT NULL,
    status       text NOT NULL -- succeeded, cancelled, or failed for a discarded dead letter
);

CREATE INDEX finished_deliveries_subscription ON hookline.finished_deliveries (subscription, id);
CREATE INDEX finished_deliveries_unsent ON hookline.finished_deliveries (status, id) WHERE status <> 'succeeded';

CREATE TABLE hookline.dead_letters (
    id           uuid PRIMARY KEY,
    event_id     uuid NOT NULL,
    subscription uuid NOT NULL,
    failed_at    timestamptz NOT NULL DEFAULT now(),
    attempts     integer NOT NULL,
    reason       text NOT NULL,
    last_error   text NOT NULL
);

CREATE INDEX dead_letters_subscription ON hookline.dead_letters (subscription, id);

CREATE VIEW hookline.deliveries AS
    SELECT id, event_id, subscription, attempts, 'pending'::text AS status FROM hookline.pending_deliveries
    UNION ALL SELECT id, event_id, subscription, attempts, status FROM hookline.finished_deliveries
    UNION ALL SELECT id, event_id, subscription, attempts, 'failed' FROM hookline.dead_letters;

CREATE TABLE hookline.attempts (
    delivery    uuid NOT NULL,
    started_at  timestamptz NOT NULL,
    number      integer NOT NULL,
    duration_us integer NOT NULL,
    status_code smallint NOT NULL, -- 0 if there was no response
    error       text NOT NULL,
    exchange    bytea NOT NULL, -- the URL, a line feed and the response body, encrypted
    PRIMARY KEY (delivery, number)
);
ALTER TABLE hookline.attempts ALTER exchange SET STATISTICS 0; -- ANALYZE would sort ciphertext

-- One row for each key that has pending deliveries. A transaction that adds to or advances the key locks the row.
CREATE TABLE hookline.ordering_keys (
    id   uuid PRIMARY KEY, -- a digest of the subscription and the key
    tail bigint NOT NULL   -- the last position assigned
) WITH (fillfactor = 70, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

-- One row for each subscription with waiting deliveries. One node at a time drains it.
CREATE TABLE hookline.backlogs (
    subscription uuid PRIMARY KEY,
    oldest       timestamptz NOT NULL, -- a lower bound on their due_at; scans start here and so skip dead rows
    due_at       timestamptz NOT NULL, -- when the backlog is next due to be drained
    claimed_by   bigint
) WITH (fillfactor = 50, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

CREATE INDEX backlogs_due ON hookline.backlogs (due_at) WHERE claimed_by IS NULL;

-- Computes backlogs.due_at. The backlog of a disabled or deleted subscription is due immediately.
CREATE FUNCTION hookline.backlog_due(subscription uuid, oldest timestamptz) RETURNS timestamptz
    LANGUAGE sql STABLE
    RETURN coalesce((SELECT greatest(oldest, s.blocked_until) FROM hookline.subscriptions s
        WHERE s.id = subscription AND s.status IN ('active', 'paused')), now());

-- A deliver job's arguments are ids, which do not compress.
ALTER TABLE hookline.river_job ALTER args SET STORAGE EXTERNAL;

-- No query needs these indexes, and they would add a third to the WAL of an event that has its own commit.
DROP INDEX hookline.river_job_args_index, hookline.river_job_metadata_index;

CREATE TABLE hookline.leases (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    renewed_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE hookline.audit_log (
    id       uuid PRIMARY KEY,
    actor    text NOT NULL,
    role     text NOT NULL,
    action   text NOT NULL,
    subject  text COLLATE "C" NOT NULL,
    customer text COLLATE "C" NOT NULL,
    reason   text NOT NULL
);
