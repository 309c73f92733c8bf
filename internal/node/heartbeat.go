package node

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/periodic"
	"example.com/hookline/internal/telemetry"
	"example.com/hookline/store"
	"example.com/hookline/store/control"
)

// finalHeartbeatTimeout limits how long an unavailable database delays a shutdown.
const finalHeartbeatTimeout = 2 * time.Second

// A heartbeat periodically stores this node's status, for the console and the metrics of every node.
type heartbeat struct {
	db        *store.DB
	telemetry *telemetry.Telemetry
	log       *slog.Logger
	identity  model.Node // the fields that never change

	cancel context.CancelFunc
	loop   sync.WaitGroup
}

// startHeartbeat registers the node metrics, and sends heartbeats until stop is called.
func startHeartbeat(db *store.DB, config Config, metrics *telemetry.Telemetry) (*heartbeat, error) {
	hostname, _ := os.Hostname() // it is only displayed
	identity := model.Node{
		ID: model.NewID[model.NodeID](), Hostname: cmp.Or(hostname, "unknown"), Role: cmp.Or(string(config.Role), "all"), Version: model.Version,
	}
	listNodes := func(ctx context.Context) ([]model.Node, error) { return control.ListNodes(ctx, db) }
	if err := metrics.RegisterNodeGauges(identity, listNodes); err != nil {
		return nil, fmt.Errorf("register the node metrics: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	h := &heartbeat{db: db, telemetry: metrics, log: config.Log, identity: identity, cancel: cancel}
	task := periodic.Task{Name: "send a heartbeat", Interval: model.NodeHeartbeatInterval, Run: func(ctx context.Context) error {
		return h.sendStatus(ctx, model.NodeRunning, model.NodeHeartbeatInterval)
	}}
	h.loop.Go(func() { task.Repeat(ctx, config.Log, metrics) })
	return h, nil
}

func (h *heartbeat) sendStatus(ctx context.Context, state model.NodeState, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	status := h.identity
	status.State, status.Tasks = state, h.telemetry.ListTaskStatuses()
	return control.RecordHeartbeat(ctx, h.db, status)
}

// stop ends the heartbeats, and marks the node as stopped.
func (h *heartbeat) stop() {
	h.cancel()
	h.loop.Wait()
	if err := h.sendStatus(context.Background(), model.NodeStopped, finalHeartbeatTimeout); err != nil {
		h.log.Warn("could not record the shutdown; this node will be listed as unresponsive", "error", err)
	}
}
