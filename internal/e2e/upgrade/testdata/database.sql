SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA hookline;
CREATE TYPE hookline.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE SEQUENCE hookline.versions
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE hookline.subscriptions (
    id uuid NOT NULL,
    customer text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL,
    settings jsonb NOT NULL,
    credentials bytea NOT NULL,
    version bigint DEFAULT nextval('hookline.versions'::regclass) NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    status text DEFAULT 'active'::text NOT NULL,
    disabled_reason text DEFAULT ''::text NOT NULL,
    failing_since timestamp with time zone,
    failures integer DEFAULT 0 NOT NULL,
    retryable_run integer DEFAULT 0 NOT NULL,
    run_deliveries uuid[],
    circuit_opened_at timestamp with time zone,
    probe_at timestamp with time zone,
    retry_after timestamp with time zone,
    blocked_until timestamp with time zone GENERATED ALWAYS AS (
CASE status
    WHEN 'paused'::text THEN 'infinity'::timestamp with time zone
    WHEN 'active'::text THEN GREATEST(probe_at, retry_after)
    ELSE NULL::timestamp with time zone
END) STORED,
    idempotency_key text COLLATE pg_catalog."C",
    retained_at timestamp with time zone,
    CONSTRAINT subscriptions_status_check CHECK ((status = ANY (ARRAY['active'::text, 'paused'::text, 'disabled'::text, 'deleted'::text])))
)
WITH (fillfactor='80');
CREATE FUNCTION hookline.backlog_due(subscription uuid, oldest timestamp with time zone) RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    RETURN COALESCE((SELECT GREATEST(backlog_due.oldest, s.blocked_until) AS "greatest" FROM hookline.subscriptions s WHERE ((s.id = backlog_due.subscription) AND (s.status = ANY (ARRAY['active'::text, 'paused'::text])))), now());
CREATE FUNCTION hookline.first_delivery(event uuid) RETURNS uuid
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (("left"((event)::text, 28) || '00000000'::text))::uuid;
CREATE FUNCTION hookline.last_delivery(event uuid) RETURNS uuid
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (("left"((event)::text, 28) || 'ffffffff'::text))::uuid;
CREATE FUNCTION hookline.outbox_floor(seen pg_snapshot, next_id bigint) RETURNS bigint
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
BEGIN
    RETURN least(
        (SELECT id FROM hookline.outbox WHERE id >= next_id ORDER BY id LIMIT 1),
        (SELECT min(id + 0) FROM hookline.outbox WHERE xid >= pg_snapshot_xmax(seen) AND xid < pg_snapshot_xmax(pg_current_snapshot())),
        (SELECT min(id + 0) FROM hookline.outbox WHERE xid = ANY(ARRAY(SELECT pg_snapshot_xip(seen)))));
