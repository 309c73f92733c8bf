package control

import (
	"context"
	"encoding/json/v2"

	"github.com/jackc/pgx/v5"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

// RecordHeartbeat stores node's status, and deletes the rows of other nodes that are older than
// model.NodeRetention. It ignores node.HeartbeatAt. A heartbeat that arrives late does not overwrite NodeStopped.
func RecordHeartbeat(ctx context.Context, conn store.Conn, node model.Node) error {
	tasks, err := json.Marshal(node.Tasks)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, `WITH expired AS (
			DELETE FROM hookline.nodes WHERE id = ANY (ARRAY(
				SELECT id FROM hookline.nodes WHERE heartbeat_at < now() - $7::interval AND id <> $1 FOR UPDATE SKIP LOCKED))
		) INSERT INTO hookline.nodes AS n (id, hostname, role, version, tasks, is_stopped, heartbeat_at)
		VALUES ($1, $2, $3, $4, $5::text::jsonb, $6, now())
		ON CONFLICT (id) DO UPDATE SET tasks = excluded.tasks, is_stopped = excluded.is_stopped, heartbeat_at = now() WHERE NOT n.is_stopped`,
		node.ID, node.Hostname, node.Role, node.Version, string(tasks), node.State == model.NodeStopped, model.NodeRetention)
	return err
}

// ListNodes returns the nodes, with the stopped ones last, and otherwise the newest first.
func ListNodes(ctx context.Context, conn store.Conn) ([]model.Node, error) {
	rows, _ := conn.Query(ctx, `SELECT id, hostname, role, version, tasks,
			CASE WHEN is_stopped THEN 'stopped' WHEN heartbeat_at < now() - $1::interval THEN 'unresponsive' ELSE 'running' END, heartbeat_at
		FROM hookline.nodes ORDER BY is_stopped, id DESC`, model.NodeHeartbeatTimeout)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[model.Node])
}
