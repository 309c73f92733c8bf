-- +goose Up

-- A resume that is still moving dead letters to the queue. Its writers lock the subscription's row.
CREATE TABLE hookline.resumes (
    subscription uuid PRIMARY KEY,
    next_id      uuid NOT NULL,   -- the lowest dead letter that is still to be moved
    activate     boolean NOT NULL -- false if a pause came later
);

-- A change of the setting "ordered" that is still being applied to pending deliveries.
CREATE TABLE hookline.ordering_changes (
    subscription uuid PRIMARY KEY,
    ordered      boolean NOT NULL,
    changed_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The last delivery that was given its ordering key, if ordered.
    last_due_at  timestamptz,
    last_id      uuid
);

-- +goose StatementBegin
CREATE FUNCTION hookline.record_ordering_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO hookline.ordering_changes (subscription, ordered) VALUES (NEW.id, NEW.settings->'ordered' = 'true')
    ON CONFLICT (subscription) DO UPDATE SET ordered = excluded.ordered, changed_at = excluded.changed_at, last_due_at = NULL, last_id = NULL;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- A trigger also records the changes that a node of the previous version makes.
CREATE TRIGGER ordering_changed AFTER UPDATE OF settings ON hookline.subscriptions
    FOR EACH ROW WHEN (OLD.settings->'ordered' <> NEW.settings->'ordered')
    EXECUTE FUNCTION hookline.record_ordering_change();

-- The previous version left deliveries blocked when ordering was disabled.
INSERT INTO hookline.ordering_changes (subscription, ordered)
SELECT id, false FROM hookline.subscriptions s
WHERE settings->'ordered' = 'false' AND EXISTS (SELECT FROM hookline.pending_deliveries WHERE subscription = s.id AND held = true);
