-- +goose Up

-- Under a publication FOR ALL TABLES, PostgreSQL rejects updates of a table without a primary key.
ALTER TABLE hookline.retention ADD PRIMARY KEY (swept);
