-- +goose Up

-- The provider's request headers that a source keeps, by lower-case name. Null for other events.
ALTER TABLE hookline.events ADD COLUMN provider_headers jsonb;

-- HOOKLINE_MAX_PAYLOAD_BYTES of the node that started last, for hookline.publish.
CREATE TABLE hookline.publish_limit (
    singleton         boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    max_payload_bytes integer NOT NULL
);

CREATE FUNCTION hookline.format_byte_limit(limit_bytes integer) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN limit_bytes % 1048576 = 0 THEN (limit_bytes / 1048576)::text || ' MiB' ELSE limit_bytes::text || ' bytes' END;

-- The checks are those of model.Event's validation and CheckSize; a property test compares the two.
-- Backslashes appear only in E'' strings, because the caller's standard_conforming_strings applies here.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION hookline.publish(customer text, event text, data json, idempotency_key text DEFAULT NULL, ordering_key text DEFAULT NULL)
    RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    control CONSTANT text := E'[\\u0001-\\u001f\\u007f-\\u009f]';
    body    CONSTANT text COLLATE "C" := data::text;
    size    integer := octet_length(body);
    fault   text;
    outline text COLLATE "C"; -- the data without its strings
    max_size integer := 1024; -- the minimum of the setting, so that small data needs no lookup
BEGIN
    IF size > max_size THEN
        max_size := coalesce((SELECT max_payload_bytes FROM hookline.publish_limit), 1048576);
    END IF;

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
        WHEN size > greatest(16777216, max_size + 3145728) OR size > max_size -- too large even without whitespace
                AND octet_length(replace(replace(replace(replace(body, ' ', ''), E'\n', ''), E'\t', ''), E'\r', '')) > max_size
            THEN format('data: is %s bytes; the limit is %s', size, hookline.format_byte_limit(max_size))
    END;

    -- Most data is too small, and has too few brackets, to exceed a limit.
    IF fault IS NULL AND (size > max_size OR size > 400 AND size - octet_length(replace(replace(body, '{', ''), '[', '')) > 200) THEN
        outline := regexp_replace(replace(replace(body, E'\\\\', ''), E'\\"', ''), '"[^"]*"', '', 'g');
        size := size - octet_length(outline) + octet_length(translate(outline, E' \t\n\r', ''));
        IF size > max_size THEN
            fault := format('data: is %s bytes; the limit is %s', size, hookline.format_byte_limit(max_size));
        ELSE
            outline := translate(outline, '{}[] ,:.+-0123456789Eaeflnrstu' || E'\t\n\r', '()()');
            FOR level IN 1..200 LOOP -- each iteration removes the innermost nesting level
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
