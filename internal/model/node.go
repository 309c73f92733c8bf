package model

import "time"

type nodeKind struct{}

func (nodeKind) Prefix() string { return "node_" }

// A NodeID identifies one process. Its timestamp is the node's start time.
type NodeID = ID[nodeKind]

const (
	// NodeHeartbeatInterval is how often a node stores its status.
	NodeHeartbeatInterval = 5 * time.Second
	// NodeHeartbeatTimeout is the time without a heartbeat after which a node is NodeUnresponsive.
	NodeHeartbeatTimeout = 6 * NodeHeartbeatInterval
	// NodeRetention is how long a node is listed after its last heartbeat.
	NodeRetention = time.Hour
)

// A NodeState tells whether a node is running.
type NodeState string

// The states of a node.
const (
	NodeRunning      NodeState = "running"
	NodeUnresponsive NodeState = "unresponsive" // it crashed, is suspended, or cannot write to the database
	NodeStopped      NodeState = "stopped"      // it shut down gracefully
)

// A Node is the status of a Hookline process at its last heartbeat.
type Node struct {
	ID          NodeID
	Hostname    string
	Role        string // "api", "dispatcher" or "all"
	Version     string
	Tasks       []TaskStatus // ordered by name
	State       NodeState
	HeartbeatAt time.Time
}

// A TaskStatus is the times at which a periodic task last succeeded and last failed. Either may be zero.
type TaskStatus struct {
	Name        string    `json:"name"`
	SucceededAt time.Time `json:"succeededAt,omitzero"`
	FailedAt    time.Time `json:"failedAt,omitzero"`
}

// IsFailing reports whether the task's last run failed.
func (s TaskStatus) IsFailing() bool { return s.FailedAt.After(s.SucceededAt) }
