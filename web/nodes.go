package web

import (
	"cmp"
	"maps"
	"slices"

	"example.com/hookline/internal/model"
)

type nodesPage struct {
	Nodes    []nodeView
	Tasks    []taskSummary // failing ones first, then by name
	Versions []string      // of the running nodes
}

type nodeView struct {
	model.Node
	Badge badge
}

// A taskSummary combines a periodic task's status on all nodes. A maintenance job runs on whichever
// dispatcher fetches it, so one node's status does not tell whether the task is up to date.
type taskSummary struct {
	model.TaskStatus        // the latest times of any node
	Hostname         string // of the node with the latest success
	FailingNodeCount int    // running nodes on which its last run failed
}

func (rc *requestContext) listNodes() error {
	nodes, err := rc.Nodes.ListNodes(rc.ctx, rc.Actor)
	if err != nil {
		return err
	}
	data := nodesPage{Tasks: summarizeTasks(nodes)}
	for _, node := range nodes {
		data.Nodes = append(data.Nodes, nodeView{Node: node, Badge: newNodeBadge(node)})
		if node.State == model.NodeRunning && !slices.Contains(data.Versions, node.Version) {
			data.Versions = append(data.Versions, node.Version)
		}
	}
	return rc.renderPage("nodes", data)
}

func newNodeBadge(node model.Node) badge {
	switch {
	case node.State == model.NodeStopped:
		return badge{Severity: severityNeutral, Text: "Stopped"}
	case node.State == model.NodeUnresponsive:
		return badge{Severity: severityDanger, Text: "Unresponsive"}
	case slices.ContainsFunc(node.Tasks, model.TaskStatus.IsFailing):
		return badge{Severity: severityWarning, Text: "Task failing"}
	}
	return badge{Severity: severitySuccess, Text: "Running"}
}

func summarizeTasks(nodes []model.Node) []taskSummary {
	summaries := map[string]taskSummary{}
	for _, node := range nodes {
		for _, task := range node.Tasks {
			summary := summaries[task.Name]
			summary.Name = task.Name
			if task.SucceededAt.After(summary.SucceededAt) {
				summary.SucceededAt, summary.Hostname = task.SucceededAt, node.Hostname
			}
			if task.FailedAt.After(summary.FailedAt) {
				summary.FailedAt = task.FailedAt
			}
			if task.IsFailing() && node.State == model.NodeRunning {
				summary.FailingNodeCount++
			}
			summaries[task.Name] = summary
		}
	}
	return slices.SortedFunc(maps.Values(summaries), func(a, b taskSummary) int {
		return cmp.Or(cmp.Compare(b.FailingNodeCount, a.FailingNodeCount), cmp.Compare(a.Name, b.Name))
	})
}
