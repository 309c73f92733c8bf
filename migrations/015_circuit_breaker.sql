-- +goose Up

-- model.Health.RecoveredAt: when a success last ended a failure streak.
ALTER TABLE hookline.subscriptions ADD recovered_at timestamptz;