END $$;
CREATE FUNCTION hookline.publish(customer text, event text, data json, idempotency_key text DEFAULT NULL::text, ordering_key text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
DECLARE
    control CONSTANT text := E'[\\u0001-\\u001f\\u007f-\\u009f]';
    body    CONSTANT text COLLATE "C" := data::text;
    size    integer := octet_length(body);
    fault   text;
    outline text COLLATE "C"; -- the data less its strings
BEGIN
    fault := CASE
        WHEN coalesce(customer, '') COLLATE "C" = '' THEN 'customer: is required'
        WHEN length(customer) > 255 THEN 'customer: is longer than the limit of 255 characters'
        WHEN customer COLLATE "C" ~ control THEN 'customer: has a control character'
        WHEN event IS NULL OR length(event) > 255 OR event COLLATE "C" !~ '^[A-Za-z0-9_.:/-]+$'
            THEN 'event: must be 1 to 255 letters, digits and _ - . : /'
        WHEN starts_with(event COLLATE "C", 'hookline.') THEN 'event: names under hookline. are reserved'
        WHEN length(idempotency_key) > 255 THEN 'idempotency_key: is longer than the limit of 255 characters'
        WHEN idempotency_key COLLATE "C" ~ control THEN 'idempotency_key: has a control character'
        WHEN length(ordering_key) > 255 THEN 'ordering_key: is longer than the limit of 255 characters'
        WHEN ordering_key COLLATE "C" ~ control THEN 'ordering_key: has a control character'
        WHEN body IS NULL THEN 'data: is required; it may be any JSON value'
        WHEN size > 16777216 OR size > 1048576 -- even with no white space at all
                AND octet_length(replace(replace(replace(replace(body, ' ', ''), E'\n', ''), E'\t', ''), E'\r', '')) > 1048576
            THEN format('data: is %s bytes; the limit is 1 MiB', size)
    END;
    -- Most data is too small, and has too few brackets, to pass a limit.
    IF fault IS NULL AND (size > 1048576 OR size > 400 AND size - octet_length(replace(replace(body, '{', ''), '[', '')) > 200) THEN
        outline := regexp_replace(replace(replace(body, E'\\\\', ''), E'\\"', ''), '"[^"]*"', '', 'g');
        size := size - octet_length(outline) + octet_length(translate(outline, E' \t\n\r', ''));
        IF size > 1048576 THEN
            fault := format('data: is %s bytes; the limit is 1 MiB', size);
        ELSE
            outline := translate(outline, '{}[] ,:.+-0123456789Eaeflnrstu' || E'\t\n\r', '()()');
            FOR level IN 1..200 LOOP -- each round takes off the innermost level
                EXIT WHEN outline = '';
                outline := replace(outline, '()', '');
            END LOOP;
            IF outline <> '' THEN
                fault := 'data: is deeper than the limit of 200 levels';
            END IF;
        END IF;
    END IF;
    IF fault IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = 'hookline.publish: ' || fault, COLUMN = split_part(fault, ':', 1);
    END IF;
    INSERT INTO hookline.outbox (customer, event, idempotency_key, ordering_key, traceparent, data)
    VALUES (customer, event, idempotency_key, ordering_key, left(current_setting('hookline.traceparent', true), 255), body);
END $_$;
CREATE FUNCTION hookline.raise_versions() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    NEW.version := nextval('hookline.versions');
    UPDATE hookline.customers SET version = NEW.version WHERE id = NEW.customer;
    RETURN NEW;
END $$;
CREATE FUNCTION hookline.reroute() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE hookline.customers SET version = nextval('hookline.versions') WHERE id = coalesce(NEW.customer, OLD.customer);
    RETURN NULL;
END $$;
CREATE FUNCTION hookline.river_job_state_in_bitmask(bitmask bit, state hookline.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
CREATE FUNCTION hookline.routes_changed() RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE serialization_failure USING MESSAGE = 'a subscription has changed; Hookline will write these events again';
END $$;
CREATE TABLE hookline.attempts (
    delivery uuid NOT NULL,
    started_at timestamp with time zone NOT NULL,
    number integer NOT NULL,
    duration_us integer NOT NULL,
    status_code smallint NOT NULL,
    error text NOT NULL,
    exchange bytea NOT NULL
);
ALTER TABLE ONLY hookline.attempts ALTER COLUMN exchange SET STATISTICS 0;
CREATE TABLE hookline.audit_log (
    id uuid NOT NULL,
    actor text NOT NULL,
    role text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    customer text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL
);
CREATE TABLE hookline.backlogs (
    subscription uuid NOT NULL,
    oldest timestamp with time zone NOT NULL,
    due_at timestamp with time zone NOT NULL,
    claimed_by bigint
)
WITH (fillfactor='50', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE TABLE hookline.customers (
    id text NOT NULL COLLATE pg_catalog."C",
    name text DEFAULT ''::text NOT NULL,
    email text DEFAULT ''::text NOT NULL,
    version bigint DEFAULT nextval('hookline.versions'::regclass) NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);
CREATE TABLE hookline.dead_letters (
    id uuid NOT NULL,
    event_id uuid NOT NULL,
    subscription uuid NOT NULL,
    failed_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts integer NOT NULL,
    reason text NOT NULL,
    last_error text NOT NULL,
    noticed boolean DEFAULT false NOT NULL
);
CREATE TABLE hookline.finished_deliveries (
    id uuid NOT NULL,
    event_id uuid NOT NULL,
    subscription uuid NOT NULL,
    finished_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts integer NOT NULL,
    status text NOT NULL
);
CREATE TABLE hookline.pending_deliveries (
    id uuid NOT NULL,
    event_id uuid NOT NULL,
    subscription uuid NOT NULL,
    due_at timestamp with time zone NOT NULL,
    claimed_by bigint,
    claim bigint,
    "position" bigint,
    attempts integer DEFAULT 0 NOT NULL,
    retries integer DEFAULT 0 NOT NULL,
    weight smallint NOT NULL,
    held boolean DEFAULT false NOT NULL,
    ordering_key uuid
)
WITH (fillfactor='50', autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE VIEW hookline.deliveries AS
 SELECT pending_deliveries.id,
    pending_deliveries.event_id,
    pending_deliveries.subscription,
    pending_deliveries.attempts,
    'pending'::text AS status
   FROM hookline.pending_deliveries
UNION ALL
 SELECT finished_deliveries.id,
    finished_deliveries.event_id,
    finished_deliveries.subscription,
    finished_deliveries.attempts,
    finished_deliveries.status
   FROM hookline.finished_deliveries
UNION ALL
 SELECT dead_letters.id,
    dead_letters.event_id,
    dead_letters.subscription,
    dead_letters.attempts,
    'failed'::text AS status
   FROM hookline.dead_letters;
CREATE TABLE hookline.encryption_keys (
    id bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    used_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookline.erasures (
    id uuid NOT NULL,
    customer text NOT NULL COLLATE pg_catalog."C",
    last_event uuid NOT NULL,
    subscriptions uuid[] NOT NULL
);
CREATE TABLE hookline.event_types (
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL,
    schema text,
    example text,
    version bigint DEFAULT nextval('hookline.versions'::regclass) NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);
CREATE TABLE hookline.events (
    id uuid NOT NULL,
    occurred_at timestamp with time zone,
    deliver_at timestamp with time zone,
    deliveries integer NOT NULL,
    size integer DEFAULT 0 NOT NULL,
    source uuid,
    customer text NOT NULL COLLATE pg_catalog."C",
    event text NOT NULL COLLATE pg_catalog."C",
    api_version text NOT NULL,
    external_id text COLLATE pg_catalog."C",
    idempotency_key text COLLATE pg_catalog."C",
    ordering_key text COLLATE pg_catalog."C",
    traceparent text,
    span text,
    data bytea NOT NULL
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY hookline.events ALTER COLUMN data SET STATISTICS 0;
ALTER TABLE ONLY hookline.events ALTER COLUMN data SET STORAGE EXTERNAL;
CREATE TABLE hookline.files (
    head text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    events bigint NOT NULL,
    "position" bigint NOT NULL,
    sent_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE hookline.files ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookline.files_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE hookline.keys (
    id uuid NOT NULL,
    digest bytea NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    customer text COLLATE pg_catalog."C",
    CONSTRAINT keys_check CHECK (((role = 'customer'::text) = (customer IS NOT NULL)))
);
CREATE TABLE hookline.leases (
    id bigint NOT NULL,
    renewed_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE hookline.leases ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookline.leases_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE hookline.listener_events (
    listener uuid NOT NULL,
    event_id uuid NOT NULL,
    due_at timestamp with time zone NOT NULL,
    "position" bigint NOT NULL
);
ALTER TABLE hookline.listener_events ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookline.listener_events_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE hookline.listeners (
    id uuid NOT NULL,
    customer text NOT NULL COLLATE pg_catalog."C",
    events jsonb NOT NULL,
    polled_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookline.migrations (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE hookline.migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME hookline.migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE hookline.notices (
    subscription uuid NOT NULL,
    incident text DEFAULT ''::text NOT NULL,
    opened_at timestamp with time zone,
    well_since timestamp with time zone,
    recovered_at timestamp with time zone,
    new_dead_letters boolean DEFAULT false NOT NULL,
    dead_letters_told_at timestamp with time zone
);
CREATE TABLE hookline.ordering_keys (
    id uuid NOT NULL,
    tail bigint NOT NULL
)
WITH (fillfactor='70', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE TABLE hookline.outbox (
    id bigint NOT NULL,
    xid xid8 DEFAULT pg_current_xact_id() NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    customer text NOT NULL,
    event text NOT NULL,
    idempotency_key text,
    ordering_key text,
    traceparent text,
    data text NOT NULL
)
WITH (toast_tuple_target='8160', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
ALTER TABLE ONLY hookline.outbox ALTER COLUMN data SET STATISTICS 0;
ALTER TABLE ONLY hookline.outbox ALTER COLUMN data SET STORAGE EXTERNAL;
CREATE TABLE hookline.outbox_deferred (
    id uuid NOT NULL,
    "position" bigint NOT NULL,
    size integer NOT NULL,
    customer text NOT NULL COLLATE pg_catalog."C",
    event text NOT NULL,
    idempotency_key text NOT NULL,
    ordering_key text NOT NULL,
    traceparent text NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE hookline.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookline.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE hookline.outbox_rejections (
    id uuid NOT NULL,
    customer text NOT NULL COLLATE pg_catalog."C",
    event text NOT NULL,
    idempotency_key text NOT NULL,
    ordering_key text NOT NULL,
    cause bytea NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE hookline.portal_links (
    digest bytea NOT NULL,
    customer text NOT NULL COLLATE pg_catalog."C",
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE hookline.redeliveries (
    id uuid NOT NULL,
    customer text NOT NULL COLLATE pg_catalog."C",
    actor text NOT NULL,
    request jsonb NOT NULL,
    status text NOT NULL,
    matched bigint NOT NULL,
    skipped bigint NOT NULL,
    queued bigint DEFAULT 0 NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone,
    turn integer DEFAULT 0 NOT NULL,
    prompt_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookline.redelivery_cursors (
    redelivery uuid NOT NULL,
    subscription uuid NOT NULL,
    after uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL,
    chunk integer DEFAULT 0 NOT NULL,
    fed_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookline.retained_events (
    event_id uuid NOT NULL,
    since timestamp with time zone NOT NULL
);
CREATE TABLE hookline.retention (
    swept uuid NOT NULL
);
CREATE TABLE hookline.river_job (
    id bigint NOT NULL,
    state hookline.river_job_state DEFAULT 'available'::hookline.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::hookline.river_job_state, 'completed'::hookline.river_job_state, 'discarded'::hookline.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::hookline.river_job_state, 'completed'::hookline.river_job_state, 'discarded'::hookline.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
ALTER TABLE ONLY hookline.river_job ALTER COLUMN args SET STORAGE EXTERNAL;
CREATE SEQUENCE hookline.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE hookline.river_job_id_seq OWNED BY hookline.river_job.id;
CREATE UNLOGGED TABLE hookline.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE hookline.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE hookline.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE hookline.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE hookline.river_notification_id_seq OWNED BY hookline.river_notification.id;
CREATE TABLE hookline.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE hookline.sealers (
    id uuid NOT NULL,
    key bytea NOT NULL,
    renewed_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookline.sessions (
    digest bytea NOT NULL,
    customer text COLLATE pg_catalog."C",
    key_digest bytea,
    expires_at timestamp with time zone NOT NULL,
    CONSTRAINT sessions_check CHECK (((customer IS NULL) <> (key_digest IS NULL)))
);
CREATE TABLE hookline.source_traffic (
    source uuid NOT NULL,
    minute timestamp with time zone NOT NULL,
    status smallint NOT NULL,
    cause text NOT NULL,
    requests bigint NOT NULL,
    last_at timestamp with time zone NOT NULL
)
WITH (fillfactor='80');
CREATE TABLE hookline.sources (
    id uuid NOT NULL,
    customer text NOT NULL COLLATE pg_catalog."C",
    settings jsonb NOT NULL,
    secrets bytea NOT NULL,
    version bigint DEFAULT 1 NOT NULL
);
CREATE TABLE hookline.statistics (
    subscription uuid NOT NULL,
    minutes smallint NOT NULL,
    start timestamp with time zone NOT NULL,
    succeeded bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL,
    retries bigint DEFAULT 0 NOT NULL,
    dead_letters bigint DEFAULT 0 NOT NULL,
    backlog bigint DEFAULT 0 NOT NULL,
    durations bigint[] DEFAULT '{}'::bigint[] NOT NULL,
    troubled boolean GENERATED ALWAYS AS (((failed + dead_letters) > 0)) STORED
)
WITH (fillfactor='80');
CREATE TABLE hookline.test_budgets (
    customer text NOT NULL COLLATE pg_catalog."C",
    spent_until timestamp with time zone NOT NULL
);
ALTER TABLE ONLY hookline.river_job ALTER COLUMN id SET DEFAULT nextval('hookline.river_job_id_seq'::regclass);
ALTER TABLE ONLY hookline.river_notification ALTER COLUMN id SET DEFAULT nextval('hookline.river_notification_id_seq'::regclass);
INSERT INTO hookline.attempts VALUES
	('01a2f28a-84e9-7798-a554-6b491bb3f007', '2027-01-08 06:44:54.016931+07', 1, 5404, 200, '', '\x7dc6793ffeb4b35c8d42eaa921dcfb88a3d9da5dacce1eacb04256469d774e20c5814857f4d252e23ef1767dbfb9489b70a96f1ae68096d4dae24e50771495047e5012de87a50f'),
	('01a2f28a-8515-72d1-8710-ca341a4df844', '2027-01-08 06:44:54.05576+07', 1, 361, 200, '', '\x7dc6793f95cce6084f73e6da0d8c9e25308329296ddcfd9c20e9ca08c5b7fcb13a6eb69988b3362f606dfcedf26f73aa46f7b30cc80ae6dae3e2ac9f620cc64291b5d6a91b9bc900'),
	('01a2f28a-854e-74e6-a355-8be2e0abf050', '2027-01-08 06:44:54.109389+07', 1, 477, 200, '', '\x7dc6793fdf86057ddab51bb1e1950352316d98f6cfa1c697cfdd36acd0b2be5c2044ffb566b4482f21894942d16b1291f547e9e8a51e76c87c628dc45311c7fb30ce80d74eb5b0af3385'),
	('01a2f28a-8568-792f-b136-9a92311fa3b9', '2027-01-08 06:44:54.169681+07', 1, 263, 200, '', '\x7dc6793f88fd5ac37a6631371e9e57132c439a22aa6d5faef5090b768ad4cde5a9e76c227a2fc06831a83fb9d2c358b410752d314c2db9cf3e81d4845893a7552ea90af854098b1717cc6f802af36b3eafccf4d4457b1b5ed82d073f24ecb1370279ab484b'),
	('01a2f28a-85af-7026-9c7e-64890c787f41', '2027-01-08 06:44:54.200595+07', 1, 169, 200, '', '\x7dc6793ff21a1f617d98a43b9d280cb6b9a44b0e86f157e1854ff15167dd878164b3587cc20f33dfa69cf7318aa0a5416998a729e7ff90a36edec80dc8edeb6242964ab368eed39d626e7a'),
	('01a2f28a-85c2-76d3-a075-23eeaca34198', '2027-01-08 06:44:54.234861+07', 1, 182, 200, '', '\x7dc6793fbcb829c733cb5b77ef45b92324d83edc9704884efb5a9e04368dbc6625ee4d70e11022f49ded4fec9c8ae9af2e16ec1bba20bd98cb9365d00d85e0dce855e86522e46a23c9b0aefca3ef'),
	('01a2f28a-85f2-7430-af1f-f3c10f024a07', '2027-01-08 06:44:54.264026+07', 1, 176, 200, '', '\x7dc6793fa756d796565422a80f23df141e9a7af5af00823464e443ace6a07f7f3f65b5102b28ab8bc5f1e3038324e7e41dfe67327dbc11186cf05cb2c62b43e0a1d4f058aee7436bb503c409'),
	('01a2f28a-8663-7bd0-8e91-99abf7215be4', '2027-01-08 06:44:54.387385+07', 1, 757, 200, '', '\x7dc6793f9cddb7d68a82bce98d31bb0b5ea8ce4e86296c2114c29b86445aae09253716c76a14f2017c3fb6597e76e161bd91211a327512d86b3cadb26307e46c473b9d134552857d9201'),
	('01a2f28a-8a82-7cfd-a8a6-38a9c8a41b8c', '2027-01-08 06:44:55.443413+07', 1, 3809, 200, '', '\x7dc6793fd0ab779539bfa8773bb7fbf71c55353a5fe85fa6b93f5267cfda773bf00234f3f85dbaa714e59ef8fed10c2e3a9a0919561510ec763206ef5aa2fecc3a8ebb6f38b0b0f6d6fb14'),
	('01a2f28a-8b01-7d85-9143-426f61339677', '2027-01-08 06:44:55.573103+07', 1, 1595, 200, '', '\x7dc6793f8a0d2fba7d6103d8d5489d1fcf4d0b66400f8ac27097686d16ca3f595acdeaf1864332ebf81a6ba61d9eedeb497d6d1ab3513baf1a5519963183377825a96fa06bd9e5ce2296'),
	('01a2f28a-8b6e-77a4-8e72-5857c12907ce', '2027-01-08 06:44:55.702064+07', 1, 299, 403, 'the endpoint answered 403 Forbidden', '\x7dc6793fef1a6f60e1926232e434591e1ffe9450a51eeab8ecd809354451b0e7e50e53cadf140d190fd7cd1f2be15696b394707cad0a6f6c14fa8b2fe578c3cc24a1694ba9128635136f86b48424c86c6cf75e3e7efd4e7858fdf731fe586d165abfc25855a0da8cd4ce62f3ebc0a98810ff1b773e8f32b4b322d17576fb21b4872ebfc6168edbf7abdf1b337a97d9ee1f79bae2cb5769e0eb2f94c66fe41246a54971d1d261df3b9084aa67ce6712fba2db'),
	('01a2f28a-8bae-7a30-8682-6dab01327daf', '2027-01-08 06:44:55.732976+07', 1, 6236, 401, 'the endpoint answered 401 Unauthorized', '\x7dc6793f664ba06f541725a12829982526225902fffe6c88b02f09ef7e1d700505c029ce65a061b78a949ae84c56361b1708f8f4d911fe67734db51e0127d821c1e7144bab86ff16e66f65b4d4db2cc7c7260794b815f22e78158358bad4341b761fad3bd40425fd58a168ea83ff4a8bd0ee36290c06c0a2efa27ec8460303b0d88f0a3644554a4ead69822bdd7a648599f49560d39774f59f11851c07ea4442a65fbfadf061a3386530cc53bd'),
	('01a2f28a-8bb1-7c81-a959-3374d05d9342', '2027-01-08 06:44:55.757831+07', 1, 575, 401, 'the endpoint answered 401 Unauthorized', '\x7dc6793fe5819707e030a21d85c3c77b4d203b5b5330ae7550175e84dfa4fe596d68592d16f59e906bac3c6936ca2ea0e838340453cf48520a5239b5ecd727beeda0775c099631698d8c1c80cd2f24a02e16b8075bb25651a541c1afea4b77dd5e3c494cb322ecea0745e8405eeaf8db3d6476bd157f4648ca603dbba46d77b3bd183032066e0e68b95949c1131f0f3e504155b85ef374e29801a553f28403c35f8a373d7beca3bb'),
	('01a2f28a-8bbb-70f1-afb9-01d026b937ea', '2027-01-08 06:44:55.78288+07', 1, 662, 401, 'the endpoint answered 401 Unauthorized', '\x7dc6793f58272c5fbaf5db4c175913eefd792abdfd61f9ce6834d340a23502122788686eb195f88438ffe974ebf5837905f61bdf09e71e478976611da839103d8e2311531023289555833ceff7d1a36bef01f3a1efbb3f13716710804d7975d540043a4fbc723cf54ccebffcba7fcf55cf285cf26ac85a7a457242345c6a4e2359eab442bb829c6a24094d9754259211772c510d98c4b39c646eb0d81bf1ccd46f85'),
	('01a2f28a-8bbf-7996-bf9d-9cbc182113c0', '2027-01-08 06:44:55.810448+07', 1, 300, 401, 'the endpoint answered 401 Unauthorized', '\x7dc6793f12193612a0bbe51a03fcb28a214211af7e01ef2c6a8c82a34edf1ff48b4a3ab65e9db11f85df264d57b36565c35971eaf2a89b6b2704dd8dbd6f37dc92b5e32a16d53db47f977f183e6b3b3a90d2418994cb3dba101e5914326f0cba3b815b7f880f9afe9ccd5d9b758d4a64f3d85b221ff23162441f93591905a4bdd9d9a126ab3df029e1be81176f87912c01da93e2b8554d88f0ed9ac76da467db8b8a0bab750d4623973b91b2fb0e36454b25fc'),
	('01a2f28a-8c28-70c9-b933-ccdb8d44bae6', '2027-01-08 06:44:55.862555+07', 1, 824, 410, 'the endpoint answered 410 Gone', '\x7dc6793f10c92715c57367e6aa1f3894542f9c5eb8cb987e41078e1edfaf859edb54d9f91e9e1785b55ec3bdb2c6ae746a43746cb6056aaac9fd0091218bc07e08425b8cd8e2d3c2b342b74a'),
	('01a2f28a-8c6a-7d73-a3c9-be45e193190d', '2027-01-08 06:44:55.928776+07', 1, 4222, 400, 'the endpoint answered 400 Bad Request', '\x7dc6793f96bf28b1b48e71c9d4cf6e4f134ca5e97c23ae4c5e5ed31304661e5eb9a47059698f40dadb963caadff6c6e33c0ec97807a4d15149ed0140e1868faa6f58b2e01ce8ba505fc2d0f4543d'),
	('01a2f28a-8ca6-77df-8a28-1d42ce8d0b07', '2027-01-08 06:44:55.98703+07', 1, 172, 400, 'the endpoint answered 400 Bad Request', '\x7dc6793f0a0a2873ff57cb88b4bf4d4ccafb4fcb5fd2258b965344c0187e4324645719b81a1bace95470a66d394b865db304578ce22adf17a2e0f06709f686917e2f72a7219f23bd2ce4c635be5f'),
	('01a2f28a-8cae-7edf-9148-0fcf6cc7a762', '2027-01-08 06:44:56.012777+07', 1, 4899, 400, 'the endpoint answered 400 Bad Request', '\x7dc6793f9a5658cbe1ffbfce75b818ec94708c4b6701f6ac28927e051754210a57604660dc4100ce7279e4af31d4f06305e4caa9b23e471f91f16a92fada48bac1d1ba90e0dbf939401d1bcc41c3'),
	('01a2f28a-8cb4-7b28-a2cf-c60bd4479899', '2027-01-08 06:44:56.034484+07', 1, 530, 400, 'the endpoint answered 400 Bad Request', '\x7dc6793f22b5be5f541843cae0716a892fa70de74f8dadd1f67b57b6b5b48886f739a4427c1c63e67f604ae253cf6bd17948f54c37622876c6bd71ef590081c5abf9c0c53589925f63b1427f1731'),
	('01a2f28a-91ee-7958-a69a-f90384c06b27', '2027-01-08 06:44:57.363536+07', 1, 3122, 503, 'the endpoint answered 503 Service Unavailable', '\x7dc6793fe31abb93975cbf4b79c7d6e7a6dfc3060caf42bcff08ec4244b200fdbb70743e699a017f92a80eee44c99e1d1f7f74143c1c20f70f0c0011193b587b1d982ffc0de269796f7ca61e');
INSERT INTO hookline.audit_log VALUES
	('01a2f28a-833b-752c-9e34-ca3f36b5a689', 'HOOKLINE_ADMIN_KEY', 'admin', 'customer.changed', 'initech ', 'initech ', ''),
	('01a2f28a-8348-75ff-ac06-e45546355df4', 'HOOKLINE_ADMIN_KEY', 'admin', 'customer.changed', 'eu/Café 5%', 'eu/Café 5%', ''),
	('01a2f28a-834e-7089-a9ca-9b2125a6460a', 'HOOKLINE_ADMIN_KEY', 'admin', 'customer.changed', 'umbrella', 'umbrella', ''),
	('01a2f28a-8359-7036-b722-9001c0f1777a', 'HOOKLINE_ADMIN_KEY', 'admin', 'customer.changed', 'acme', 'acme', ''),
	('01a2f28a-835a-7509-b942-bc3176df9e70', 'HOOKLINE_ADMIN_KEY', 'admin', 'customer.changed', 'globex', 'globex', ''),
	('01a2f28a-835b-7962-af16-bdb2d30a66c1', 'HOOKLINE_ADMIN_KEY', 'admin', 'customer.changed', 'acme', 'acme', ''),
	('01a2f28a-8379-76de-8625-2633bf1e5872', 'HOOKLINE_ADMIN_KEY', 'admin', 'key.created', 'key_01a2f28a836073bb94c0c446160b9981', '', 'role admin'),
	('01a2f28a-8381-7b43-9abd-b0a1a0c740c7', 'HOOKLINE_ADMIN_KEY', 'admin', 'key.created', 'key_01a2f28a837f73eaa06cdbb6c59d4c1b', '', 'role manager'),
	('01a2f28a-8383-7770-8cb0-77c19f76acfd', 'HOOKLINE_ADMIN_KEY', 'admin', 'key.created', 'key_01a2f28a83827b99a91fa728523fdf30', '', 'role publisher'),
	('01a2f28a-8384-7bc5-ba3e-7401c181dc28', 'HOOKLINE_ADMIN_KEY', 'admin', 'key.created', 'key_01a2f28a838475d8a4b534f0a56cf142', '', 'role support'),
	('01a2f28a-83b1-78b3-9863-ccff7fb09604', 'HOOKLINE_ADMIN_KEY', 'admin', 'key.created', 'key_01a2f28a838579fba401145907db489a', 'acme', 'role customer'),
	('01a2f28a-83e4-7765-b986-e224ab94ac5b', 'the support key (key_01a2f28a838475d8a4b534f0a56cf142)', 'support', 'session.opened', '', '', ''),
	('01a2f28a-8407-7c90-a5b9-4e255bbe715f', 'HOOKLINE_ADMIN_KEY', 'admin', 'portal_link.created', 'acme', 'acme', ''),
	('01a2f28a-8420-75c1-8bec-6afb5b918fb9', 'portal', 'customer', 'session.opened', 'acme', 'acme', ''),
	('01a2f28a-8444-7968-89da-aa8dcf9ac5b6', 'HOOKLINE_ADMIN_KEY', 'admin', 'portal_link.created', 'acme', 'acme', ''),
	('01a2f28a-844e-7cad-932a-b57f927e4955', 'HOOKLINE_ADMIN_KEY', 'admin', 'event_type.changed', 'pet.adopted', '', ''),
	('01a2f28a-845f-71d2-8de4-94d2fc0ceff4', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a845a7ccf9f3aef574d18dd69', 'acme', ''),
	('01a2f28a-8471-7492-a7a0-87c5a3bc0b2f', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a847075d88507628dd4a1a789', 'acme', ''),
	('01a2f28a-849c-7993-9003-3bbf3a730082', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a84977b03a9916909d09c2813', 'acme', ''),
	('01a2f28a-84b6-7781-bfdf-78ac0a6ebe37', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a84b27a1f98be723d28e891b5', 'eu/Café 5%', ''),
	('01a2f28a-84bf-7630-b7b3-93885aa1c6f1', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a84bf702b80dda6d1d6f45bff', 'globex', ''),
	('01a2f28a-84c7-7d70-8180-6f12802b56ed', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a84c674819c72aed1e592cb0a', 'initech ', ''),
	('01a2f28a-84cf-7429-8ff4-49cb1c863408', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a84ca7e599b6ba79e1b5a73c4', 'acme', ''),
	('01a2f28a-84dc-7e19-9aa0-a44c991aa8fd', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_rotated', 'sub_01a2f28a845a7ccf9f3aef574d18dd69', 'acme', 'yearly'),
	('01a2f28a-85c1-7785-b9c2-7d0020906e2c', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a845a7ccf9f3aef574d18dd69', 'acme', ''),
	('01a2f28a-8635-7bc6-9d36-b3337a13c6ca', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.tested', 'sub_01a2f28a845a7ccf9f3aef574d18dd69', 'acme', ''),
	('01a2f28a-864a-7d12-ac2f-b7615b8b78e7', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a864879ea9138ebc7d8812236', 'acme', ''),
	('01a2f28a-8651-7662-905a-4243f4d7c3de', 'HOOKLINE_ADMIN_KEY', 'admin', 'source.created', 'src_01a2f28a864c755abf76be72dc281db2', 'acme', ''),
	('01a2f28a-865e-774e-ba8e-2fc5e5548109', 'HOOKLINE_ADMIN_KEY', 'admin', 'source.created', 'src_01a2f28a86587a23b2d4bee971bf8732', 'globex', ''),
	('01a2f28a-8a7e-7bb3-9e1f-1bcffe61bf24', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8a7e7512818f9bba5f9f756d', 'globex', ''),
	('01a2f28a-8ab5-7bf4-9c3b-8413fcd5c0dc', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.paused', 'sub_01a2f28a8a7e7512818f9bba5f9f756d', 'globex', ''),
	('01a2f28a-8ad7-7d96-aaf7-a6c80f97d060', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.deleted', 'sub_01a2f28a8a7e7512818f9bba5f9f756d', 'globex', ''),
	('01a2f28a-8afb-7272-aff3-d2189a472742', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8af774b3b9a89cf7cf25ebc5', 'umbrella', ''),
	('01a2f28a-8b59-7751-82e7-b47c6f2fcb57', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8b587a54ae85526758b92e10', 'hookline', ''),
	('01a2f28a-8b5c-7b9d-870e-1bd537be5ba6', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.paused', 'sub_01a2f28a8b587a54ae85526758b92e10', 'hookline', ''),
	('01a2f28a-8b66-797a-8eb1-7f1a2c4c7b4a', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8b6475c1be1b46f7ee1f9966', 'acme', ''),
	('01a2f28a-8bac-7dfc-9898-d30a2e830dab', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8bac7308b999f736eb431965', 'globex', ''),
	('01a2f28a-8c26-7d13-ab56-8327f4f9c247', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8c2472f48e1394bde0184609', 'acme', ''),
	('01a2f28a-8c66-730e-99a6-9d71b0ec0208', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8c63726f91d122e78e7814f4', 'globex', ''),
	('01a2f28a-8ca2-7ca3-bf26-beee121e3e17', 'HOOKLINE_ADMIN_KEY', 'admin', 'dead_letter.discarded', 'dlv_01a2f28a8c6a7d73a3c9be45e193190d', 'globex', 'obsolete'),
	('01a2f28a-8fb7-74d4-acc7-2e9623c6670d', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8fb27e09943bd9288bedd44a', 'hooli', ''),
	('01a2f28a-8fc3-7a5a-a988-b7916bea0f47', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8fbf7c15881f62bd56ede696', 'hooli', ''),
	('01a2f28a-8fd6-7a43-947f-7b852a19d514', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8fd5771ab5ded837e82f891e', 'hooli', ''),
	('01a2f28a-8fe6-7c81-8c3d-6d3aababbbdd', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8fe578cd8ab2aad7ffbdf063', 'hooli', ''),
	('01a2f28a-8ff1-7a96-aaf0-d539b5181e47', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8ff075948506a5bb0be4d8bf', 'hooli', ''),
	('01a2f28a-8ff9-77ec-bfd5-f16d14b36d3b', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a8ff97211a5ac47fae2f21748', 'hooli', ''),
	('01a2f28a-9006-7926-b702-58c24925364f', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a9006702caf9c0ecf9739638b', 'hooli', ''),
	('01a2f28a-9112-7b4d-b560-d8f4bd997c99', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a910f74c8b64cf3a18d9d9547', 'acme', ''),
	('01a2f28a-912a-7306-a864-a7d7c046a949', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.paused', 'sub_01a2f28a910f74c8b64cf3a18d9d9547', 'acme', 'maintenance'),
	('01a2f28a-918d-7c4c-ad42-0fef47a96a27', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a9183797180c3b565ace6aa56', 'acme', ''),
	('01a2f28a-91e7-77bb-87b5-27c782632434', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a91e67989bc64fdc3c05bd207', 'acme', ''),
	('01a2f28a-9683-79e7-93ec-0c3a95cdc7db', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.created', 'sub_01a2f28a96807a7d84260eb20eb31a32', 'acme', ''),
	('01a2f28a-96b1-7360-87e1-51dcdd64d52f', 'HOOKLINE_ADMIN_KEY', 'admin', 'redelivery.started', 'rdl_01a2f28a96a37c5989bf9cc35a6f2f2c', 'globex', 'ticket 4711'),
	('01a2f28a-96d8-75d8-8112-966bbb7b51e9', 'HOOKLINE_ADMIN_KEY', 'admin', 'customer.erased', 'umbrella', 'umbrella', ''),
	('01a2f28a-a490-7498-abf9-5e4cd1d885c7', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a845a7ccf9f3aef574d18dd69', 'acme', ''),
	('01a2f28a-a494-75f2-8ab6-ce33defeeff7', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a847075d88507628dd4a1a789', 'acme', ''),
	('01a2f28a-a499-7259-8ca3-9e84b9dba2cc', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a84977b03a9916909d09c2813', 'acme', ''),
	('01a2f28a-a4a9-7d5b-a387-820e4140cce6', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a84b27a1f98be723d28e891b5', 'eu/Café 5%', ''),
	('01a2f28a-a4b4-7c1f-804e-80d26a2dbd00', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a84bf702b80dda6d1d6f45bff', 'globex', ''),
	('01a2f28a-a4b7-700f-b418-96a540b69bd1', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a84c674819c72aed1e592cb0a', 'initech ', ''),
	('01a2f28a-a4ba-7dc0-91af-fe176ab4501b', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a84ca7e599b6ba79e1b5a73c4', 'acme', ''),
	('01a2f28a-a4c6-7d6a-9527-6ba3290bbb8c', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a864879ea9138ebc7d8812236', 'acme', ''),
	('01a2f28a-a4c9-7126-aedb-7d053f6fcc35', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a8b587a54ae85526758b92e10', 'hookline', ''),
	('01a2f28a-a4ce-7d54-a9da-467d0c639046', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a8b6475c1be1b46f7ee1f9966', 'acme', ''),
	('01a2f28a-a4d0-7f3e-91e3-2641aba4c6a8', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a8bac7308b999f736eb431965', 'globex', ''),
	('01a2f28a-a4d2-75cb-883d-e0c965639136', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a8c2472f48e1394bde0184609', 'acme', ''),
	('01a2f28a-a4d4-7ad7-8b38-3b003d5c488c', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a8c63726f91d122e78e7814f4', 'globex', ''),
	('01a2f28a-a4df-70d0-a59f-65a29273594c', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a8fb27e09943bd9288bedd44a', 'hooli', ''),
	('01a2f28a-a4e4-749d-825c-3748fe090fc0', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a8fbf7c15881f62bd56ede696', 'hooli', ''),
	('01a2f28a-a4e7-74ca-b16c-145930befc9d', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a8fd5771ab5ded837e82f891e', 'hooli', ''),
	('01a2f28a-a4ed-7588-8183-b0180b843435', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a8fe578cd8ab2aad7ffbdf063', 'hooli', ''),
	('01a2f28a-a4f2-7d2d-ab37-249bab1593d7', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a8ff075948506a5bb0be4d8bf', 'hooli', ''),
	('01a2f28a-a4f5-7746-b425-818482bd5571', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a8ff97211a5ac47fae2f21748', 'hooli', ''),
	('01a2f28a-a4fc-78f2-8e29-1610663edea9', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a9006702caf9c0ecf9739638b', 'hooli', ''),
	('01a2f28a-a504-7286-a77f-c337711de1eb', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a910f74c8b64cf3a18d9d9547', 'acme', ''),
	('01a2f28a-a505-7991-b03d-820cb1faaff6', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a9183797180c3b565ace6aa56', 'acme', ''),
	('01a2f28a-a507-7435-aa85-9158b3503295', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a91e67989bc64fdc3c05bd207', 'acme', ''),
	('01a2f28a-a50c-7c00-86ae-429dba377529', 'HOOKLINE_ADMIN_KEY', 'admin', 'subscription.secret_revealed', 'sub_01a2f28a96807a7d84260eb20eb31a32', 'acme', '');
INSERT INTO hookline.backlogs VALUES
	('01a2f28a-8b58-7a54-ae85-526758b92e10', '2027-01-08 06:44:56.566801+07', 'infinity', NULL),
	('01a2f28a-910f-74c8-b64c-f3a18d9d9547', '2027-01-08 06:44:57.15703+07', 'infinity', NULL),
	('01a2f28a-91e6-7989-bc64-fdc3c05bd207', '2027-01-08 06:45:01.801761+07', '2027-01-08 06:45:01.801761+07', NULL);
INSERT INTO hookline.customers VALUES
	('eu/Café 5%', 'Café', '', 22, '2027-01-08 06:44:53.574701+07'),
	('initech ', 'Initech', '', 28, '2027-01-08 06:44:53.559194+07'),
	('hookline', '', '', 47, '2027-01-08 06:44:55.639912+07'),
	('globex', 'Globex', '', 59, '2027-01-08 06:44:53.594076+07'),
	('hooli', '', '', 80, '2027-01-08 06:44:56.749509+07'),
	('acme', 'Acme Pets', 'ops@acme.example', 94, '2027-01-08 06:44:53.592711+07');
INSERT INTO hookline.dead_letters VALUES
	('01a2f28a-8b6e-77a4-8e72-5857c12907ce', '01a2f28a-8b6e-77a4-8e72-58572f369ea8', '01a2f28a-8b64-75c1-be1b-46f7ee1f9966', '2027-01-08 06:44:55.703669+07', 1, 'rejected', 'the endpoint answered 403 Forbidden', true),
	('01a2f28a-8bae-7a30-8682-6dab01327daf', '01a2f28a-8bae-7a30-8682-6dabea7164ca', '01a2f28a-8bac-7308-b999-f736eb431965', '2027-01-08 06:44:55.740991+07', 1, 'rejected', 'the endpoint answered 401 Unauthorized', true),
	('01a2f28a-8bb1-7c81-a959-3374d05d9342', '01a2f28a-8bb1-7c81-a959-33743b1e8a27', '01a2f28a-8bac-7308-b999-f736eb431965', '2027-01-08 06:44:55.758711+07', 1, 'rejected', 'the endpoint answered 401 Unauthorized', true),
	('01a2f28a-8bbb-70f1-afb9-01d026b937ea', '01a2f28a-8bbb-70f1-afb9-01d0cdfa2e8f', '01a2f28a-8bac-7308-b999-f736eb431965', '2027-01-08 06:44:55.786335+07', 1, 'rejected', 'the endpoint answered 401 Unauthorized', true),
	('01a2f28a-8bbf-7996-bf9d-9cbc182113c0', '01a2f28a-8bbf-7996-bf9d-9cbcf3620aa5', '01a2f28a-8bac-7308-b999-f736eb431965', '2027-01-08 06:44:55.812131+07', 1, 'rejected', 'the endpoint answered 401 Unauthorized', true),
	('01a2f28a-8c28-70c9-b933-ccdb8d44bae6', '01a2f28a-8c28-70c9-b933-ccdb6d5cfcef', '01a2f28a-8c24-72f4-8e13-94bde0184609', '2027-01-08 06:44:55.864468+07', 1, 'rejected', 'the endpoint answered 410 Gone', true),
	('01a2f28a-8c2e-74ec-ba05-5249bb6fb816', '01a2f28a-8c2e-74ec-ba05-52495b77fe1f', '01a2f28a-8c24-72f4-8e13-94bde0184609', '2027-01-08 06:44:55.890809+07', 0, 'disabled', 'the subscription is disabled', true),
	('01a2f28a-8ca6-77df-8a28-1d42ce8d0b07', '01a2f28a-8ca6-77df-8a28-1d4240f51ff3', '01a2f28a-8c63-726f-91d1-22e78e7814f4', '2027-01-08 06:44:55.987872+07', 1, 'rejected', 'the endpoint answered 400 Bad Request', true),
	('01a2f28a-8cae-7edf-9148-0fcf6cc7a762', '01a2f28a-8cae-7edf-9148-0fcfe2bfb396', '01a2f28a-8c63-726f-91d1-22e78e7814f4', '2027-01-08 06:44:56.017903+07', 1, 'rejected', 'the endpoint answered 400 Bad Request', true),
	('01a2f28a-8cb4-7b28-a2cf-c60bd4479899', '01a2f28a-8cb4-7b28-a2cf-c60b5a3f8c6d', '01a2f28a-8c63-726f-91d1-22e78e7814f4', '2027-01-08 06:44:56.035628+07', 1, 'rejected', 'the endpoint answered 400 Bad Request', true);
INSERT INTO hookline.encryption_keys VALUES
	('\x7dc6793f', '2027-01-08 06:44:53.351695+07', '2027-01-08 06:44:58.016786+07');
INSERT INTO hookline.erasures VALUES
	('01a2f28a-96d3-79ea-ac7c-52745d23ba41', 'umbrella', '01a2f28a-96b4-7286-8e48-ffc69dc9fc78', '{01a2f28a-8af7-74b3-b9a8-9cf7cf25ebc5}');
INSERT INTO hookline.event_types VALUES
	('pet.adopted', 'A pet has a new home.', '{"required":["petId"]}', '{"petId":7,"a":1}', 10, '2027-01-08 06:44:53.837523+07');
INSERT INTO hookline.events VALUES
	('01a2f28a-84e9-7798-a554-6b49335b61b2', NULL, NULL, 1, 62, NULL, 'eu/Café 5%', 'raw.created', 'v1', NULL, NULL, 'raw', NULL, NULL, '\x7dc6793fcbfc274867f05bb4719632cdf567907e7411dd77ff0338320e58acadb3c9a310e9de086520a8cb073d5505a203a7148a0840bfb2e15cc0a6bf642f2a3dc544795e6e7a6439ee1972e440d1e5b73b02fe4ccc85923569edd7e1d83929a5ee99060ff5fc05c353980363'),
	('01a2f28a-8515-72d1-8710-ca34ccb9a3bb', NULL, NULL, 1, 62, NULL, 'globex', 'bare.created', 'v1', NULL, NULL, 'bare', NULL, NULL, '\x7dc6793fa0452dc0275d6ec85bbea12fb9b904fb4a78b5ef150df4523ef4271379d2ea5ca3d5be028bafc54e4c7748bec823e6d09f32f95d094163833bbc54dff16e5b3c944c4e1d27d9dbecde79da2b224474c8c63aef585a9b0c398a57e6f7cb475a07798feb2810106b87e2'),
	('01a2f28a-854e-74e6-a355-8be205393b5a', NULL, NULL, 1, 62, NULL, 'initech ', 'spaced.created', 'v1', NULL, NULL, 'spaced', NULL, NULL, '\x7dc6793fc003ece930a19e23154ee5049bec144248ba10e0650388fc5daa81baac01e0823ec62d60d8e52191bf5b830c17afd2812098ed8353288344210e483c781624d48e7752128612d99006d704e2f5d7b6ef9b0f714cb5083a92db5ae413e3b558bb5ab3dc71d6a182d82a'),
	('01a2f28a-8568-792f-b136-9a922a45d07d', NULL, NULL, 1, 62, NULL, 'acme', 'headers.created', 'v1', NULL, NULL, 'headers', NULL, NULL, '\x7dc6793fdaf4c16f4ff65d3da724a06d930977815200addeb4f7b4977f2de45f374800d4ec6b22333e00a56aeca35342253d9b84f09b9b295d7289df1c593822a245cff222148071f5999da608da8b2ae92aa1c08e164f5588e80d6873ca69949499ef6b0cd406f2d988a9591d'),
	('01a2f28a-85af-7026-9c7e-64894160a228', NULL, NULL, 1, 62, NULL, 'acme', 'rotated.created', 'v1', NULL, NULL, 'rotated', NULL, NULL, '\x7dc6793fafb8443739344d3e1ade69ea00f4da09795cdbd2387782f476cfa012265ada971f10747157fe3f2ebcc11bf7e21c61d1bb4b496543665a493a09edd4f813afc2158c7dc2214f66154a6a2b05a8ffc4a1d3af0aa8fbc3a1904295c80f9949cf621ca3127e041b571961'),
	('01a2f28a-85c2-76d3-a075-23ee7802e611', NULL, NULL, 1, 62, NULL, 'acme', 'asymmetric.created', 'v1', NULL, NULL, 'asymmetric', NULL, NULL, '\x7dc6793f1faa483ba75045b7930e4718cf70f9ffc3f6fe523bd32c25cba349f3c6447d2f14a5656e5344146b71eaf1396804e3e36ec2d76d45bfab9cbc4616926a347f7d41f1841689ca2bb39d2fcc2e24a17684136f1fe609eace30e5c82b774960dacbc9924dfa17788df9d8'),
	('01a2f28a-85f2-7430-af1f-f3c1df9e6214', NULL, NULL, 1, 62, NULL, 'acme', 'filtered.created', 'v1', NULL, NULL, 'filtered', NULL, NULL, '\x7dc6793fd646b3e6262c1fe5f06110cb292c8f8046ffe39b3b38768f7bc310f320ac9d46404fa376cb0b8266ae5ff6950971a53cd1be77baf24c0eee3f726a6f7d1308d28ffacab949f43608d2e72adcfa38217f740e20ea263fbd789669aab2018fe28287026a0c3bf602ae52'),
	('01a2f28a-8638-7eb0-b625-edc1c93069eb', '2026-03-13 17:30:00+07', NULL, 0, 11, NULL, 'acme', 'pet.adopted', '2026-03', 'adoption-0000000007', 'adoption-7', NULL, '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01', NULL, '\x7dc6793f7804197f7f29b79d472f417ef6aa563e9a0bef706a0fa95d8a8e9978e9ff4a7d3edf8cba948b688e197ebc7cb32c4137905cf95341'),
	('01a2f28a-8663-7bd0-8e91-99ab2fa079d2', NULL, NULL, 1, 60, '01a2f28a-864c-755a-bf76-be72dc281db2', 'acme', 'github.push', 'v1', 'delivered', 'src_01a2f28a864c755abf76be72dc281db2:delivered', 'acme/shop', NULL, NULL, '\x7dc6793fadc2c468459177fb34951d9059f6f585d19fd18fd10bdc35abfd644d01a769a40b601153ec436d0da5a9ad3e976ad2371b4b8ffaa50b02f6f4e725a373d44717fc63979d11ff39add6b922ac1b50cb795b4d409de9201b1c4e7fd70a6b673ce1e4ce9e4c85d7'),
	('01a2f28a-8a82-7cfd-a8a6-38a9973b6ee1', NULL, NULL, 1, 62, NULL, 'globex', 'deleted.created', 'v1', NULL, NULL, 'deleted', NULL, NULL, '\x7dc6793f36f94b466ca78e4a882f7cbfbf42d2b5b9bc814851b06f1ae7031c1d358858c079fa80ac0c1cfe5a3413663b07ee6f16af0e843d0d70dc5d0e25c02b9e88c1323305d5f5b568371bf33423cd342eccf9fe46c7fc3979d301964884dddb4e37b36a9769295c6a881a77'),
	('01a2f28a-8abb-7379-84b3-f7ba82f14728', NULL, NULL, 1, 62, NULL, 'globex', 'deleted.created', 'v1', NULL, NULL, 'deleted', NULL, NULL, '\x7dc6793f9f59ce2a62cf8a2b75e3bf3d0d5984d7f070c631e7da29909c849e40b2ccd27320ecb346918abdbd8ecc03d7dd2335b717ebfd4da9c85f45c4c3b9bd543f41856d0a8f00788d7749a1b8fcb04ec1e9bed96371b53d32531610630b7c0021f6ee68e684d992bf7750ca'),
	('01a2f28a-8b01-7d85-9143-426fae167db2', NULL, NULL, 1, 62, NULL, 'umbrella', 'erased.created', 'v1', NULL, NULL, 'erased', NULL, NULL, '\x7dc6793ff0866b94ce0aedf80921989b2e9a9d638483b6daecf1aeb43ac0593faf602bf7c3719e4769d84c14babdea99860f6e57738f315f3b792bcf4922fe61fbebb7811537a3591106dacb9c806057cd7642b16ef31fd6421c67ea398349864a8d6a9021478e0d0910e3278d'),
	('01a2f28a-8b6e-77a4-8e72-58572f369ea8', NULL, NULL, 1, 57, NULL, 'acme', 'slack.created', 'v1', NULL, NULL, 'slack', NULL, NULL, '\x7dc6793f975a69c03c0d67d2d457cd3fa355f8771372468665741346ec6c65201437dd0462f622cc99de717728e6e858d7a2867f445554810872d87847d7a49938d15fc2c8f6973b0bbc041bebcbb8ffdce0d0c86f0a0a757fa45b7d042c7b00dc99403275458c'),
	('01a2f28a-8bae-7a30-8682-6dabea7164ca', NULL, NULL, 1, 54, NULL, 'globex', 'echo.created', 'v1', NULL, NULL, 'echo', NULL, NULL, '\x7dc6793ff075130082e771ce810387a061b3ea14090f2290fe72083fc845f3c936f6dd5745976a3251c054dbf6a795a8c62825ba73b2e1315484d0156effaca0280445dcd8798699b54f2c6cbd3238c2732d67079cbdda27350f0f5eeaaf9c3c464f95c6'),
	('01a2f28a-8bb1-7c81-a959-33743b1e8a27', NULL, NULL, 1, 54, NULL, 'globex', 'echo.created', 'v1', NULL, NULL, 'echo', NULL, NULL, '\x7dc6793f78b039143c3e0b7e3c18f47ad43c6c24332fa841073cf4cce004534c28db2bf2bdc05b3329ff39624b7da98539eba260e9ceabd64240b7958bbe04b283091533a6d41e1b5082b01e4e6edbd1d55a8f91d3d4afdd541420fca1dfe71997291e72'),
	('01a2f28a-8bbb-70f1-afb9-01d0cdfa2e8f', NULL, NULL, 1, 54, NULL, 'globex', 'echo.created', 'v1', NULL, NULL, 'echo', NULL, NULL, '\x7dc6793f7394e9f7743c1a34e30f887f7bc27c1d818fb8b552c5c91d2597fe491f433855d6c67bdc24c7dbf9201e39c19ec0bf2f67e2c49a5d785c793567a3c04e77becac37504b73e3bfafba0209b5c68e6dc582d8a2b2c90a8fea2ee40ef436282d09d'),
	('01a2f28a-8bbf-7996-bf9d-9cbcf3620aa5', NULL, NULL, 1, 54, NULL, 'globex', 'echo.created', 'v1', NULL, NULL, 'echo', NULL, NULL, '\x7dc6793f65c8d1a62677edcc099ef3a50c8793d6800bea32d6d144761f9b2215f4941ed54c388625eb00887f5009b0893daa7bec8a82e5e08ab0f56de493a57a3cb29994d7ab9a4153a1b29538b78da3e8772c40486d5d0e5b648c3acb50696b7fe1427b'),
	('01a2f28a-8c28-70c9-b933-ccdb6d5cfcef', NULL, NULL, 1, 54, NULL, 'acme', 'disabled.created', 'v1', NULL, NULL, 'disabled', NULL, NULL, '\x7dc6793f18cc7fef3923d29b4c0fee7a34de257f27cb0b657e01511ff28467953c2cebfd2e3c3c3558aba4dccc5cae3a3f87920ea896811f914959bb17648d82a3d1e0623bf5e385b2fa40582626cc5dd35cb9df61d6d6a29f2af0fd92fef69702b3676c'),
	('01a2f28a-8c2e-74ec-ba05-52495b77fe1f', NULL, NULL, 1, 54, NULL, 'acme', 'disabled.created', 'v1', NULL, NULL, 'disabled', NULL, NULL, '\x7dc6793fed88e5e81b7c03af1309698c08deec4de5c3280c6e8861ca159feb709951793a4eb0a2aed373f7b6a9f081d79e5c09da6cc08074fd95f6a611f6a2aede9519d57c43a331ec85774ae585687cf689b882f0af35c70cedd49bf35ac2c30eb35aa6'),
	('01a2f28a-8c6a-7d73-a3c9-be456feb0df9', NULL, NULL, 1, 62, NULL, 'globex', 'redelivery.created', 'v1', NULL, NULL, 'redelivery', NULL, NULL, '\x7dc6793f26c674b5b270b47c99cad34cdfd06056a1e03d8a2800acdb08e9b977a9592d4bd51a425e3403d848426144f07ec0d98a2e0d321ef9f72d17737cca9210a64ab1a6c27cdb7bd809db222bba07aed63105753f5f578a4767aba41fdef7169738b14a8abed3d99fd8806f'),
	('01a2f28a-8ca6-77df-8a28-1d4240f51ff3', NULL, NULL, 1, 54, NULL, 'globex', 'redelivery.created', 'v1', NULL, NULL, 'redelivery', NULL, NULL, '\x7dc6793f32316c210d2ecd660af92e954d4c4f40916fe7023b36c9b035681ed2f01db330783eb14585d54218092f5d3bd2afa2ad1ddaacaba43d916e2a8f9e31ac75b4b9aa5f379d06a73d979c422f58314b43d00f1d10301b3f09403ac92dc788703622'),
	('01a2f28a-8cae-7edf-9148-0fcfe2bfb396', NULL, NULL, 1, 54, NULL, 'globex', 'redelivery.created', 'v1', NULL, NULL, 'redelivery', NULL, NULL, '\x7dc6793fb14bd2c6d4639bab1f8af7ca52d9e871b40826aa3f7c48f6c3b6f8c2dc6e70177f828ecc4b5685d6a45431af49f8dcad4d4d0a9ae832aec39bc3f623538d671f4687fa1098e1ef136a94adcf841b448f332aa91f5675fba81201f5965c3001b6'),
	('01a2f28a-8cb4-7b28-a2cf-c60b5a3f8c6d', NULL, NULL, 1, 54, NULL, 'globex', 'redelivery.created', 'v1', NULL, NULL, 'redelivery', NULL, NULL, '\x7dc6793f8e5a798825fc0ed535f6c49fa615fcaf3ddf3ff70e74032f2dc6d1d6a3cdef13155f96cfb8620757f500684bd12d60a7a0d582c77c902f166ae6da2e2f7f12346cb6368bb4cf0eee817d5c7b27ceb1c7bfb7e7afebf435dbb975bbdd2349f12a'),
	('01a2f28a-8ef8-7d78-b4ec-3d57ac4a9890', NULL, NULL, 1, 263, NULL, 'hookline', 'hookline.dead_letters.added', 'v1', NULL, NULL, 'sub_01a2f28a8b6475c1be1b46f7ee1f9966', NULL, NULL, '\x7dc6793f5f3fb46ff9ee05780d04a346911bac4bac204fa8c4db2f03c93bdc31146a755a29ec4bbb465bf2926a6d26e98b2b9e02fcc09022f7da37a7be3eccb2e20630e9e0d621f1b5ddd5d83c0f9dc8e7a5e096502f1c078a0b191f0d32efa5985ab036dfd9cf57c0a4c13f1310af4cf630fb3f2b2f554cab8a94cd7dfab67a4a2e2adb00f18a7e03bff3b07069739e97fb84e1bece47435f5ed64f455900459c8878890600db7c456d79f4a5ed6d2519ce0a90f3810b87fdf69f15f11792b64d8ccc4d2ee57f037830cd228e9d1498854fe4542a35e94eede2e6a2650d9db0873b631189b021f8444d75164f068fc8c921c394b390e5cab94a77da017f5f6eb0aa427dcee8f7ee8022123d7d57b5bd8a3cff052002f69357bfd3d083a05c3884a83aaa4636156a08ad11a295c9429e9c1df71ef551ce40'),
	('01a2f28a-8ef8-7da3-a8a9-760a50d221bd', NULL, NULL, 1, 225, NULL, 'hookline', 'hookline.dead_letters.added', 'v1', NULL, NULL, 'sub_01a2f28a8bac7308b999f736eb431965', NULL, NULL, '\x7dc6793fc8da6d869418a4b57e5a019ae5b8de855fd25c75f139203c1365c3faa80fccce5e01f37ec7221b9913f71abba54de2692a1c656c5b268217b0eaf6ca2f27475eff3b2f1f79714aab787565bc0ca299642b44717bb22f2426784e79128a6681876e26c5a4229ff8fd1f9952694eb6e6d74a2996d4ad04a42dec9b41fcfef3a1f0a093c997650771ea23a7e8d7fa7ae45a6322789787dccc597653752cc687c9dc5b62ed1fbf28baf8af1f472319451f905cc710f770ace9f07d432e4bd7ed15aa3f6d559f0a732476f6414a7b1746e2ab98a2b883f109d0419906d83cdd83a5304f19d07e25441344caeaf2cfcd35473567e5e039c5dfc0bdb12214af0231ff5c5b24b8d6c2706216441d242397'),
	('01a2f28a-8ef8-7da9-9502-74c4cb3865d1', NULL, NULL, 1, 242, NULL, 'hookline', 'hookline.subscription.disabled', 'v1', NULL, NULL, 'sub_01a2f28a8c2472f48e1394bde0184609', NULL, NULL, '\x7dc6793f4ddd05bc9004b66870aed19d519daf690d5b65c31cb8ebd98b2366292ebb47a0328f3e5994b85a45ba9165df737f9df1c4c04c7050df22aee830afe6190d2d1e7e44432731955ad40ca901a839595b6a93a59753776f46bc50c57cbfdfaacec5af307778b6d835875a2936f9d85514810a7cea652f622ce65e77f390dccc180fd59259b7d0ee6003ef1ee09418aa9b44e48c33474235510a0d7bea9d22ac77938dd8d20f75466c3be09744f591a7fbaa5afad313a87557f82f8aec92b055f04481d995fd5243b74e5a29e4e5e4319d85cfd3946b7c1e3be63245cede00a8ac4e02a9efcd0c88dbb15462ee693c7f5697cb98c5e6eb5a0719e2af246d7ed84fa1ef7e16832903a6c2221a2d2b923767489dd2d20c3b1bc5f56613dac3d14f'),
	('01a2f28a-8ef8-7dae-afa3-f344d5130755', NULL, NULL, 1, 230, NULL, 'hookline', 'hookline.dead_letters.added', 'v1', NULL, NULL, 'sub_01a2f28a8c63726f91d122e78e7814f4', NULL, NULL, '\x7dc6793f836b58d42589c3cf2c80f250e2b1a7d58a319456979ef6e057eb5ac408cf7126c14343b858f2149eb9477606beacb40c462631afa96feda3cf6b8ce0461ea352d94738d0f23ccbb8c7c5f93769ed09253f49c3fa5b7d9bb9b1d8d7a4c8d0b3db67e130cbf1dd35e3e2aeb91a292b408c44a65c51889447fafec7804d1be85c3f5afb04a637998e993c4699669f2efed2936e7bef1c701a53663b37fb6d69f14e9b553566ab2f89747592322bc1f961d61b6d71877f79875f21fb6a8c1c253ac991daae21f210c2816df4a0ca4cff112a7982db0aef1db3866099227952e527f4dbd9d4161ae7d44fa24378e5097a88db9f423c8b101d1239b6b7b7bd8c7a763e958b96296a82c852d147e27f1871a92b336c'),
	('01a2f28a-913d-7145-9798-366b890f0019', NULL, NULL, 1, 54, NULL, 'acme', 'paused.created', 'v1', NULL, NULL, 'paused', NULL, NULL, '\x7dc6793fb54bbc2224da46e7a897d3ae51150da2b42faa0ce7087170daf8c83c3b11eb4d82f54ea4de098da583b358b62c94f963508946451cdad5439ae15ecddbf0a1af39aaaaac7090574783383feb893240940be368237f77ec6a38512602ad62aede'),
	('01a2f28a-914e-7e86-a8da-37e125357027', NULL, NULL, 1, 54, NULL, 'acme', 'paused.created', 'v1', NULL, NULL, 'paused', NULL, NULL, '\x7dc6793ff93ae69887b8e23e27cce514b30178c9479211b7a4e25138f8a5c2d80a3b9fd384218f3880c5464d1c42e9fa99791d25f6fbdfc7b397c40b8b121096b286ec72ed4d1faf83311703d0ba074db34712ef2768b5b1bd8213e3d253f28150f42778'),
	('01a2f28a-9153-7438-a4ad-72767083e314', NULL, NULL, 1, 54, NULL, 'acme', 'paused.created', 'v1', NULL, NULL, 'paused', NULL, NULL, '\x7dc6793f78da6db6eda21c97e834252a795e85a98fdf6ab7f32966c7e1966856f3252cfd7fa044c25bfe1446824b6cf58b49d81495ab0fbbfe704632225a27ec9b47a0657e15891d4d85b498288f397d25ed4290198c5760a9660fab6b7c6a48779343c4'),
	('01a2f28a-919b-70a3-9dc8-bc51886ccc4d', NULL, NULL, 1, 54, NULL, 'acme', 'claimed.created', 'v1', NULL, NULL, 'claimed', NULL, NULL, '\x7dc6793faafd1df0353ad70b8056fde68d1ce409584655f38120b4006ac65256abfe74cc732bd2d3b3472b8863e690bc2d98d9b6f4c982fbdf14b7c37ee1f5412764d5efe6d430fe53ed8a414ca24b3f31f0fa7ff53ad5267a7e435790d5bbd281688a5c'),
	('01a2f28a-91c0-7495-9fbe-327acc54b04f', NULL, NULL, 1, 54, NULL, 'acme', 'claimed.created', 'v1', NULL, NULL, 'claimed', NULL, NULL, '\x7dc6793f5384348ec95f845a38414afcc181a02f47a5af4d6a154e6ca577e7491b9e5735cf91d3718eecee877a71102860d6cc6ca7babd63588f2b7613778fcb0fc1cb9c8ae2ae7ec46cdb39580f6cbc79b911b8e112ac42d7d71461c70f6afd99f8aa23'),
	('01a2f28a-91d1-795e-b311-a3f17f7fc5c8', NULL, NULL, 1, 54, NULL, 'acme', 'claimed.created', 'v1', NULL, NULL, 'claimed', NULL, NULL, '\x7dc6793fa7dfb3b9df04ce665e3d748d2c59195b9e50f3051a2f1e358d6e25733f00214800153325600751407f23eb2f85ba94f68919d51024fabf9bff84e5101b6661beac72de40a4dd58bba78d950cc2a41070b944f550a60112a67be96a52001cb0cb'),
	('01a2f28a-91ee-7958-a69a-f903449bb920', NULL, NULL, 1, 54, NULL, 'acme', 'retrying.created', 'v1', NULL, NULL, 'retrying', NULL, NULL, '\x7dc6793f70bce16044ada99b988b0294facc08ea9ecb7974e298523f99e213573e47aafbfd6bcf473508598b12dd901c451193cfd67672e4332d73dddb5c5516f268f35dfa30cc4d2e4470e2d226d8e8ad5c0e4d4b1de96bcb912e5e0d9f7658bf17a780'),
	('01a2f28a-9204-7281-b295-ec5ec4db5d1d', NULL, NULL, 1, 54, NULL, 'acme', 'retrying.created', 'v1', NULL, NULL, 'retrying', NULL, NULL, '\x7dc6793f66cd59e07e65d91c0014e7c2f34b7dab95d1c6dd1dedd77da979a2911ebf0b78b94ba9d7484e25d2c6ecf30e4f70520533c97205a53f4489d7f939f2f815dbf4d06f3f2daeb25503cad7bfbd3d55e743c077e5be427f2728cbcf3e53d8c3c5bb'),
	('01a2f28a-920c-7aee-b8bf-1b09b4134a31', NULL, NULL, 1, 54, NULL, 'acme', 'retrying.created', 'v1', NULL, NULL, 'retrying', NULL, NULL, '\x7dc6793ff8fe75d0d3ae737d444b7e85cf93b1b40e0fa85a53319e754dce27fbfd3d0131f79bd4cf54748d51da32fcd6ab1fa4b6855d51183f958f5c8266c247a87fcf547354ed5a35c0befd4631b9141bed81cfdbd0df90c13ad2870fbe6c745ddc5c78'),
	('01a2f28a-9562-744f-8667-8fdd70f59f51', NULL, NULL, 1, 54, NULL, 'acme', 'headers.created', 'v1', NULL, NULL, 'headers', NULL, NULL, '\x7dc6793fc7b4df51f03d836be08180fa58f7549bfe6adf34a42284910820978e6bcccbd74102a9b585b0a933fc80e97b15ce684c830eb22f6233b45f237f72051421645746c891c95613c42b344cb5791cfeb4eeb43e893704140e326febc7f32ac7c126'),
	('01a2f28a-958d-739e-9629-f5c6c45c1eda', NULL, NULL, 1, 54, NULL, 'acme', 'headers.created', 'v1', NULL, NULL, 'headers', NULL, NULL, '\x7dc6793fc821800d65b7b6cc5cf5885841a5295b439f944aa057ba34bababf5886f0259e94cb9fe4f1431ab2f520798ba00a8b7cab05f45f9d19241c4caac1b3f1137c13af01ca6b9d311726ecc11204b19eb516e810f0a994d8a40417d10682e24ed450'),
	('01a2f28a-9593-7190-9c0b-5def97f7d4bd', NULL, NULL, 1, 54, NULL, 'acme', 'rotated.created', 'v1', NULL, NULL, 'rotated', NULL, NULL, '\x7dc6793fe430f97a58675da8ac78593ed916ba16fa71d8b98c88473301d8bcaa60b97433c4ee2233f0c8b35cdddfb0587c7dbfdac7c6dcf7e5da010a703cfa6e04c7a193dd7fce3f7809f3548d1a176c92c30dad161dc7ab5abbbcecb1fb2531e2384d86'),
	('01a2f28a-959b-707e-9227-5d646734177c', NULL, NULL, 1, 54, NULL, 'acme', 'rotated.created', 'v1', NULL, NULL, 'rotated', NULL, NULL, '\x7dc6793fe9f775bba8aa77bbcd558e60acd51ce3d706517ad1ecd5b2cdb56df666b16a482a22d1758b019fd509c398302df0a1989ba88a4ed5e45cf8dc517d660ca49a86be5c366554f502e52aafbafd51c70cfb58dcb5dee414b409a72d35a63e0ed7c0'),
	('01a2f28a-959e-751d-b184-ce6bf34561d7', NULL, NULL, 1, 54, NULL, 'acme', 'asymmetric.created', 'v1', NULL, NULL, 'asymmetric', NULL, NULL, '\x7dc6793fa04b6e787d27f2b64a5dd1197a72885d138b61909aa504a68d43a789b1df3d403cceb274066abb7e80820152bafc20534ef2afc7584a0e46b3d32cb422d3773fc03f2b7be83ad9c0b0be04d8a47a986d16e69b2a475bc7972779eadc7b11d2ae'),
	('01a2f28a-95a1-7ce6-9674-cb48547e29f0', NULL, NULL, 1, 54, NULL, 'acme', 'asymmetric.created', 'v1', NULL, NULL, 'asymmetric', NULL, NULL, '\x7dc6793fdec3366297e06a035e2a93a8e9370db2715ae808ef22dafd8e2aa33186401ef2772d9139ca3664833024148ad0dd13807bb82b82f1497e7491eecd675b38d5fc3b312169e55b0d57bbccdf52d9a74b4011042f9f2b90ad8c6dd60f9d3d9e8464'),
	('01a2f28a-95a7-79c6-b014-6d7c622dbef9', NULL, NULL, 1, 54, NULL, 'acme', 'filtered.created', 'v1', NULL, NULL, 'filtered', NULL, NULL, '\x7dc6793fcfd078c6977b10201f4f7b82dd5799ad5c566695dc0db98459ad1cd3a7d58e9df2888425f8745153894cd29d608dc8c84e9c7bdea6c4b049e5be818e0760aa22c37a1ad1504103ea72caa3f7a53dbd0a6648b123ba6e302d3b14094ee98ace42'),
	('01a2f28a-95db-717c-ba06-d7d34abaa3a4', NULL, NULL, 1, 54, NULL, 'acme', 'filtered.created', 'v1', NULL, NULL, 'filtered', NULL, NULL, '\x7dc6793f3c78f526f85bd4a05ac067685760ff294be0d182140424f13eaa3e3ff544f63d6fa02dd5b4650fac2bd520eb498865325e889e867b6d433ce84abdcf6766c2be9609dd162b5efac88a8a30f11bcb5abcff88a40e81737bbaff1971a5267c2b3d'),
	('01a2f28a-95f4-769e-86f2-bf0f8e7f4c64', NULL, NULL, 1, 54, NULL, 'eu/Café 5%', 'raw.created', 'v1', NULL, NULL, 'raw', NULL, NULL, '\x7dc6793f7523c74557217c9f5fdcad9fa85c8990d3a1ef92b6583605554171cb3196002d05d09de94f078b77adf44a1890aee386aeebcca58105a4e369ab7d728e83215a83b7158b8237c112cdde85205009180553e2b4ea785a824ff12a05bd6b2ec2d3'),
	('01a2f28a-95fd-7ced-b791-f9c2f344ffed', NULL, NULL, 1, 54, NULL, 'eu/Café 5%', 'raw.created', 'v1', NULL, NULL, 'raw', NULL, NULL, '\x7dc6793f7b0bfe9a2c87fad2409ca97148cfec60693c1a988cf088c8cf506ad90e22fbfd631b825a0d119b5306c7841171f67e177ffebd4da0fb7675acf4326fddf8b03677f7527f9a76081ebc2b48094705956615185fa6ddcda9263ad75c046912aff0'),
	('01a2f28a-9603-7dd6-9344-9755f2f463cf', NULL, NULL, 1, 54, NULL, 'globex', 'bare.created', 'v1', NULL, NULL, 'bare', NULL, NULL, '\x7dc6793f57f65e2ca2a573ed411fd744cbc9577e646c6494a0f254be6443dcd88f62706b49cfc1281dc05fcb031d5526dc7fccfb603451b8a8087655ea5b131b4b87c11152c0d347f155c5dd1df30f087f10290be966dc548776ee9eba19d364ea32b107'),
	('01a2f28a-960a-71e0-8db7-57fc2c03d694', NULL, NULL, 1, 54, NULL, 'globex', 'bare.created', 'v1', NULL, NULL, 'bare', NULL, NULL, '\x7dc6793fcd2ed6aca0e8b14aa5470bf3f1c510702a2b21b76808b595dc56dc0f23c1595cc71fd8571f606454f80a47c5984963e117ab648d953e7da142c5c73e35d3d9911c15fb65b5b2e140253c22af504b8a979d035a60de1fb07673937576f610b586'),
	('01a2f28a-9619-7b32-b01a-ad2a5df86d08', NULL, NULL, 1, 54, NULL, 'initech ', 'spaced.created', 'v1', NULL, NULL, 'spaced', NULL, NULL, '\x7dc6793fa74331896eccdcf79edaa7f755367045593bc23ade4f8c02be72f1ea9136672c68cefd84df6774d6f568d28a52e23c15846751740de0315450841dc351ec53672d0d378716bcce89ef7ec264dae9babe4e68ca033e8364464a5f252e9140975e'),
	('01a2f28a-9622-7869-ace7-64a9e9ddfe82', NULL, NULL, 1, 54, NULL, 'initech ', 'spaced.created', 'v1', NULL, NULL, 'spaced', NULL, NULL, '\x7dc6793fef8368bf98463fcb3d26e218c0ef38fe5af9e54844974a0b5b47d4322db77c5b3d3a6eb76ac49f93e9d39cece5066e350da8a5766b15c7f78b9c7eea7905a028efee77ae5fa930b90545737e9e4ca36bc3abcb38f3b90971c7913aa43405d9a5'),
	('01a2f28a-962c-74f9-b8e6-e3bdaacc884d', NULL, NULL, 1, 54, NULL, 'acme', 'slack.created', 'v1', NULL, NULL, 'slack', NULL, NULL, '\x7dc6793fb5a5488a4df9c845508cc2467c11b01ec580907c904d04610c69290b762be749593a090f8e8d8b5119f85db3c906ef187b3d0fad30f158680a89881681fd435089d5203c960bab078585dbd5c9140e0aa70829f7d21975afbcb5b6b11239201b'),
	('01a2f28a-9685-798e-84b1-2a2ff04bd798', NULL, '2027-01-08 06:44:59.501216+07', 1, 15, NULL, 'acme', 'scheduled.created', 'v1', NULL, NULL, NULL, NULL, NULL, '\x7dc6793f22aecd900e3acc20ed7c600237c3eaac0a2d1aafc42db7a9e8de7b9744980399e2f5c64a8e42664253716db72febaf1759658a7477345785c0'),
	('01a2f28a-968f-7ebb-9f93-5bc96af8ac00', NULL, '2200-01-01 07:00:00+07', 1, 19, NULL, 'acme', 'scheduled.created', 'v1', NULL, NULL, NULL, NULL, NULL, '\x7dc6793f769cf3dc7a238209fe9f50ad26170b734e5eb2850bfe4b432a5c0941c843e0d851e149ccd3159df191e0723a219c00680af9bd85283ffecf3abe3271b9'),
	('01a2f28a-96b4-7286-8e48-ffc69dc9fc78', NULL, NULL, 1, 60, NULL, 'umbrella', 'erased.created', 'v1', NULL, NULL, 'erased', NULL, NULL, '\x7dc6793fb4d7a464f560258960fd8e951e361d455f584367e903cb162e5fa8f760720edc8a583987406e4600ba0a5df3e7142081a94a0d08adebb5529f5b84222bfb832e53d27da8f47deb1db31b9ce40406ca058c33970ddbf524543678d80e90223f8006b99f213458');
INSERT INTO hookline.files OVERRIDING SYSTEM VALUE VALUES
	('0123456789abcdef0123456789abcdef', '0123456789abcdef0123456789abcdef', 12, 1, '2027-01-08 06:44:53.840559+07');
INSERT INTO hookline.finished_deliveries VALUES
	('01a2f28a-84e9-7798-a554-6b491bb3f007', '01a2f28a-84e9-7798-a554-6b49335b61b2', '01a2f28a-84b2-7a1f-98be-723d28e891b5', '2027-01-08 06:44:54.022503+07', 1, 'succeeded'),
	('01a2f28a-8515-72d1-8710-ca341a4df844', '01a2f28a-8515-72d1-8710-ca34ccb9a3bb', '01a2f28a-84bf-702b-80dd-a6d1d6f45bff', '2027-01-08 06:44:54.060295+07', 1, 'succeeded'),
	('01a2f28a-854e-74e6-a355-8be2e0abf050', '01a2f28a-854e-74e6-a355-8be205393b5a', '01a2f28a-84c6-7481-9c72-aed1e592cb0a', '2027-01-08 06:44:54.1152+07', 1, 'succeeded'),
	('01a2f28a-8568-792f-b136-9a92311fa3b9', '01a2f28a-8568-792f-b136-9a922a45d07d', '01a2f28a-84ca-7e59-9b6b-a79e1b5a73c4', '2027-01-08 06:44:54.173774+07', 1, 'succeeded'),
	('01a2f28a-85af-7026-9c7e-64890c787f41', '01a2f28a-85af-7026-9c7e-64894160a228', '01a2f28a-845a-7ccf-9f3a-ef574d18dd69', '2027-01-08 06:44:54.200848+07', 1, 'succeeded'),
	('01a2f28a-85c2-76d3-a075-23eeaca34198', '01a2f28a-85c2-76d3-a075-23ee7802e611', '01a2f28a-8470-75d8-8507-628dd4a1a789', '2027-01-08 06:44:54.236569+07', 1, 'succeeded'),
	('01a2f28a-85f2-7430-af1f-f3c10f024a07', '01a2f28a-85f2-7430-af1f-f3c1df9e6214', '01a2f28a-8497-7b03-a991-6909d09c2813', '2027-01-08 06:44:54.264249+07', 1, 'succeeded'),
	('01a2f28a-8663-7bd0-8e91-99abf7215be4', '01a2f28a-8663-7bd0-8e91-99ab2fa079d2', '01a2f28a-8648-79ea-9138-ebc7d8812236', '2027-01-08 06:44:54.388223+07', 1, 'succeeded'),
	('01a2f28a-8a82-7cfd-a8a6-38a9c8a41b8c', '01a2f28a-8a82-7cfd-a8a6-38a9973b6ee1', '01a2f28a-8a7e-7512-818f-9bba5f9f756d', '2027-01-08 06:44:55.44892+07', 1, 'succeeded'),
	('01a2f28a-8abb-7379-84b3-f7badd6e3245', '01a2f28a-8abb-7379-84b3-f7ba82f14728', '01a2f28a-8a7e-7512-818f-9bba5f9f756d', '2027-01-08 06:44:55.502511+07', 0, 'cancelled'),
	('01a2f28a-8b01-7d85-9143-426f61339677', '01a2f28a-8b01-7d85-9143-426fae167db2', '01a2f28a-8af7-74b3-b9a8-9cf7cf25ebc5', '2027-01-08 06:44:55.574879+07', 1, 'succeeded'),
	('01a2f28a-8c6a-7d73-a3c9-be45e193190d', '01a2f28a-8c6a-7d73-a3c9-be456feb0df9', '01a2f28a-8c63-726f-91d1-22e78e7814f4', '2027-01-08 06:44:55.97023+07', 1, 'failed');
INSERT INTO hookline.keys VALUES
	('01a2f28a-8360-73bb-94c0-c446160b9981', '\xe24c16d035eb4f19c723eede59cb0550132fc4efe5c47b52596e0fde8a70a537', 'the admin key', 'admin', NULL),
	('01a2f28a-837f-73ea-a06c-dbb6c59d4c1b', '\xad4a5f1ec358c525997e7be5d71af3863d2c5558f982915fe5fc8e8548e79a7a', 'the manager key', 'manager', NULL),
	('01a2f28a-8382-7b99-a91f-a728523fdf30', '\x466d7459af3a05750d9b014ce00483c472f6f817066dd3d01165f9b694b02deb', 'the publisher key', 'publisher', NULL),
	('01a2f28a-8384-75d8-a4b5-34f0a56cf142', '\x82e17b185d5cdd7102ec1ed50e376581f6d858b3b47bfe077ed1900a2d41b536', 'the support key', 'support', NULL),
	('01a2f28a-8385-79fb-a401-145907db489a', '\x280aea0db883d809f0ce410d94455bf941795a68281f055e76d7a9790289e7d0', 'the customer key', 'customer', 'acme');
INSERT INTO hookline.leases OVERRIDING SYSTEM VALUE VALUES
	(1, '2027-01-08 06:44:57.01165+07');
INSERT INTO hookline.listener_events OVERRIDING SYSTEM VALUE VALUES
	('01a2f28a-9538-7d10-8255-190602bd9e11', '01a2f28a-95a7-79c6-b014-6d7c622dbef9', '2027-01-08 06:44:58.321337+07', 1),
	('01a2f28a-9538-7d10-8255-190602bd9e11', '01a2f28a-95db-717c-ba06-d7d34abaa3a4', '2027-01-08 06:44:58.333113+07', 2);
INSERT INTO hookline.listeners VALUES
	('01a2f28a-9538-7d10-8255-190602bd9e11', 'acme', '["filtered.*"]', '2027-01-08 06:44:58.171978+07');
INSERT INTO hookline.migrations VALUES
	(1, 0, true, '2027-01-08 06:44:52.774938'),
	(2, 1, true, '2027-01-08 06:44:52.940596'),
	(3, 2, true, '2027-01-08 06:44:53.115072'),
	(4, 3, true, '2027-01-08 06:44:53.1661'),
	(5, 4, true, '2027-01-08 06:44:53.236729'),
	(6, 5, true, '2027-01-08 06:44:53.268114'),
	(7, 6, true, '2027-01-08 06:44:53.297863'),
	(8, 7, true, '2027-01-08 06:44:53.309671'),
	(9, 8, true, '2027-01-08 06:44:53.335124');
INSERT INTO hookline.notices VALUES
	('01a2f28a-8b64-75c1-be1b-46f7ee1f9966', '', NULL, NULL, NULL, false, '2027-01-08 06:44:56.566801+07'),
	('01a2f28a-8bac-7308-b999-f736eb431965', '', NULL, NULL, NULL, false, '2027-01-08 06:44:56.566801+07'),
	('01a2f28a-8c24-72f4-8e13-94bde0184609', 'hookline.subscription.disabled', '2027-01-08 06:44:56.566801+07', NULL, NULL, false, NULL),
	('01a2f28a-8c63-726f-91d1-22e78e7814f4', '', NULL, NULL, NULL, false, '2027-01-08 06:44:56.566801+07');
INSERT INTO hookline.ordering_keys VALUES
	('2b347be6-2c71-31e6-c3de-1f3d352f27d5', 1),
	('2b83b61e-d78e-3797-31d5-1d63481d53d5', 1),
	('37d6413d-6eb7-f877-ae9f-57163f094680', 1),
	('c20b86c6-0b59-700b-3d37-7136b4527c5d', 1),
	('4d8d2088-1a09-8591-8c5e-92883535921e', 3),
	('1270f94c-1700-3ad1-d04c-8ec6fc6ba66e', 3),
	('dadc35bc-4616-3b23-5d37-041cd1acf65d', 3),
	('c6d981f0-0e07-0fe5-ee1d-8cca34c5b51d', 2),
	('f992ba4e-4111-4f46-ac77-b2dc842b44e0', 2),
	('8d98f7a8-ed20-a309-9a9b-5edd575ab03a', 2),
	('08f44cec-06ce-611b-d525-aa4e956f8556', 2),
	('fcdf22d8-cd1e-47cc-ef4c-72b70f5854c2', 2),
	('ade86410-94cd-fd07-f46c-a2979e199ca8', 2),
	('545c294c-40de-d303-e5d2-3b681b5df9ae', 2),
	('ff853a9e-8b31-afcb-a3ae-b226ccd8130c', 1),
	('1b6fe8f4-4eae-6240-f327-be304961ed9f', 1);
INSERT INTO hookline.outbox OVERRIDING SYSTEM VALUE VALUES
	(20, '10310', '2027-01-08 06:44:58.438473+07', 'hooli', 'deferred.created', NULL, 'deferred', NULL, '{"label" : "3"}'),
	(21, '10314', '2027-01-08 06:44:58.464619+07', 'acme', 'headers.created', NULL, 'headers', NULL, '{"label" : "3"}'),
	(22, '10315', '2027-01-08 06:44:58.482629+07', 'acme', 'headers.created', NULL, 'headers', NULL, '{"label" : "4"}');
INSERT INTO hookline.outbox_deferred VALUES
	('01a2f28a-9061-7b27-9190-9bbfa8e71ef0', 2, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793f5915d24e2b51d694edcde731df3fcf77cdcb77e22d5e112aeb175bb4129b4d95225bb8448720c19e1da121f301cdbc852f7d322e9bd6'),
	('01a2f28a-9061-7ba9-9e76-50c4ab9d3811', 3, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793ff5a3a31963efa5630ad25433c72e85dedfb7d699296101a8dc13c8c7d4113587bd088d57073887a89f066dd8d3cd2a2074e873c9201b'),
	('01a2f28a-9061-7bb2-a9dc-203271b6b6b3', 4, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793fbb666ef54b457641f5affbe962e657a8ffcf9eab9dbdf025174c753abfaedd3e4fb24b8282cdd1c6dd46b82ba82d4fb39aaa9b2ff991'),
	('01a2f28a-9061-7bb7-91df-f55996156fe8', 5, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793fdade08c021b7c0f82b09fcb595131ef3066ceeb300208d52789b2ddcd0f2f26b05f0fb7c4c3dcd89bb510ee9d9a98b3d38eec28d8eb0'),
	('01a2f28a-9061-7bbd-81d5-40d33c257d77', 6, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793f00724bbe4eba31c57c6f635afaff27efeeab6e7c6ab5714b20df71a1f9fb08f1a35c55b10c276bb6dda32a5972f25e97af4f05e8ed17'),
	('01a2f28a-9061-7bc1-a7c5-6973889ca1ac', 7, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793fabff0fac87828defd0e236b9858e26bd8877c3007e1c99e77df0c288716c4ae358fc03c2052ce342a51eb920b79c22e688d4484e73dc'),
	('01a2f28a-9061-7bc6-9cf0-3e75b1f22137', 8, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793f36b1c3bbec8ad63a7d932e68bf2369f10b8b3a5a3a68c32c03fd882476ac8f1bf386fa91fb7c8e914118d7ce222cef4528c03f54031e'),
	('01a2f28a-9061-7bca-a6ba-d37ca39727db', 9, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793f36737ae64d05db7c999ca6283438e7367b29f474d719615ea6b7d34a0796e7183e92eb6de8fd99a457bdd59561b7a417626502d1ccc4'),
	('01a2f28a-9061-7bcf-8af3-6d52b496b745', 10, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793f6613c6fecd80760d64d9ca2de0981ee2393b2145b92bdf816cea6204a68f7c595e6693adbfc16ccfb3824732e6212e0a2ab90ec01d5e'),
	('01a2f28a-9061-7bd3-a10d-959f109b766d', 11, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793f7be5cca51f61b28726c9f05cea63249d2ec95fb4698172e8ca90343fd88a5b4e226d7c5d488e2ee9a60bbc9bf44ddfac4f88af3fd238'),
	('01a2f28a-9061-7bf5-aac7-2b6a2db242e1', 12, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793fa8f4129593cf42fbdbe8f55ee1c92ea055e3a4cda6771923fe24257ffbdbd42840cba7fb4039773f7a0dbfcab3203f289ffc05997f04'),
	('01a2f28a-9061-7bfa-98d8-f40a3b58690f', 13, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793fecda226e8b5631336fe12ed266ed6c3a72441b5fc431f0af8636e5e51ad9a074de1f89fb53d4904ff634d77f54b347c13b6c0e91e0af'),
	('01a2f28a-9061-7bff-a946-ef5a3192d458', 14, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793f6a0c4be553b14c195c54b7ba00e2a61f0495fab66815fa2759787e2fc2e6e7281b9f58f1b250648e068ea60dcdf7a1f6b9100a6f3785'),
	('01a2f28a-9061-7c05-a6af-5d3be2c2a819', 15, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793f779b8480c14ddde325a89cd476e32ec74edbdd05f15809d1069b7d96dcc625a358b49b632836e3de4055ac62482b988f276426d4665d'),
	('01a2f28a-9061-7c09-a16d-f9f91fb9346b', 16, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793fa846c4e7bf2e57e360a7b5ffade9aad2a4481043a398efb2474989e28e00bf268d496140e4d6fbf647d594fe9b3c3fc56813a28a632f'),
	('01a2f28a-9061-7c0d-93c2-ba57f32f02df', 17, 4001, 'hooli', 'slow', '', '', '', '\x7dc6793f88020c69b49df10e2ee37442de02708592c3b2fad284e4eb3e055a8baf371fe0dfd27352b339474f60b1ea8e62d2796e79070807d923'),
	('01a2f28a-90a8-7814-a3f4-59967f1bb92d', 18, 13, 'hooli', 'deferred.created', '', 'deferred', '', '\x7dc6793fb23d3a55d3204ce36f172088644680dd292cc89f9e56d3dcfb55aabf2f6e0da93e658f772ca7ef71e3adb0fe442bed5ea6c83e617a5596'),
	('01a2f28a-90e2-76e8-82a8-c0c8dd22962e', 19, 13, 'hooli', 'deferred.created', '', 'deferred', '', '\x7dc6793f4e2df782d5fe89289123459fdae5ff19a533ae40fff5f17aa0b9579ffe8270765479e16dc4d394742dab1770a2f5595bf39bc420633af4');
INSERT INTO hookline.outbox_rejections VALUES
	('01a2f28a-8b45-7832-b184-6b94c80a8284', 'acme', 'pet.adopted', '', '', '\x7dc6793fcad7cd81a5be38e4f19bc50af2ae11f34f1cf269ef8c82fe09f7f2587c88157c63f1d3b2c24b2c6886626aa93e8afa24b9520ab75dec72ed44396fae06d67cf762afba6f08b2f625cf7ae00dc7743acc35bede228ac63ceb71ea3233117ba819306793f14759f663ed686d8b', '\x7dc6793fcae2ffcf6535246c2f5754d15baff0a21c181b5dfcf65555e0cadd36e2b094c1c9928b8f7b5f63dcece9085c9abea45472461eda1919387c6991c508eeff05');
INSERT INTO hookline.pending_deliveries VALUES
	('01a2f28a-8ef8-7d78-b4ec-3d57f4f3b680', '01a2f28a-8ef8-7d78-b4ec-3d57ac4a9890', '01a2f28a-8b58-7a54-ae85-526758b92e10', '2027-01-08 06:44:56.566801+07', NULL, NULL, 1, 0, 0, 1, false, '2b83b61e-d78e-3797-31d5-1d63481d53d5'),
	('01a2f28a-8ef8-7da3-a8a9-760a086b0fad', '01a2f28a-8ef8-7da3-a8a9-760a50d221bd', '01a2f28a-8b58-7a54-ae85-526758b92e10', '2027-01-08 06:44:56.566801+07', NULL, NULL, 1, 0, 0, 1, false, '37d6413d-6eb7-f877-ae9f-57163f094680'),
	('01a2f28a-8ef8-7da9-9502-74c493814bc1', '01a2f28a-8ef8-7da9-9502-74c4cb3865d1', '01a2f28a-8b58-7a54-ae85-526758b92e10', '2027-01-08 06:44:56.566801+07', NULL, NULL, 1, 0, 0, 1, false, '2b347be6-2c71-31e6-c3de-1f3d352f27d5'),
	('01a2f28a-8ef8-7dae-afa3-f3448daa2945', '01a2f28a-8ef8-7dae-afa3-f344d5130755', '01a2f28a-8b58-7a54-ae85-526758b92e10', '2027-01-08 06:44:56.566801+07', NULL, NULL, 1, 0, 0, 1, false, 'c20b86c6-0b59-700b-3d37-7136b4527c5d'),
	('01a2f28a-914e-7e86-a8da-37e1a8a8e560', '01a2f28a-914e-7e86-a8da-37e125357027', '01a2f28a-910f-74c8-b64c-f3a18d9d9547', '2027-01-08 06:44:57.167715+07', NULL, NULL, 2, 0, 0, 1, true, '4d8d2088-1a09-8591-8c5e-92883535921e'),
	('01a2f28a-9153-7438-a4ad-7276fd1e7653', '01a2f28a-9153-7438-a4ad-72767083e314', '01a2f28a-910f-74c8-b64c-f3a18d9d9547', '2027-01-08 06:44:57.184374+07', NULL, NULL, 3, 0, 0, 1, true, '4d8d2088-1a09-8591-8c5e-92883535921e'),
	('01a2f28a-913d-7145-9798-366b0492955e', '01a2f28a-913d-7145-9798-366b890f0019', '01a2f28a-910f-74c8-b64c-f3a18d9d9547', '2027-01-08 06:44:57.15703+07', NULL, NULL, 1, 0, 0, 1, false, '4d8d2088-1a09-8591-8c5e-92883535921e'),
	('01a2f28a-91c0-7495-9fbe-327a60b21a19', '01a2f28a-91c0-7495-9fbe-327acc54b04f', '01a2f28a-9183-7971-80c3-b565ace6aa56', '2027-01-08 06:44:57.289491+07', NULL, NULL, 2, 0, 0, 1, true, '1270f94c-1700-3ad1-d04c-8ec6fc6ba66e'),
	('01a2f28a-919b-70a3-9dc8-bc51248a661b', '01a2f28a-919b-70a3-9dc8-bc51886ccc4d', '01a2f28a-9183-7971-80c3-b565ace6aa56', '2027-01-08 06:44:57.267877+07', 1, 676279355095561515, 1, 0, 0, 1, false, '1270f94c-1700-3ad1-d04c-8ec6fc6ba66e'),
	('01a2f28a-91d1-795e-b311-a3f1d3996f9e', '01a2f28a-91d1-795e-b311-a3f17f7fc5c8', '01a2f28a-9183-7971-80c3-b565ace6aa56', '2027-01-08 06:44:57.299867+07', NULL, NULL, 3, 0, 0, 1, true, '1270f94c-1700-3ad1-d04c-8ec6fc6ba66e'),
	('01a2f28a-9204-7281-b295-ec5e04808f1a', '01a2f28a-9204-7281-b295-ec5ec4db5d1d', '01a2f28a-91e6-7989-bc64-fdc3c05bd207', '2027-01-08 06:44:57.354699+07', NULL, NULL, 2, 0, 0, 1, true, 'dadc35bc-4616-3b23-5d37-041cd1acf65d'),
	('01a2f28a-920c-7aee-b8bf-1b0974489836', '01a2f28a-920c-7aee-b8bf-1b09b4134a31', '01a2f28a-91e6-7989-bc64-fdc3c05bd207', '2027-01-08 06:44:57.364183+07', NULL, NULL, 3, 0, 0, 1, true, 'dadc35bc-4616-3b23-5d37-041cd1acf65d'),
	('01a2f28a-91ee-7958-a69a-f90384c06b27', '01a2f28a-91ee-7958-a69a-f903449bb920', '01a2f28a-91e6-7989-bc64-fdc3c05bd207', '2027-01-08 06:45:01.801761+07', NULL, NULL, 1, 1, 1, 1, false, 'dadc35bc-4616-3b23-5d37-041cd1acf65d'),
	('01a2f28a-9562-744f-8667-8fdd6bafec95', '01a2f28a-9562-744f-8667-8fdd70f59f51', '01a2f28a-84ca-7e59-9b6b-a79e1b5a73c4', '2027-01-08 06:44:58.229765+07', NULL, NULL, 1, 0, 0, 1, false, 'c6d981f0-0e07-0fe5-ee1d-8cca34c5b51d'),
	('01a2f28a-958d-739e-9629-f5c6df066d1e', '01a2f28a-958d-739e-9629-f5c6c45c1eda', '01a2f28a-84ca-7e59-9b6b-a79e1b5a73c4', '2027-01-08 06:44:58.255022+07', NULL, NULL, 2, 0, 0, 1, true, 'c6d981f0-0e07-0fe5-ee1d-8cca34c5b51d'),
	('01a2f28a-9593-7190-9c0b-5defdaef09d4', '01a2f28a-9593-7190-9c0b-5def97f7d4bd', '01a2f28a-845a-7ccf-9f3a-ef574d18dd69', '2027-01-08 06:44:58.259591+07', NULL, NULL, 1, 0, 0, 1, false, 'f992ba4e-4111-4f46-ac77-b2dc842b44e0'),
	('01a2f28a-959b-707e-9227-5d642a2cca15', '01a2f28a-959b-707e-9227-5d646734177c', '01a2f28a-845a-7ccf-9f3a-ef574d18dd69', '2027-01-08 06:44:58.268758+07', NULL, NULL, 2, 0, 0, 1, true, 'f992ba4e-4111-4f46-ac77-b2dc842b44e0'),
	('01a2f28a-959e-751d-b184-ce6b27e4c65e', '01a2f28a-959e-751d-b184-ce6bf34561d7', '01a2f28a-8470-75d8-8507-628dd4a1a789', '2027-01-08 06:44:58.270532+07', NULL, NULL, 1, 0, 0, 1, false, '8d98f7a8-ed20-a309-9a9b-5edd575ab03a'),
	('01a2f28a-95a1-7ce6-9674-cb4880df8e79', '01a2f28a-95a1-7ce6-9674-cb48547e29f0', '01a2f28a-8470-75d8-8507-628dd4a1a789', '2027-01-08 06:44:58.274719+07', NULL, NULL, 2, 0, 0, 1, true, '8d98f7a8-ed20-a309-9a9b-5edd575ab03a'),
	('01a2f28a-95a7-79c6-b014-6d7cb2b196ea', '01a2f28a-95a7-79c6-b014-6d7c622dbef9', '01a2f28a-8497-7b03-a991-6909d09c2813', '2027-01-08 06:44:58.321337+07', NULL, NULL, 1, 0, 0, 1, false, '08f44cec-06ce-611b-d525-aa4e956f8556'),
	('01a2f28a-95db-717c-ba06-d7d39a268bb7', '01a2f28a-95db-717c-ba06-d7d34abaa3a4', '01a2f28a-8497-7b03-a991-6909d09c2813', '2027-01-08 06:44:58.333113+07', NULL, NULL, 2, 0, 0, 1, true, '08f44cec-06ce-611b-d525-aa4e956f8556'),
	('01a2f28a-95f4-769e-86f2-bf0fa697ddd1', '01a2f28a-95f4-769e-86f2-bf0f8e7f4c64', '01a2f28a-84b2-7a1f-98be-723d28e891b5', '2027-01-08 06:44:58.364531+07', NULL, NULL, 1, 0, 0, 1, false, 'fcdf22d8-cd1e-47cc-ef4c-72b70f5854c2'),
	('01a2f28a-95fd-7ced-b791-f9c2dbac6e58', '01a2f28a-95fd-7ced-b791-f9c2f344ffed', '01a2f28a-84b2-7a1f-98be-723d28e891b5', '2027-01-08 06:44:58.36676+07', NULL, NULL, 2, 0, 0, 1, true, 'fcdf22d8-cd1e-47cc-ef4c-72b70f5854c2'),
	('01a2f28a-9603-7dd6-9344-975524003830', '01a2f28a-9603-7dd6-9344-9755f2f463cf', '01a2f28a-84bf-702b-80dd-a6d1d6f45bff', '2027-01-08 06:44:58.376863+07', NULL, NULL, 1, 0, 0, 1, false, 'ade86410-94cd-fd07-f46c-a2979e199ca8'),
	('01a2f28a-960a-71e0-8db7-57fcfaf78d6b', '01a2f28a-960a-71e0-8db7-57fc2c03d694', '01a2f28a-84bf-702b-80dd-a6d1d6f45bff', '2027-01-08 06:44:58.381699+07', NULL, NULL, 2, 0, 0, 1, true, 'ade86410-94cd-fd07-f46c-a2979e199ca8'),
	('01a2f28a-9619-7b32-b01a-ad2ab86aa602', '01a2f28a-9619-7b32-b01a-ad2a5df86d08', '01a2f28a-84c6-7481-9c72-aed1e592cb0a', '2027-01-08 06:44:58.397778+07', NULL, NULL, 1, 0, 0, 1, false, '545c294c-40de-d303-e5d2-3b681b5df9ae'),
	('01a2f28a-9622-7869-ace7-64a90c4f3588', '01a2f28a-9622-7869-ace7-64a9e9ddfe82', '01a2f28a-84c6-7481-9c72-aed1e592cb0a', '2027-01-08 06:44:58.409994+07', NULL, NULL, 2, 0, 0, 1, true, '545c294c-40de-d303-e5d2-3b681b5df9ae'),
	('01a2f28a-962c-74f9-b8e6-e3bd44d3112b', '01a2f28a-962c-74f9-b8e6-e3bdaacc884d', '01a2f28a-8b64-75c1-be1b-46f7ee1f9966', '2027-01-08 06:44:58.41255+07', NULL, NULL, 1, 0, 0, 1, false, 'ff853a9e-8b31-afcb-a3ae-b226ccd8130c'),
	('01a2f28a-9685-798e-84b1-2a2ffef8cdaa', '01a2f28a-9685-798e-84b1-2a2ff04bd798', '01a2f28a-9680-7a7d-8426-0eb20eb31a32', '2027-01-08 06:44:59.501216+07', NULL, NULL, NULL, 0, 0, 1, false, NULL),
	('01a2f28a-968f-7ebb-9f93-5bc9644bb632', '01a2f28a-968f-7ebb-9f93-5bc96af8ac00', '01a2f28a-9680-7a7d-8426-0eb20eb31a32', '2200-01-01 07:00:00+07', NULL, NULL, NULL, 0, 0, 1, false, NULL),
	('01a2f28a-96b4-7286-8e48-ffc652ec17bd', '01a2f28a-96b4-7286-8e48-ffc69dc9fc78', '01a2f28a-8af7-74b3-b9a8-9cf7cf25ebc5', '2027-01-08 06:44:58.55339+07', NULL, NULL, 1, 0, 0, 1, false, '1b6fe8f4-4eae-6240-f327-be304961ed9f');
INSERT INTO hookline.portal_links VALUES
	('\xf08fd574e47c871f48d36858a1b0dbdcbd2ddf37ca2c0fb1a20f19035379171c', 'acme', '2027-01-08 06:59:53.818512+07');
INSERT INTO hookline.redeliveries VALUES
	('01a2f28a-96a3-7c59-89bf-9cc35a6f2f2c', 'globex', 'HOOKLINE_ADMIN_KEY', '{"filter": {"subscription": "sub_01a2f28a8c63726f91d122e78e7814f4"}, "reason": "ticket 4711", "select": "failed"}', 'running', 3, 0, 0, '2027-01-08 06:44:58.519367+07', NULL, 0, '2027-01-08 06:45:08.532915+07');
INSERT INTO hookline.redelivery_cursors VALUES
	('01a2f28a-96a3-7c59-89bf-9cc35a6f2f2c', '01a2f28a-8c63-726f-91d1-22e78e7814f4', '00000000-0000-0000-0000-000000000000', 0, '2027-01-08 06:44:58.532915+07', '2027-01-08 06:44:58.532915+07');
INSERT INTO hookline.retention VALUES
	('00000000-0000-0000-0000-000000000000');
INSERT INTO hookline.river_job VALUES
	(1, 'completed', 1, 25, '2027-01-08 06:44:54.004415+07', '2027-01-08 06:44:53.998861+07', '2027-01-08 06:44:54.029243+07', '2027-01-08 06:44:53.998861+07', 1, '{"tickets": "AaLyioTpd5ilVGtJG7PwBwGi8oqEsnofmL5yPSjokbUB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(2, 'completed', 1, 25, '2027-01-08 06:44:54.047613+07', '2027-01-08 06:44:54.044929+07', '2027-01-08 06:44:54.074643+07', '2027-01-08 06:44:54.044929+07', 1, '{"tickets": "AaLyioUVctGHEMo0Gk34RAGi8oqEv3ArgN2m0db0W/8B"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(3, 'completed', 1, 25, '2027-01-08 06:44:54.105163+07', '2027-01-08 06:44:54.102013+07', '2027-01-08 06:44:54.116302+07', '2027-01-08 06:44:54.102013+07', 1, '{"tickets": "AaLyioVOdOajVYvi4KvwUAGi8oqExnSBnHKu0eWSywoB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(4, 'completed', 1, 25, '2027-01-08 06:44:54.128912+07', '2027-01-08 06:44:54.125334+07', '2027-01-08 06:44:54.151448+07', '2027-01-08 06:44:54.125334+07', 1, '{"tickets": "AaLyioVoeS+xNpqSMR+juQGi8oqEyn5Zm2unnhtac8QB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(5, 'completed', 1, 1, '2027-01-08 06:44:54.151499+07', '2027-01-08 06:44:54.135551+07', '2027-01-08 06:44:54.289383+07', '2027-01-08 06:44:54.135551+07', 1, '{}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'drain', '{}', 'drain', '{}', NULL, NULL),
	(6, 'completed', 1, 25, '2027-01-08 06:44:54.198194+07', '2027-01-08 06:44:54.19311+07', '2027-01-08 06:44:54.202744+07', '2027-01-08 06:44:54.19311+07', 1, '{"tickets": "AaLyioWvcCacfmSJDHh/QQGi8oqEWnzPnzrvV00Y3WkB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(7, 'completed', 1, 25, '2027-01-08 06:44:54.223869+07', '2027-01-08 06:44:54.214931+07', '2027-01-08 06:44:54.2414+07', '2027-01-08 06:44:54.214931+07', 1, '{"tickets": "AaLyioXCdtOgdSPurKNBmAGi8oqEcHXYhQdijdShp4kB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(8, 'completed', 1, 25, '2027-01-08 06:44:54.262588+07', '2027-01-08 06:44:54.259039+07', '2027-01-08 06:44:54.274969+07', '2027-01-08 06:44:54.259039+07', 1, '{"tickets": "AaLyioXydDCvH/PBDwJKBwGi8oqEl3sDqZFpCdCcKBMB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(9, 'completed', 1, 25, '2027-01-08 06:44:54.385877+07', '2027-01-08 06:44:54.384482+07', '2027-01-08 06:44:54.401107+07', '2027-01-08 06:44:54.384482+07', 1, '{"tickets": "AaLyioZje9COkZmr9yFb5AGi8oqGSHnqkTjrx9iBIjYB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(10, 'completed', 1, 25, '2027-01-08 06:44:55.430252+07', '2027-01-08 06:44:55.428448+07', '2027-01-08 06:44:55.47045+07', '2027-01-08 06:44:55.428448+07', 1, '{"tickets": "AaLyioqCfP2opjipyKQbjAGi8oqKfnUSgY+bul+fdW0B"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(12, 'completed', 1, 1, '2027-01-08 06:44:55.522134+07', '2027-01-08 06:44:55.502511+07', '2027-01-08 06:44:55.546989+07', '2027-01-08 06:44:55.502511+07', 1, '{}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'drain', '{}', 'drain', '{}', NULL, NULL),
	(11, 'completed', 1, 25, '2027-01-08 06:44:55.494116+07', '2027-01-08 06:44:55.491358+07', '2027-01-08 06:44:55.507003+07', '2027-01-08 06:44:55.491358+07', 1, '{"tickets": "AaLyioq7c3mEs/e63W4yRQGi8oqKfnUSgY+bul+fdW0B"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(13, 'completed', 1, 25, '2027-01-08 06:44:55.568985+07', '2027-01-08 06:44:55.564329+07', '2027-01-08 06:44:55.583837+07', '2027-01-08 06:44:55.564329+07', 1, '{"tickets": "AaLyiosBfYWRQ0JvYTOWdwGi8oqK93Szuaic988l68UB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(14, 'completed', 1, 25, '2027-01-08 06:44:55.667588+07', '2027-01-08 06:44:55.665939+07', '2027-01-08 06:44:55.713149+07', '2027-01-08 06:44:55.665939+07', 1, '{"tickets": "AaLyiotud6SOclhXwSkHzgGi8oqLZHXBvhtG9+4fmWYB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(16, 'completed', 1, 25, '2027-01-08 06:44:55.73309+07', '2027-01-08 06:44:55.732091+07', '2027-01-08 06:44:55.74172+07', '2027-01-08 06:44:55.732091+07', 1, '{"tickets": "AaLyiouxfIGpWTN00F2TQgGi8oqLrHMIuZn3NutDGWUB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(21, 'completed', 1, 25, '2027-01-08 06:44:55.799898+07', '2027-01-08 06:44:55.786335+07', '2027-01-08 06:44:55.813985+07', '2027-01-08 06:44:55.786335+07', 1, '{"tickets": "AaLyiou/eZa/nZy8GCETwAGi8oqLrHMIuZn3NutDGWUB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(24, 'completed', 1, 25, '2027-01-08 06:44:55.87928+07', '2027-01-08 06:44:55.864468+07', '2027-01-08 06:44:55.882263+07', '2027-01-08 06:44:55.864468+07', 1, '{"tickets": "AaLyiowudOy6BVJJu2+4FgGi8oqMJHL0jhOUveAYRgkB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(25, 'completed', 1, 1, '2027-01-08 06:44:55.883824+07', '2027-01-08 06:44:55.879978+07', '2027-01-08 06:44:55.8947+07', '2027-01-08 06:44:55.879978+07', 1, '{}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'drain', '{}', 'drain', '{}', NULL, NULL),
	(27, 'completed', 1, 25, '2027-01-08 06:44:55.97897+07', '2027-01-08 06:44:55.977728+07', '2027-01-08 06:44:55.99927+07', '2027-01-08 06:44:55.977728+07', 1, '{"tickets": "AaLyioymd9+KKB1Czo0LBwGi8oqMY3JvkdEi5454FPQB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(30, 'completed', 1, 25, '2027-01-08 06:44:56.004809+07', '2027-01-08 06:44:56.002878+07', '2027-01-08 06:44:56.010158+07', '2027-01-08 06:44:56.002878+07', 1, '{"tickets": "AaLyioy0eyiiz8YL1EeYmQGi8oqMY3JvkdEi5454FPQB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(15, 'completed', 1, 25, '2027-01-08 06:44:55.730007+07', '2027-01-08 06:44:55.728251+07', '2027-01-08 06:44:55.757381+07', '2027-01-08 06:44:55.728251+07', 1, '{"tickets": "AaLyiouuejCGgm2rATJ9rwGi8oqLrHMIuZn3NutDGWUB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(17, 'completed', 1, 25, '2027-01-08 06:44:55.749888+07', '2027-01-08 06:44:55.742126+07', '2027-01-08 06:44:55.763655+07', '2027-01-08 06:44:55.742126+07', 1, '{"tickets": "AaLyiou7cPGvuQHQJrk36gGi8oqLrHMIuZn3NutDGWUB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(19, 'completed', 1, 25, '2027-01-08 06:44:55.749888+07', '2027-01-08 06:44:55.746414+07', '2027-01-08 06:44:55.76367+07', '2027-01-08 06:44:55.746414+07', 1, '{"tickets": "AaLyiou/eZa/nZy8GCETwAGi8oqLrHMIuZn3NutDGWUB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(18, 'completed', 1, 25, '2027-01-08 06:44:55.749888+07', '2027-01-08 06:44:55.740991+07', '2027-01-08 06:44:55.774198+07', '2027-01-08 06:44:55.740991+07', 1, '{"tickets": "AaLyiouxfIGpWTN00F2TQgGi8oqLrHMIuZn3NutDGWUB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(20, 'completed', 1, 25, '2027-01-08 06:44:55.77441+07', '2027-01-08 06:44:55.758711+07', '2027-01-08 06:44:55.792838+07', '2027-01-08 06:44:55.758711+07', 1, '{"tickets": "AaLyiou7cPGvuQHQJrk36gGi8oqLrHMIuZn3NutDGWUB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(22, 'completed', 1, 25, '2027-01-08 06:44:55.854427+07', '2027-01-08 06:44:55.851479+07', '2027-01-08 06:44:55.879122+07', '2027-01-08 06:44:55.851479+07', 1, '{"tickets": "AaLyiowocMm5M8zbjUS65gGi8oqMJHL0jhOUveAYRgkB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(23, 'completed', 1, 25, '2027-01-08 06:44:55.86345+07', '2027-01-08 06:44:55.859284+07', '2027-01-08 06:44:55.870188+07', '2027-01-08 06:44:55.859284+07', 1, '{"tickets": "AaLyiowudOy6BVJJu2+4FgGi8oqMJHL0jhOUveAYRgkB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(28, 'completed', 1, 25, '2027-01-08 06:44:55.988948+07', '2027-01-08 06:44:55.987316+07', '2027-01-08 06:44:55.990366+07', '2027-01-08 06:44:55.987316+07', 1, '{"tickets": "AaLyioyuft+RSA/PbMenYgGi8oqMY3JvkdEi5454FPQB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(31, 'completed', 1, 25, '2027-01-08 06:44:56.025191+07', '2027-01-08 06:44:56.017903+07', '2027-01-08 06:44:56.037187+07', '2027-01-08 06:44:56.017903+07', 1, '{"tickets": "AaLyioy0eyiiz8YL1EeYmQGi8oqMY3JvkdEi5454FPQB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(26, 'completed', 1, 25, '2027-01-08 06:44:55.922735+07', '2027-01-08 06:44:55.918087+07', '2027-01-08 06:44:55.944899+07', '2027-01-08 06:44:55.918087+07', 1, '{"tickets": "AaLyioxqfXOjyb5F4ZMZDQGi8oqMY3JvkdEi5454FPQB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(29, 'completed', 1, 25, '2027-01-08 06:44:56.004809+07', '2027-01-08 06:44:55.987872+07', '2027-01-08 06:44:56.025078+07', '2027-01-08 06:44:55.987872+07', 1, '{"tickets": "AaLyioyuft+RSA/PbMenYgGi8oqMY3JvkdEi5454FPQB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(32, 'completed', 1, 25, '2027-01-08 06:44:56.610723+07', '2027-01-08 06:44:56.566801+07', '2027-01-08 06:44:56.631513+07', '2027-01-08 06:44:56.566801+07', 1, '{"tickets": "AaLyio74fXi07D1X9PO2gAGi8oqLWHpUroVSZ1i5LhABAaLyio74faOoqXYKCGsPrQGi8oqLWHpUroVSZ1i5LhABAaLyio74famVAnTEk4FLwQGi8oqLWHpUroVSZ1i5LhABAaLyio74fa6vo/NEjaopRQGi8oqLWHpUroVSZ1i5LhAB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(33, 'available', 0, 25, '2027-01-08 06:44:56.611723+07', '2027-01-08 06:44:56.566801+07', NULL, '2027-01-08 06:44:57.617302+07', 1, '{"about": {"url": "http://127.0.0.1:19473/slack/services/T01/B02/q8ZrT1uVb3KxN0aLw9Yg4Hc7", "customer": "acme", "lastError": "the endpoint answered 403 Forbidden", "deadLetters": 1, "failingSince": "2027-01-07T23:44:55.702363Z", "subscription": "sub_01a2f28a8b6475c1be1b46f7ee1f9966"}, "event": "evt_01a2f28a8ef87d78b4ec3d57ac4a9890", "notice": "hookline.dead_letters.added"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'mail', '{"snoozes": 1}', 'mail', '{}', NULL, NULL),
	(34, 'available', 0, 25, '2027-01-08 06:44:56.611723+07', '2027-01-08 06:44:56.566801+07', NULL, '2027-01-08 06:44:57.636809+07', 1, '{"about": {"url": "http://127.0.0.1:19473/disabled", "customer": "acme", "lastError": "the endpoint answered 410 Gone", "deadLetters": 2, "failingSince": "2027-01-07T23:44:55.86338Z", "subscription": "sub_01a2f28a8c2472f48e1394bde0184609", "disabledReason": "gone"}, "event": "evt_01a2f28a8ef87da9950274c4cb3865d1", "notice": "hookline.subscription.disabled"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'mail', '{"snoozes": 1}', 'mail', '{}', NULL, NULL),
	(35, 'running', 1, 25, '2027-01-08 06:44:57.160816+07', '2027-01-08 06:44:57.15703+07', NULL, '2027-01-08 06:44:57.15703+07', 1, '{"tickets": "AaLyipE9cUWXmDZrBJKVXgGi8oqRD3TItkzzoY2dlUcB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(36, 'running', 1, 25, '2027-01-08 06:44:57.174036+07', '2027-01-08 06:44:57.167715+07', NULL, '2027-01-08 06:44:57.167715+07', 1, '{"tickets": "AaLyipFOfoao2jfhqKjlYAGi8oqRD3TItkzzoY2dlUcB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(37, 'running', 1, 25, '2027-01-08 06:44:57.198069+07', '2027-01-08 06:44:57.184374+07', NULL, '2027-01-08 06:44:57.184374+07', 1, '{"tickets": "AaLyipFTdDikrXJ2/R52UwGi8oqRD3TItkzzoY2dlUcB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(38, 'running', 1, 25, '2027-01-08 06:44:57.292372+07', '2027-01-08 06:44:57.267877+07', NULL, '2027-01-08 06:44:57.267877+07', 1, '{"tickets": "AaLyipGbcKOdyLxRJIpmGwGi8oqRg3lxgMO1ZazmqlYB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(39, 'running', 1, 25, '2027-01-08 06:44:57.292372+07', '2027-01-08 06:44:57.289491+07', NULL, '2027-01-08 06:44:57.289491+07', 1, '{"tickets": "AaLyipHAdJWfvjJ6YLIaGQGi8oqRg3lxgMO1ZazmqlYB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(40, 'running', 1, 25, '2027-01-08 06:44:57.300806+07', '2027-01-08 06:44:57.299867+07', NULL, '2027-01-08 06:44:57.299867+07', 1, '{"tickets": "AaLyipHReV6zEaPx05lvngGi8oqRg3lxgMO1ZazmqlYB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(41, 'running', 1, 25, '2027-01-08 06:44:57.35037+07', '2027-01-08 06:44:57.340249+07', NULL, '2027-01-08 06:44:57.340249+07', 1, '{"tickets": "AaLyipHueVimmvkDhMBrJwGi8oqR5nmJvGT9w8Bb0gcB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(42, 'running', 1, 25, '2027-01-08 06:44:57.363841+07', '2027-01-08 06:44:57.354699+07', NULL, '2027-01-08 06:44:57.354699+07', 1, '{"tickets": "AaLyipIEcoGylexeBICPGgGi8oqR5nmJvGT9w8Bb0gcB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(43, 'running', 1, 25, '2027-01-08 06:44:57.368039+07', '2027-01-08 06:44:57.364183+07', NULL, '2027-01-08 06:44:57.364183+07', 1, '{"tickets": "AaLyipIMeu64vxsJdEiYNgGi8oqR5nmJvGT9w8Bb0gcB"}', '{vm_2027_01_07T23_44_53_370826}', NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(44, 'available', 0, 25, NULL, '2027-01-08 06:44:58.229765+07', NULL, '2027-01-08 06:44:58.229765+07', 1, '{"tickets": "AaLyipVidE+GZ4/da6/slQGi8oqEyn5Zm2unnhtac8QB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(45, 'available', 0, 25, NULL, '2027-01-08 06:44:58.255022+07', NULL, '2027-01-08 06:44:58.255022+07', 1, '{"tickets": "AaLyipWNc56WKfXG3wZtHgGi8oqEyn5Zm2unnhtac8QB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(46, 'available', 0, 25, NULL, '2027-01-08 06:44:58.259591+07', NULL, '2027-01-08 06:44:58.259591+07', 1, '{"tickets": "AaLyipWTcZCcC13v2u8J1AGi8oqEWnzPnzrvV00Y3WkB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(47, 'available', 0, 25, NULL, '2027-01-08 06:44:58.268758+07', NULL, '2027-01-08 06:44:58.268758+07', 1, '{"tickets": "AaLyipWbcH6SJ11kKizKFQGi8oqEWnzPnzrvV00Y3WkB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(48, 'available', 0, 25, NULL, '2027-01-08 06:44:58.270532+07', NULL, '2027-01-08 06:44:58.270532+07', 1, '{"tickets": "AaLyipWedR2xhM5rJ+TGXgGi8oqEcHXYhQdijdShp4kB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(49, 'available', 0, 25, NULL, '2027-01-08 06:44:58.274719+07', NULL, '2027-01-08 06:44:58.274719+07', 1, '{"tickets": "AaLyipWhfOaWdMtIgN+OeQGi8oqEcHXYhQdijdShp4kB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(50, 'available', 0, 25, NULL, '2027-01-08 06:44:58.321337+07', NULL, '2027-01-08 06:44:58.321337+07', 1, '{"tickets": "AaLyipWnecawFG18srGW6gGi8oqEl3sDqZFpCdCcKBMB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(51, 'available', 0, 25, NULL, '2027-01-08 06:44:58.333113+07', NULL, '2027-01-08 06:44:58.333113+07', 1, '{"tickets": "AaLyipXbcXy6BtfTmiaLtwGi8oqEl3sDqZFpCdCcKBMB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(52, 'available', 0, 25, NULL, '2027-01-08 06:44:58.364531+07', NULL, '2027-01-08 06:44:58.364531+07', 1, '{"tickets": "AaLyipX0dp6G8r8Pppfd0QGi8oqEsnofmL5yPSjokbUB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(53, 'available', 0, 25, NULL, '2027-01-08 06:44:58.36676+07', NULL, '2027-01-08 06:44:58.36676+07', 1, '{"tickets": "AaLyipX9fO23kfnC26xuWAGi8oqEsnofmL5yPSjokbUB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(54, 'available', 0, 25, NULL, '2027-01-08 06:44:58.376863+07', NULL, '2027-01-08 06:44:58.376863+07', 1, '{"tickets": "AaLyipYDfdaTRJdVJAA4MAGi8oqEv3ArgN2m0db0W/8B"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(55, 'available', 0, 25, NULL, '2027-01-08 06:44:58.381699+07', NULL, '2027-01-08 06:44:58.381699+07', 1, '{"tickets": "AaLyipYKceCNt1f8+veNawGi8oqEv3ArgN2m0db0W/8B"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(56, 'available', 0, 25, NULL, '2027-01-08 06:44:58.397778+07', NULL, '2027-01-08 06:44:58.397778+07', 1, '{"tickets": "AaLyipYZezKwGq0quGqmAgGi8oqExnSBnHKu0eWSywoB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(57, 'available', 0, 25, NULL, '2027-01-08 06:44:58.409994+07', NULL, '2027-01-08 06:44:58.409994+07', 1, '{"tickets": "AaLyipYieGms52SpDE81iAGi8oqExnSBnHKu0eWSywoB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(58, 'available', 0, 25, NULL, '2027-01-08 06:44:58.41255+07', NULL, '2027-01-08 06:44:58.41255+07', 1, '{"tickets": "AaLyipYsdPm45uO9RNMRKwGi8oqLZHXBvhtG9+4fmWYB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(59, 'available', 0, 25, NULL, '2027-01-08 06:44:58.510968+07', NULL, '2027-01-08 06:44:58.510968+07', 1, '{"tickets": "AaLyipaFeY6EsSov/vjNqgGi8oqWgHp9hCYOsg6zGjIB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(60, 'available', 0, 25, NULL, '2027-01-08 06:44:58.514467+07', NULL, '2027-01-08 06:44:58.514467+07', 1, '{"tickets": "AaLyipaPfrufk1vJZEu2MgGi8oqWgHp9hCYOsg6zGjIB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL),
	(61, 'available', 0, 25, NULL, '2027-01-08 06:44:58.532915+07', NULL, '2027-01-08 06:44:58.532915+07', 1, '{"id": "rdl_01a2f28a96a37c5989bf9cc35a6f2f2c", "turn": 0}', NULL, NULL, 'redelivery', '{}', 'chores', '{}', NULL, NULL),
	(62, 'available', 0, 25, NULL, '2027-01-08 06:44:58.55339+07', NULL, '2027-01-08 06:44:58.55339+07', 1, '{"tickets": "AaLyipa0coaOSP/GUuwXvQGi8oqK93Szuaic988l68UB"}', NULL, NULL, 'deliver', '{}', 'deliver', '{}', NULL, NULL);
INSERT INTO hookline.river_leader VALUES
	('2027-01-08 06:44:53.3901+07', '2027-01-08 06:45:08.3901+07', 'vm_2027_01_07T23_44_53_370826', 'default');
INSERT INTO hookline.river_migration VALUES
	('main', 1, '2027-01-08 06:44:52.797178+07'),
	('main', 2, '2027-01-08 06:44:52.808531+07'),
	('main', 3, '2027-01-08 06:44:52.832214+07'),
	('main', 4, '2027-01-08 06:44:52.839645+07'),
	('main', 5, '2027-01-08 06:44:52.855148+07'),
	('main', 6, '2027-01-08 06:44:52.902651+07'),
	('main', 7, '2027-01-08 06:44:52.913401+07'),
	('main', 8, '2027-01-08 06:44:52.92489+07');
INSERT INTO hookline.river_queue VALUES
	('drain', '2027-01-08 06:44:53.402798+07', '{}', NULL, '2027-01-08 06:44:53.402798+07'),
	('chores', '2027-01-08 06:44:53.409605+07', '{}', NULL, '2027-01-08 06:44:53.409605+07'),
	('mail', '2027-01-08 06:44:53.418504+07', '{}', NULL, '2027-01-08 06:44:53.418504+07'),
	('deliver', '2027-01-08 06:44:53.422971+07', '{}', NULL, '2027-01-08 06:44:53.422971+07');
INSERT INTO hookline.sealers VALUES
	('26e326a8-e236-4b4b-aa99-d48b3d5f3dff', '\x7dc6793f', '2027-01-08 06:44:53.370019+07'),
	('4faafce8-3cc6-40e4-8436-873db72a1f6e', '\x7dc6793f', '2027-01-08 06:44:58.016786+07');
INSERT INTO hookline.sessions VALUES
	('\xfe44b5863602e405f33ec9cb9a686bd0c076a802274c6cb0f516d2a8446789bf', NULL, '\x82e17b185d5cdd7102ec1ed50e376581f6d858b3b47bfe077ed1900a2d41b536', '2027-01-08 18:44:53.730823+07'),
	('\x0415cb9935c7bd145ed4643a37edfe25e57b8add516a187a529bda88a11f9604', 'acme', NULL, '2027-01-08 07:44:53.791708+07');
INSERT INTO hookline.source_traffic VALUES
	('01a2f28a-864c-755a-bf76-be72dc281db2', '2027-01-08 06:44:00+07', 202, '', 1, '2027-01-08 06:44:54.385337+07'),
	('01a2f28a-864c-755a-bf76-be72dc281db2', '2027-01-08 06:44:00+07', 401, 'bad signature: it matches no secret; check the secret, and that nothing changes the body on its way', 1, '2027-01-08 06:44:54.386748+07');
INSERT INTO hookline.sources VALUES
	('01a2f28a-864c-755a-bf76-be72dc281db2', 'acme', '{"name": "github", "provider": "github"}', '\x7dc6793f6d5197b9d6499f2f5a9fdf014aacebd715b90946aaa8de5c2d69d0d105c28346fd81106701702258ba2de884a658ea43d8f66b67800e6bbb79b56eff8bee7ede911185f942a0e546e1fc4f0deb21324e4d1cc04670', 1),
	('01a2f28a-8658-7a23-b2d4-bee971bf8732', 'globex', '{"name": "till", "provider": "custom", "rateLimit": 50, "signature": {"header": "X-Signature", "scheme": "hex"}, "expressions": {"event": "data.kind"}}', '\x7dc6793f4c40a6c8ed2fa9eadc535cdf3c4f5f3b791e7a12e85c2b84fe6c6500a22fcee9bc32e58e439f35af8556fdbb776064e0dc0f2adfb49aa95bb994cfef5d16af8e7ac1ea0a4125b721503a68c3c6075142bad6d7fada', 1);
INSERT INTO hookline.statistics VALUES
	('00000000-0000-0000-0000-000000000000', 1, '2027-01-08 06:44:00+07', 10, 10, 0, 10, 0, '{14,0,1,0,1,3,1}', DEFAULT),
	('00000000-0000-0000-0000-000000000000', 60, '2027-01-08 06:00:00+07', 10, 10, 0, 10, 0, '{14,0,1,0,1,3,1}', DEFAULT),
	('01a2f28a-845a-7ccf-9f3a-ef574d18dd69', 1, '2027-01-08 06:44:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-845a-7ccf-9f3a-ef574d18dd69', 60, '2027-01-08 06:00:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-8470-75d8-8507-628dd4a1a789', 1, '2027-01-08 06:44:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-8470-75d8-8507-628dd4a1a789', 60, '2027-01-08 06:00:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-8497-7b03-a991-6909d09c2813', 1, '2027-01-08 06:44:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-8497-7b03-a991-6909d09c2813', 60, '2027-01-08 06:00:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-84b2-7a1f-98be-723d28e891b5', 1, '2027-01-08 06:44:00+07', 1, 0, 0, 0, 0, '{0,0,0,0,0,1}', DEFAULT),
	('01a2f28a-84b2-7a1f-98be-723d28e891b5', 60, '2027-01-08 06:00:00+07', 1, 0, 0, 0, 0, '{0,0,0,0,0,1}', DEFAULT),
	('01a2f28a-84bf-702b-80dd-a6d1d6f45bff', 1, '2027-01-08 06:44:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-84bf-702b-80dd-a6d1d6f45bff', 60, '2027-01-08 06:00:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-84c6-7481-9c72-aed1e592cb0a', 1, '2027-01-08 06:44:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-84c6-7481-9c72-aed1e592cb0a', 60, '2027-01-08 06:00:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-84ca-7e59-9b6b-a79e1b5a73c4', 1, '2027-01-08 06:44:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-84ca-7e59-9b6b-a79e1b5a73c4', 60, '2027-01-08 06:00:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-8648-79ea-9138-ebc7d8812236', 1, '2027-01-08 06:44:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-8648-79ea-9138-ebc7d8812236', 60, '2027-01-08 06:00:00+07', 1, 0, 0, 0, 0, '{1}', DEFAULT),
	('01a2f28a-8a7e-7512-818f-9bba5f9f756d', 1, '2027-01-08 06:44:00+07', 1, 0, 0, 0, 0, '{0,0,0,0,1}', DEFAULT),
	('01a2f28a-8a7e-7512-818f-9bba5f9f756d', 60, '2027-01-08 06:00:00+07', 1, 0, 0, 0, 0, '{0,0,0,0,1}', DEFAULT),
	('01a2f28a-8af7-74b3-b9a8-9cf7cf25ebc5', 1, '2027-01-08 06:44:00+07', 1, 0, 0, 0, 0, '{0,0,1}', DEFAULT),
	('01a2f28a-8af7-74b3-b9a8-9cf7cf25ebc5', 60, '2027-01-08 06:00:00+07', 1, 0, 0, 0, 0, '{0,0,1}', DEFAULT),
	('01a2f28a-8b64-75c1-be1b-46f7ee1f9966', 1, '2027-01-08 06:44:00+07', 0, 1, 0, 1, 0, '{1}', DEFAULT),
	('01a2f28a-8b64-75c1-be1b-46f7ee1f9966', 60, '2027-01-08 06:00:00+07', 0, 1, 0, 1, 0, '{1}', DEFAULT),
	('01a2f28a-8bac-7308-b999-f736eb431965', 1, '2027-01-08 06:44:00+07', 0, 4, 0, 4, 0, '{3,0,0,0,0,0,1}', DEFAULT),
	('01a2f28a-8bac-7308-b999-f736eb431965', 60, '2027-01-08 06:00:00+07', 0, 4, 0, 4, 0, '{3,0,0,0,0,0,1}', DEFAULT),
	('01a2f28a-8c24-72f4-8e13-94bde0184609', 1, '2027-01-08 06:44:00+07', 0, 1, 0, 1, 0, '{1}', DEFAULT),
	('01a2f28a-8c24-72f4-8e13-94bde0184609', 60, '2027-01-08 06:00:00+07', 0, 1, 0, 1, 0, '{1}', DEFAULT),
	('01a2f28a-8c63-726f-91d1-22e78e7814f4', 1, '2027-01-08 06:44:00+07', 0, 4, 0, 4, 0, '{2,0,0,0,0,2}', DEFAULT),
	('01a2f28a-8c63-726f-91d1-22e78e7814f4', 60, '2027-01-08 06:00:00+07', 0, 4, 0, 4, 0, '{2,0,0,0,0,2}', DEFAULT);
INSERT INTO hookline.subscriptions VALUES
	('01a2f28a-8470-75d8-8507-628dd4a1a789', 'acme', 'http://127.0.0.1:19473/asymmetric', '{"events": ["asymmetric.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793f9076f795395db3c49d8b22786cc5ccddf44899cba27529b1ceb6475afe5f5f13f2d5c95160a120c717840f36b0640ece08abbaafd14b4e72cb280c9ac0505c314376ddbe15a6e28e9a7e0e3114843edd1ef0266b198ac5e51c98133fa144d4bb636f46f0a6522def208b24089e3745aa235f3201e02fe850662191646336a4eac84a39659b34f3f9acdeee186e0213bb5b498ae7b0490f094e0e5fa7a4adfdb1166a673b841ba7022801e45e99d3bfef3517f5ef0cd01ad400e93ff5f549328d709d96ccaac6700d7281852e67e4a641d100547c993b2e1c9e', 16, '2027-01-08 06:44:53.868646+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8497-7b03-a991-6909d09c2813', 'acme', 'http://127.0.0.1:19473/filtered', '{"events": ["filtered.*"], "filter": "data.total > 100", "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793fe78f06940e17d119649abdec2b77566a7aa06deaf8c83180e7590018ec3409ace49365e16aab3e4eced68c95d8cfd41e32a272dae42cc020a7f4c311abd56fb793dcb49b7600010ab70d675b305de1310ef39ff971a9e5b58262cd4995444ec4a61aaa332de69ae03acba9994d99568bc8499bd870c0cb035820ddc2ef669d81447b2f0ec00e6129e3fcbdc3d420bd1f67cea7fea79188f30fba09', 19, '2027-01-08 06:44:53.897742+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-84b2-7a1f-98be-723d28e891b5', 'eu/Café 5%', 'http://127.0.0.1:19473/raw', '{"events": ["raw.*"], "format": "raw", "ordered": true, "trusted": true, "idHeader": "X-Request-Id", "signature": {"header": "X-Hub-Signature-256", "scheme": "sha256"}}', '\x7dc6793f90be812ed0a52f56c45e37d5ffe415df80ad1aeca5cff3f240f8a19cb7d3cfd07574b5ed67d20fe9dbbe3deab6e2db77a31e4a47980bfb7ae8dee68aa147fbe303e0f4ce5f23ee5aa1166a20895e8373accc49259678c0b8942f424eac551df1544898a52f506e04cb1d935a092a0a24f84da35ffb3d6b0abdfe3e6f41df9a9215fb4b40590f4ece44b6c11f96dde2cb0087946a43d4', 22, '2027-01-08 06:44:53.934816+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-84bf-702b-80dd-a6d1d6f45bff', 'globex', 'http://127.0.0.1:19473/bare', '{"events": ["bare.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793f325a48a3cc695cf8ad485d53ec37c5bab949721ccf9b3928e842763e3e50bbb32b8528e8c64a16a5648932bfa68ac7f865693e86c15d4447b24cd957f737b2c2391987fe8afb19edc4cca8c95b96ac1bb4952707c23cd94fb4cd19e791459aeb6d190e4f29d71414e69764aea50d6c301b10cd1b27489ff25bc993b3789c4abf1fda748ef1ac59066a', 25, '2027-01-08 06:44:53.948451+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-84c6-7481-9c72-aed1e592cb0a', 'initech ', 'http://127.0.0.1:19473/spaced', '{"events": ["spaced.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793f3c982b55e759cb05a8e4455e320b6378a7aecdc45f3a7447c8200cf9c41b52e8bfc1f1bbc5b1bb376755d28f8e8895a918f9cb2cdba496ce7a9250c2e2e8938cec11d5841f42278c975e1f8aeb633d774eb4ef20ba0cfaf20e8b2841937708fd3482e47c93c3619647f419b795bd0c61b022543e3d43add3e86475bd064a0558fd9be183f8e8d1821dd048c558b18b30670d6c2e7839', 28, '2027-01-08 06:44:53.953108+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-84ca-7e59-9b6b-a79e1b5a73c4', 'acme', 'http://127.0.0.1:19473/headers/orders', '{"events": ["headers.*"], "format": "envelope", "ordered": true, "timeout": "20s", "trusted": true, "metadata": {"team": "billing"}, "rateLimit": 100, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}, "description": "Orders", "maxInFlight": 5, "retrySchedule": ["1s", "1m"]}', '\x7dc6793f7da249d4406c01aae271a3596825acf74e5357a5c849d7da54ca67c0290e52a4f16bb30aa3225b2223bf9bd478b4986966edaf502c17735cf9db3bad4a706c611f78eb71a1af9ef35df60ef68db472960a0d99e0e542ced1b37f6521f5938b9a51c465b6fe1e97b1ee6d297a1e3c82b4bbe79784de5dcea4268b195de5e3f53305087152d494712d48be130f1eff2f85bdac3831ceb79397f2764bb223cd60464f01ab16eed9278cff8bc18dcfd3dc5a67d691bdc7709ca9d44fda631cfffed5703759e66a68f80a073c61e4d33f5f793603643489cb22bd18d9fa5b7b63c4c3419549b046722b2928d49b4f090cdaeaa64a8d50344c5d5178eaac794556f0ecccde', 31, '2027-01-08 06:44:53.961341+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-845a-7ccf-9f3a-ef574d18dd69', 'acme', 'http://127.0.0.1:19473/rotated', '{"events": ["rotated.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793fdb428524f83cc2c61e774a9d48b179a96b6fe1995285b1dcfa88edf58f1bb2dccd1baa6b4a8172673d19a2a26a88d791063379b628fbfc79ef0501c00309bd041b1bddca22a223a303bbcf4857fc42bfc5e2b3da4c201a4aa1d8bae2de83a53b2cc45fc3bed999328a0690ae6dfc7098242677ae3f5b85425ad6a9e1de6ada716ac77d405057bed60720913b9518d87dc1626f8bb8d40b58c64a51f49f1457d42a03965afb681878734736ef5e9e44de370879d96906dd1467b4c976bf010749b8d10015bec8818cda8aa114cba1722a15d42f320f512858e2920bff2b88693e28c5394c1ac4337c26a4a7578f23a6b4ff1ef0b5b222a0fcedd849', 32, '2027-01-08 06:44:53.847295+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8648-79ea-9138-ebc7d8812236', 'acme', 'http://127.0.0.1:19473/github', '{"events": ["github.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793fafaa3f501e314a9edfe803fb1858b16502c2be346da8ca687a768d64827505c8141fab09a09f423dadc771764a4b029718769d469671ddb38a5fb17c9e480c67ebdc325387f7c60a3780c0f547d3609f4284071f3f7b4dac002ecdde6d5a321cc4fba9fa6ca82cc3f40863b776a3e320f1b4beb801c649fba86c685db11879329eb6ce9804c1845e819cdbd883ee9e4c7a281d4035f57d470e', 35, '2027-01-08 06:44:54.334494+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8a7e-7512-818f-9bba5f9f756d', 'globex', 'http://127.0.0.1:19473/deleted', '{"events": ["deleted.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793fa72f2e24d0d749468932318bab82f71ef32341399eb60f75506b6cba5d735b93d3c09a6c0404a68ebc2f87da45a78091f9bfb6fb97c6acacecf12d8b7506ab8326c5f2a09ef55c2a10a233059aeb962b6f71fe0f8c44ebcaf5e2826d2dbf73', 41, '2027-01-08 06:44:55.415959+07', 'deleted', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8af7-74b3-b9a8-9cf7cf25ebc5', '	erased 01a2f28a-8af7-74b3-b9a8-9cf7cf25ebc5', '', '{}', '\x7dc6793ff14a485f60de8a7b1559f9260803a7d52f7719ef3ffd81ab97e589e5f5a4c006a4c6a834c4afd9e01433784d30422284f8f935d1c0848215e344f70d5a971c6c80', 95, '2027-01-08 06:44:55.540856+07', 'deleted', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8b58-7a54-ae85-526758b92e10', 'hookline', 'http://127.0.0.1:19473/operator', '{"events": ["hookline.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793fac369685c27686c27952a022049e345b6924af71fdf3fe08b3e68195b43c39b20e22f725c2c83e76a88bbeb97c639a98ad9c53065bc8f2606a18d060ab2945cc75f27fd99fbcdd258628818e646a32e64935ccd5fda2e0df4456ec69e27fd7639d85dd5d4dfe8a832044587cc08d4d4f964bfde7f3732268f8855771c7cd13f7a60db1892a48183382db3b77a861499f209d7e5c7d8ef5ba1d9fb0', 47, '2027-01-08 06:44:55.638899+07', 'paused', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8b64-75c1-be1b-46f7ee1f9966', 'acme', 'http://127.0.0.1:19473/slack/services/T01/B02/q8ZrT1uVb3KxN0aLw9Yg4Hc7', '{"events": ["slack.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793f6a4e43488233c7595c3465c6da5d9bfd7c4e587ecde90015f4582dd2185dec17ec4a1660e0f2043e350aec232fa5034abe7ba3579182317a04aeab3c41ff1465eabe027eef8542ff4ea9561b1bfa30d37164c39fc6fa184cb93fe6ab9e3cbd33f8a6b62eb749662f1f5fda632c5772e19e73edcff9fefbf3bd4bbd17bf8cdaf361802f97a3d9ec206c1e4e64f5c96d2ae383435cfcb83e138384154d65dd5030c8547e2aaf7c2a6fa2af88d9a88b3b608210f70a3c9e586ca2aa234a3195a6a63519', 50, '2027-01-08 06:44:55.650503+07', 'active', '', '2027-01-08 06:44:55.702363+07', 1, 0, '{}', NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8bac-7308-b999-f736eb431965', 'globex', 'http://127.0.0.1:19473/echo', '{"events": ["echo.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793f4d495249116e41f7e8b288a17c677cbc604d9de609582d512119c669c548530c1599d40d3852ad4dcdb028deba321dafa9791d11c0ca365a0729ba23ab5a3c78d7596d930f6562c9ad7e8df67f8b62740c38837369e556c278cb1444e20b79a3e0a57a2533a704f609ac93cab67474fc7d28a821be62ac9e35b2a4690b12a0d3488481428a402876be3e22a1a38e132dcd4611f3c3de664dd9d19d425b0f80696b92aac498346df3c48d204f8b37532897030a0b5add5bac853477d68b8b5fe3d7d9fbbf3160bd9896722542c57e5395ca9f72', 53, '2027-01-08 06:44:55.721803+07', 'active', '', '2027-01-08 06:44:55.739212+07', 4, 0, '{}', NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8c24-72f4-8e13-94bde0184609', 'acme', 'http://127.0.0.1:19473/disabled', '{"events": ["disabled.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793f00cb6a9b696743973405ead73aef3dae3d6eb145f0d226a20662e4b289ee2a753f536a90791372cd75f7898e54b6d8961a0503aeeb5e5db4bd13e96dccad32ccd7d6bbc648938a8598a62d844bf941b0e13a213a032583e15a297a8ad61f8cdb8503d9220d0f6834720e819f6fa1a7108d85f1f0cbbee51c2ab1cbb841209137b7895fab669584f87192efda756b88b59d217b6d48c2e0eabd492d', 56, '2027-01-08 06:44:55.842664+07', 'disabled', 'gone', '2027-01-08 06:44:55.86338+07', 1, 0, '{}', NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8c63-726f-91d1-22e78e7814f4', 'globex', 'http://127.0.0.1:19473/redelivery', '{"events": ["redelivery.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793f2dc26e576bf453fc3b11b943bcab72661e65e3341a6352cac7959d718d2fcee3f9c8ef9cdbb7d49ab5dc96502eddaafdb78338cd20da3b1694f9764580820412712d13c0e9cfe5159127230c556f3096d70b461350087a36c6911e6035d62bfd30e5f4a7c6de15f6d686165af3abe1ba2001011bf4cd1a99e843325a0041c00b55d84a6bc5fdbb060293d1f0a5bfa856649a76b39be1e77f85010a1258', 59, '2027-01-08 06:44:55.905477+07', 'active', '', '2027-01-08 06:44:55.932998+07', 4, 0, '{}', NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8fb2-7e09-943b-d9288bedd44a', 'hooli', 'http://127.0.0.1:19473/deferred', '{"events": ["deferred.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793fdf2c8eb1174d68b6fd5577b09ed041a42f83c8e0bcc367e29ddef3d27bacdd14b929d55bdf34c7a916eff11beecb99ae02ec5abcdba1e21124c3bfa45de4e4b5dcffb9081f10c55db44173696a9482fe07203161c15387fd86915ee09f1caca2fb72eca1cc1e42dfee02e07b09a0f97b4daf09187517e85e27975326717891896f1bb3d127d576dce5ec64b8206ce5e06a4edffc8e886e9bbf6e33', 62, '2027-01-08 06:44:56.7483+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8fbf-7c15-881f-62bd56ede696', 'hooli', 'http://127.0.0.1:19473/unmatched', '{"events": ["slow"], "filter": "data.exists(x, x == 1)", "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793f7cf238322d63cd9bbd5640acc1592049cc3ea36b925fd810831b52a58a60778da1539165ab892c36169eb978b7412aa05488733f637dcbce8ce014d14cc1da55fb5eeadc6b33dc179d6b3a4469e449a67ce0d0401285ff8c9ab55527990a396153281b46577a854a53addaf1be027be886e771637ab88e6457606f5e6ab5d8136e9e9ec891ccd7d66e62740cfc408158117789190bca65eccbcc9299', 65, '2027-01-08 06:44:56.766593+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8fd5-771a-b5de-d837e82f891e', 'hooli', 'http://127.0.0.1:19473/unmatched', '{"events": ["slow"], "filter": "data.exists(x, x == 1)", "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793f605e40f09683cdeb80e6e5235eb560fd58327baf9a05d716f9a3099889c283133d19e81100ee24f1b0937a06e7c8a819445fe9e7c9c559673cb3b86cc37e007fb9b12a24a82495d857d983818f0e4da9d6ea22a86c0623221db45ff2692a66d3cdb230001210e6c0e4ef4394e502eb6ffb229af7a135275410a1306d27e9f94d5bd46f85dc373c39d839cf6f012164a3271625e1fa260cf63480ab1a', 68, '2027-01-08 06:44:56.782815+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8fe5-78cd-8ab2-aad7ffbdf063', 'hooli', 'http://127.0.0.1:19473/unmatched', '{"events": ["slow"], "filter": "data.exists(x, x == 1)", "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793fe15a500a03de5503eb457166ad25a37fcf7df6c9ccba78206494a4248816dee738c31c242c10e92b2c0d66a9efd07444a6c437f6e986b32c9414eaf0277c4922b46aeffed8328f4b406fc73f00d07f37916fa233c8f2c12beaf9579db2458395171a4aefcad68c07a3dacc74ed10f79aa20f5240a182de18c61bf9617dab4fe225ee9d0b64cc9339b4209a3f8dd0ee256500e4834cb2f17c9b29fb98', 71, '2027-01-08 06:44:56.794846+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8ff0-7594-8506-a5bb0be4d8bf', 'hooli', 'http://127.0.0.1:19473/unmatched', '{"events": ["slow"], "filter": "data.exists(x, x == 1)", "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793fb426b02faf300fc5999028f063116e388d2afe0fbe669ead5662a37d7b3981a56faa133a8d74dbbf2d2f07eb9f8b3580532549f96ce8b7aacaa5663cbc70a2b07019c1341ecaed3c8fa29522f278a392e65f82ec54ec7cadbbe42a325bcd0e957734b26923bf75df6d5a3b705de53aebff4f8731d958abaa4a7cd786cc6ef4e949512557cfdf613d2208a55c7d46759ce4f94fb436440ecab6d15e43', 74, '2027-01-08 06:44:56.813629+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-8ff9-7211-a5ac-47fae2f21748', 'hooli', 'http://127.0.0.1:19473/unmatched', '{"events": ["slow"], "filter": "data.exists(x, x == 1)", "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793f4e9803598855edfd85b5796ee830d71737f61ba536dc02774b88e32053c6f420359cb112f17fafc94c96f0f42b29cca897f15a2aa48d09ee7feedddc6132e20ccd97e71e8d746f60af4863123238bd274d74f7b46b0979a6e3441eefaba9b387108c880ce6aa1e7ee73bf8434020d55b6abab43889b02586a0f8eb3adccf2ca9386d3e5139936a4c7c35b07807c3f85ff5ccde8daf4368be62ad5ebe', 77, '2027-01-08 06:44:56.820833+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-9006-702c-af9c-0ecf9739638b', 'hooli', 'http://127.0.0.1:19473/unmatched', '{"events": ["slow"], "filter": "data.exists(x, x == 1)", "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793f42b7fd6a535d4721ae83a7dd79928bad8bafbc9cfcb20a7fd596c25cf0467f30908c0606fcf2cbd8d92c0927a3113a32a1801ee267caa627730052fb14a2ea6f9f5eea287262badc3e928b96b16f34fc998defebf4251aa7dd5874f9ef092744518c61e6b5a415c6a203f41e0089882da4b33cad08a05f4e27ab4b7a90451a3f12f9832dabd7b72dacf47bea1416e170f0eed7ea978c53e778b34c90', 80, '2027-01-08 06:44:56.832075+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-910f-74c8-b64c-f3a18d9d9547', 'acme', 'http://127.0.0.1:19473/paused', '{"events": ["paused.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793fae68b7e0fb39bb7c8fa4342acb14e18676d397ceb0a2f7a86c89a0300cff88a6a6ec419a2685289fb1115060ac15ba9b922e7dc6086cb0ab40f4c58b026995a874e3ddaa2e8d36fa6a22c77d68682f7d53b274a8f3135a03cc73e1ab2f7633a44b43354efd94310f3331d95a38f2fe5a179378de7fb457e143d4b82c15501a92e2a08330b11e9ede8f61cf22e9ebf9555afeb8b866fb9d4e1c', 83, '2027-01-08 06:44:57.090036+07', 'paused', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-9183-7971-80c3-b565ace6aa56', 'acme', 'http://127.0.0.1:19473/claimed', '{"events": ["claimed.*"], "format": "envelope", "ordered": true, "timeout": "30s", "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793fe75eddc69f18614c6e37e0ec31d2238af473096efa5d5d87dfa85e902e03c5b07258ab608f764e4e8faa3e302cf1749a7ba02eae8311de99ad6be58d3e541d85b61643e344ff5e859ab7e85468cbb9ad4a26dc60a956d9764b7d63d73fd05855e98d3566667d1531b342c0161c7e2464ee48d2e81c06ed1e55d6ca9bcb29378b46c95e9ed218f585f2e84b29e37bc9f8dab96ed07ad76b14395e', 86, '2027-01-08 06:44:57.20414+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-91e6-7989-bc64-fdc3c05bd207', 'acme', 'http://127.0.0.1:19473/retrying', '{"events": ["retrying.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}, "retrySchedule": ["5s", "5s"]}', '\x7dc6793ff7bc20c0bd940d71b4119bfa581ede05e7f2a5ff9d42f109b2cd5b046eb07ed58b6dc3d12b8edd9773aebd62a19002fe40dfdfd87754ca439916e506f7f95882480f994f68797346d6449bd1dbec424ecb9798126b2a5ef9e4e535bfd6076bb4c39a0d8568b1ce0d45997c8f0844b250cf18d15dfc6eb27c4b9d6ea110b23f794e1382660269e3e41892d1f45892f59f56b6358a373b959b00850e', 89, '2027-01-08 06:44:57.31182+07', 'active', '', '2027-01-08 06:44:57.366659+07', 1, 1, '{01a2f28a-91ee-7958-a69a-f90384c06b27}', NULL, NULL, NULL, DEFAULT, NULL, NULL),
	('01a2f28a-9680-7a7d-8426-0eb20eb31a32', 'acme', 'http://127.0.0.1:19473/scheduled', '{"events": ["scheduled.*"], "format": "envelope", "ordered": true, "trusted": true, "signature": {"header": "X-Webhook-Signature", "scheme": "sha256"}}', '\x7dc6793fa7d794fe86e399244896d83fa44d79e224fdac413deac3de5eeae75900b4245a696dfced1b63b212870bc691edbf0028366e5e17ec6747676df20a3851b5ff4332041dcfc195e5d7278663ac94388c9d3ee8c9169fb8b9b0c264a6cf7f53e597451160b4a4320544d6fedac6ee52084ff2c7e7bf390fd606b1728b63170802451865570a8e17e08b15d0cf6a24e957c016065fb34d5aaeeda67322af', 94, '2027-01-08 06:44:58.494737+07', 'active', '', NULL, 0, 0, NULL, NULL, NULL, NULL, DEFAULT, NULL, NULL);
INSERT INTO hookline.test_budgets VALUES
	('acme', '2027-01-08 06:44:55.313354+07');
SELECT pg_catalog.setval('hookline.files_position_seq', 1, true);
SELECT pg_catalog.setval('hookline.leases_id_seq', 1, true);
SELECT pg_catalog.setval('hookline.listener_events_position_seq', 2, true);
SELECT pg_catalog.setval('hookline.migrations_id_seq', 9, true);
SELECT pg_catalog.setval('hookline.outbox_id_seq', 22, true);
SELECT pg_catalog.setval('hookline.river_job_id_seq', 62, true);
SELECT pg_catalog.setval('hookline.river_notification_id_seq', 1, false);
SELECT pg_catalog.setval('hookline.versions', 95, true);
ALTER TABLE ONLY hookline.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (delivery, number);
ALTER TABLE ONLY hookline.audit_log
    ADD CONSTRAINT audit_log_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.backlogs
    ADD CONSTRAINT backlogs_pkey PRIMARY KEY (subscription);
ALTER TABLE ONLY hookline.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.encryption_keys
    ADD CONSTRAINT encryption_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.event_types
    ADD CONSTRAINT event_types_pkey PRIMARY KEY (name);
ALTER TABLE ONLY hookline.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (head, digest);
ALTER TABLE ONLY hookline.finished_deliveries
    ADD CONSTRAINT finished_deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.keys
    ADD CONSTRAINT keys_digest_key UNIQUE (digest);
ALTER TABLE ONLY hookline.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.listener_events
    ADD CONSTRAINT listener_events_pkey PRIMARY KEY (listener, event_id);
ALTER TABLE ONLY hookline.listeners
    ADD CONSTRAINT listeners_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (subscription);
ALTER TABLE ONLY hookline.ordering_keys
    ADD CONSTRAINT ordering_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.outbox_deferred
    ADD CONSTRAINT outbox_deferred_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.outbox_rejections
    ADD CONSTRAINT outbox_rejections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.pending_deliveries
    ADD CONSTRAINT pending_deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.portal_links
    ADD CONSTRAINT portal_links_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY hookline.redeliveries
    ADD CONSTRAINT redeliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.redelivery_cursors
    ADD CONSTRAINT redelivery_cursors_pkey PRIMARY KEY (redelivery, subscription);
ALTER TABLE ONLY hookline.retained_events
    ADD CONSTRAINT retained_events_pkey PRIMARY KEY (event_id);
ALTER TABLE ONLY hookline.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY hookline.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY hookline.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY hookline.sealers
    ADD CONSTRAINT sealers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY hookline.source_traffic
    ADD CONSTRAINT source_traffic_pkey PRIMARY KEY (source, minute, status, cause);
ALTER TABLE ONLY hookline.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.statistics
    ADD CONSTRAINT statistics_pkey PRIMARY KEY (subscription, minutes, start);
ALTER TABLE ONLY hookline.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookline.test_budgets
    ADD CONSTRAINT test_budgets_pkey PRIMARY KEY (customer);
CREATE INDEX audit_log_action ON hookline.audit_log USING btree (action, id);
CREATE INDEX audit_log_actor ON hookline.audit_log USING btree (actor, id);
CREATE INDEX audit_log_customer ON hookline.audit_log USING btree (customer, id);
CREATE INDEX audit_log_subject ON hookline.audit_log USING btree (subject, id);
CREATE INDEX backlogs_due ON hookline.backlogs USING btree (due_at) WHERE (claimed_by IS NULL);
CREATE INDEX customers_created ON hookline.customers USING btree (created_at, id);
CREATE INDEX dead_letters_subscription ON hookline.dead_letters USING btree (subscription, id);
CREATE INDEX dead_letters_unnoticed ON hookline.dead_letters USING btree (id) WHERE (NOT noticed);
CREATE INDEX erasures_customer ON hookline.erasures USING btree (customer);
CREATE INDEX events_customer ON hookline.events USING btree (customer, id);
CREATE INDEX events_event ON hookline.events USING btree (event, id);
CREATE INDEX events_external_id ON hookline.events USING btree (external_id) WHERE (external_id IS NOT NULL);
CREATE UNIQUE INDEX events_idempotency_key ON hookline.events USING btree (idempotency_key, customer) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX events_ordering_key ON hookline.events USING btree (ordering_key, id) WHERE (ordering_key IS NOT NULL);
CREATE INDEX finished_deliveries_subscription ON hookline.finished_deliveries USING btree (subscription, id);
CREATE INDEX finished_deliveries_unsent ON hookline.finished_deliveries USING btree (status, id) WHERE (status <> 'succeeded'::text);
CREATE INDEX keys_customer ON hookline.keys USING btree (customer) WHERE (customer IS NOT NULL);
CREATE INDEX listener_events_order ON hookline.listener_events USING btree (listener, "position");
CREATE INDEX listeners_customer ON hookline.listeners USING btree (customer);
CREATE INDEX notices_open ON hookline.notices USING btree (subscription) WHERE ((incident <> ''::text) OR new_dead_letters);
CREATE INDEX outbox_deferred_customer ON hookline.outbox_deferred USING btree (customer, "position");
CREATE INDEX outbox_xid ON hookline.outbox USING btree (xid);
CREATE INDEX pending_deliveries_due ON hookline.pending_deliveries USING btree (subscription, held, due_at);
CREATE INDEX pending_deliveries_order ON hookline.pending_deliveries USING btree (ordering_key, "position") WHERE (ordering_key IS NOT NULL);
CREATE INDEX redeliveries_customer ON hookline.redeliveries USING btree (customer, id);
CREATE INDEX redeliveries_finished ON hookline.redeliveries USING btree (finished_at);
CREATE INDEX redelivery_cursors_due ON hookline.redelivery_cursors USING btree (redelivery, due_at);
CREATE INDEX retained_events_since ON hookline.retained_events USING btree (since);
CREATE INDEX river_job_kind ON hookline.river_job USING btree (kind);
CREATE INDEX river_job_prioritized_fetching_index ON hookline.river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON hookline.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON hookline.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND hookline.river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON hookline.river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON hookline.river_notification USING btree (topic, id);
CREATE INDEX sources_customer ON hookline.sources USING btree (customer, id);
CREATE INDEX statistics_start ON hookline.statistics USING btree (minutes, troubled, start);
CREATE UNIQUE INDEX subscriptions_customer ON hookline.subscriptions USING btree (customer, substr(uuid_send(id), 13));
CREATE INDEX subscriptions_deleted ON hookline.subscriptions USING btree (retained_at) WHERE (status = 'deleted'::text);
CREATE INDEX subscriptions_stopped ON hookline.subscriptions USING btree (status, id) WHERE (status = ANY (ARRAY['paused'::text, 'disabled'::text]));
CREATE INDEX subscriptions_troubled ON hookline.subscriptions USING btree (id) WHERE ((status = 'disabled'::text) OR ((status = 'active'::text) AND (failing_since IS NOT NULL)));
CREATE TRIGGER changed AFTER INSERT OR DELETE ON hookline.listeners FOR EACH ROW EXECUTE FUNCTION hookline.reroute();
CREATE TRIGGER changed BEFORE UPDATE ON hookline.subscriptions FOR EACH ROW WHEN (((old.settings <> new.settings) OR (old.credentials <> new.credentials) OR (new.status = 'deleted'::text))) EXECUTE FUNCTION hookline.raise_versions();
CREATE TRIGGER created BEFORE INSERT ON hookline.subscriptions FOR EACH ROW EXECUTE FUNCTION hookline.raise_versions();
ALTER TABLE ONLY hookline.keys
    ADD CONSTRAINT keys_customer_fkey FOREIGN KEY (customer) REFERENCES hookline.customers(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookline.listeners
    ADD CONSTRAINT listeners_customer_fkey FOREIGN KEY (customer) REFERENCES hookline.customers(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookline.notices
    ADD CONSTRAINT notices_subscription_fkey FOREIGN KEY (subscription) REFERENCES hookline.subscriptions(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookline.portal_links
    ADD CONSTRAINT portal_links_customer_fkey FOREIGN KEY (customer) REFERENCES hookline.customers(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookline.redelivery_cursors
    ADD CONSTRAINT redelivery_cursors_redelivery_fkey FOREIGN KEY (redelivery) REFERENCES hookline.redeliveries(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookline.sessions
    ADD CONSTRAINT sessions_customer_fkey FOREIGN KEY (customer) REFERENCES hookline.customers(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookline.source_traffic
    ADD CONSTRAINT source_traffic_source_fkey FOREIGN KEY (source) REFERENCES hookline.sources(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookline.sources
    ADD CONSTRAINT sources_customer_fkey FOREIGN KEY (customer) REFERENCES hookline.customers(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookline.test_budgets
    ADD CONSTRAINT test_budgets_customer_fkey FOREIGN KEY (customer) REFERENCES hookline.customers(id) ON DELETE CASCADE;
REVOKE ALL ON FUNCTION hookline.publish(customer text, event text, data json, idempotency_key text, ordering_key text) FROM PUBLIC;
