-- +goose Up

-- Events that the application has committed and no node has relayed yet.
CREATE TABLE hookline.outbox (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    xid             xid8 NOT NULL DEFAULT pg_current_xact_id(), -- finds the rows that commit out of id order
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    customer        text NOT NULL,
    event           text NOT NULL,
    idempotency_key text,
    ordering_key    text,
    traceparent     text,
    data            text NOT NULL
) WITH (toast_tuple_target = 8160, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

-- ANALYZE would store samples of payloads in pg_statistic.
ALTER TABLE hookline.outbox ALTER data SET STATISTICS 0, ALTER data SET STORAGE EXTERNAL;

CREATE INDEX outbox_xid ON hookline.outbox (xid);

-- The lowest id in the outbox, given that the snapshot could see no row below next_id. "+ 0" stops the planner from
-- using the primary key. The upper bound on xid excludes rows restored from a server with higher transaction ids.
-- +goose StatementBegin
CREATE FUNCTION hookline.outbox_floor(seen pg_snapshot, next_id bigint) RETURNS bigint LANGUAGE plpgsql STABLE
    SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
BEGIN
    RETURN least(
        (SELECT id FROM hookline.outbox WHERE id >= next_id ORDER BY id LIMIT 1),
        (SELECT min(id + 0) FROM hookline.outbox WHERE xid >= pg_snapshot_xmax(seen) AND xid < pg_snapshot_xmax(pg_current_snapshot())),
        (SELECT min(id + 0) FROM hookline.outbox WHERE xid = ANY(ARRAY(SELECT pg_snapshot_xip(seen)))));
END $$;
-- +goose StatementEnd

-- Events that were removed from the outbox and are deferred because their customer's filters are slow.
CREATE TABLE hookline.outbox_deferred (
    id              uuid PRIMARY KEY,
    position        bigint NOT NULL, -- its id in the outbox
    size            integer NOT NULL,
    customer        text COLLATE "C" NOT NULL,
    event           text NOT NULL,
    idempotency_key text NOT NULL,
    ordering_key    text NOT NULL,
    traceparent     text NOT NULL,
    data            bytea NOT NULL -- compressed, then encrypted
);

CREATE INDEX outbox_deferred_customer ON hookline.outbox_deferred (customer, position);

CREATE TABLE hookline.outbox_rejections (
    id              uuid PRIMARY KEY,
    customer        text COLLATE "C" NOT NULL,
    event           text NOT NULL,
    idempotency_key text NOT NULL,
    ordering_key    text NOT NULL,
    cause           bytea NOT NULL, -- encrypted, because a schema validation error may quote the payload
    data            bytea NOT NULL  -- compressed, then encrypted
);

-- The checks are those of model.Event's validation; a property test compares the two.
-- Backslashes appear only in E'' strings, because the caller's standard_conforming_strings applies here.
-- +goose StatementBegin
CREATE FUNCTION hookline.publish(customer text, event text, data json, idempotency_key text DEFAULT NULL, ordering_key text DEFAULT NULL)
    RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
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
END $$;
-- +goose StatementEnd

REVOKE ALL ON FUNCTION hookline.publish FROM PUBLIC;
