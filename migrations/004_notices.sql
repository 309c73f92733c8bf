-- +goose Up

-- The notices that have been published for a subscription: model.NotificationState.
CREATE TABLE hookline.notices (
    subscription         uuid PRIMARY KEY REFERENCES hookline.subscriptions ON DELETE CASCADE,
    incident             text NOT NULL DEFAULT '',
    opened_at            timestamptz,
    well_since           timestamptz,
    recovered_at         timestamptz,
    new_dead_letters     boolean NOT NULL DEFAULT false,
    dead_letters_told_at timestamptz
);

-- These three partial indexes cover only failures, so successful deliveries never write to them.
CREATE INDEX notices_open ON hookline.notices (subscription) WHERE incident <> '' OR new_dead_letters;
CREATE INDEX subscriptions_troubled ON hookline.subscriptions (id)
    WHERE status = 'disabled' OR status = 'active' AND failing_since IS NOT NULL;

-- A flag, because a timestamp cursor would miss the dead letters that commit late.
ALTER TABLE hookline.dead_letters ADD noticed boolean NOT NULL DEFAULT false;
CREATE INDEX dead_letters_unnoticed ON hookline.dead_letters (id) WHERE NOT noticed;
