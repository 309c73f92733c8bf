-- +goose Up

-- One row for each process that runs a node, of any role. Only the console and the metrics read it.
CREATE TABLE hookline.nodes (
    id           uuid PRIMARY KEY,
    hostname     text NOT NULL,
    role         text NOT NULL,
    version      text NOT NULL,
    tasks        jsonb NOT NULL,
    is_stopped   boolean NOT NULL,
    heartbeat_at timestamptz NOT NULL
);
