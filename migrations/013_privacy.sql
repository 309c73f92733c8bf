-- +goose NO TRANSACTION
-- +goose Up

-- The concurrent index build cannot run in a transaction, so every statement is safe to repeat.

-- Subscriptions whose URL may be stored with a token in its path: see history.RedactStoredURLs. It has
-- no foreign key, as a notice can outlive its subscription.
CREATE TABLE IF NOT EXISTS hookline.url_redaction_queue (subscription uuid PRIMARY KEY);

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION hookline.enqueue_url_redaction() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO hookline.url_redaction_queue VALUES (NEW.id) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE OR REPLACE TRIGGER url_written AFTER INSERT OR UPDATE OF url, credentials ON hookline.subscriptions
    FOR EACH ROW EXECUTE FUNCTION hookline.enqueue_url_redaction();

INSERT INTO hookline.url_redaction_queue
    SELECT id FROM hookline.subscriptions
    UNION SELECT substr(subscription, 5)::uuid FROM (
        SELECT ordering_key FROM hookline.events WHERE customer = 'hookline'
        UNION SELECT args #>> '{about,subscription}' FROM hookline.river_job WHERE kind = 'mail'
    ) notices (subscription) WHERE subscription ~ '^sub_[0-9a-f]{32}$'
    ON CONFLICT DO NOTHING;

-- The parts of matched and skipped whose events were not yet due. A customer is shown the rest.
ALTER TABLE hookline.redeliveries
    ADD IF NOT EXISTS scheduled_matched bigint NOT NULL DEFAULT 0,
    ADD IF NOT EXISTS scheduled_skipped bigint NOT NULL DEFAULT 0;

-- The highest sample of backlog without the deliveries that wait for deliverAt. Null in older rows.
ALTER TABLE hookline.statistics ADD IF NOT EXISTS due_backlog bigint;

-- Finds in one lookup whether a customer has an event that is not yet due. An interrupted build
-- leaves an invalid index.
DROP INDEX CONCURRENTLY IF EXISTS hookline.events_scheduled;
CREATE INDEX CONCURRENTLY events_scheduled ON hookline.events (customer, deliver_at) WHERE deliver_at IS NOT NULL;
