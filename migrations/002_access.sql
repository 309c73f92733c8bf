-- +goose Up

-- Keys and tokens are random, and only their SHA-256 is stored.
CREATE TABLE hookline.keys (
    id       uuid PRIMARY KEY,
    digest   bytea NOT NULL UNIQUE,
    name     text NOT NULL,
    role     text NOT NULL,
    customer text COLLATE "C" REFERENCES hookline.customers ON DELETE CASCADE,
    CHECK ((role = 'customer') = (customer IS NOT NULL))
);

CREATE INDEX keys_customer ON hookline.keys (customer) WHERE customer IS NOT NULL;

CREATE TABLE hookline.portal_links (
    digest     bytea PRIMARY KEY,
    customer   text COLLATE "C" NOT NULL REFERENCES hookline.customers ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

-- A portal session belongs to a customer. A console session belongs to an API key, and has that key's current
-- permissions. It references the key by digest, because HOOKLINE_ADMIN_KEY has no row.
CREATE TABLE hookline.sessions (
    digest     bytea PRIMARY KEY,
    customer   text COLLATE "C" REFERENCES hookline.customers ON DELETE CASCADE,
    key_digest bytea,
    expires_at timestamptz NOT NULL,
    CHECK ((customer IS NULL) <> (key_digest IS NULL))
);

-- The columns schema and example are text, because jsonb would reorder their keys and reject \u0000.
CREATE TABLE hookline.event_types (
    name        text COLLATE "C" PRIMARY KEY,
    description text NOT NULL,
    schema      text,
    example     text,
    version     bigint NOT NULL DEFAULT nextval('hookline.versions'),
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- The rate limit on test requests. Each advances spent_until, and is rejected if that would be too far in the future.
CREATE TABLE hookline.test_budgets (
    customer    text COLLATE "C" PRIMARY KEY REFERENCES hookline.customers ON DELETE CASCADE,
    spent_until timestamptz NOT NULL
);

ALTER TABLE hookline.subscriptions ADD idempotency_key text COLLATE "C";

CREATE INDEX subscriptions_stopped ON hookline.subscriptions (status, id) WHERE status IN ('paused', 'disabled');
CREATE INDEX customers_created ON hookline.customers (created_at, id);
CREATE INDEX audit_log_customer ON hookline.audit_log (customer, id);
CREATE INDEX audit_log_subject ON hookline.audit_log (subject, id);
CREATE INDEX audit_log_action ON hookline.audit_log (action, id);
CREATE INDEX audit_log_actor ON hookline.audit_log (actor, id);
