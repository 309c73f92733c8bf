-- +goose Up

-- A listener is one of its customer's cached routes, so publishing finds it without an extra query.
CREATE TABLE hookline.listeners (
    id        uuid PRIMARY KEY,
    customer  text COLLATE "C" NOT NULL REFERENCES hookline.customers ON DELETE CASCADE,
    events    jsonb NOT NULL, -- patterns
    polled_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX listeners_customer ON hookline.listeners (customer);

-- +goose StatementBegin
CREATE FUNCTION hookline.reroute() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE hookline.customers SET version = nextval('hookline.versions') WHERE id = coalesce(NEW.customer, OLD.customer);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER changed AFTER INSERT OR DELETE ON hookline.listeners FOR EACH ROW EXECUTE FUNCTION hookline.reroute();

-- The events that a listener has yet to receive. Each row commits with its event and is kept until the listener
-- acknowledges it. A cursor would not work, because ids commit out of order. With a foreign key, the deletion of a
-- listener could fail a concurrent publish.
CREATE TABLE hookline.listener_events (
    listener uuid NOT NULL,
    event_id uuid NOT NULL,
    due_at   timestamptz NOT NULL,
    position bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (listener, event_id)
);

CREATE INDEX listener_events_order ON hookline.listener_events (listener, position);
