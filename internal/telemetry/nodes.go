package telemetry

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"example.com/hookline/internal/model"
)

// listNodesTimeout and the timeout of the other gauges add up to less than Prometheus's default scrape timeout.
const listNodesTimeout = time.Second

// RegisterNodeGauges registers the gauge that describes localNode, and the gauge that counts the cluster's
// nodes. listNodes is called only when metrics are collected.
func (t *Telemetry) RegisterNodeGauges(localNode model.Node, listNodes func(context.Context) ([]model.Node, error)) error {
	if !t.hasMetrics() {
		return nil
	}
	observeInfo := func(_ context.Context, o metric.Int64Observer) error {
		o.Observe(1, metric.WithAttributes(
			attribute.Stringer("node", localNode.ID), attribute.String("hostname", localNode.Hostname),
			attribute.String("role", localNode.Role), attribute.String("version", localNode.Version),
		))
		return nil
	}
	observeCounts := func(ctx context.Context, o metric.Int64Observer) error {
		ctx, cancel := context.WithTimeout(ctx, listNodesTimeout)
		defer cancel()
		nodes, err := listNodes(ctx)
		if err != nil { // returning it would lose the other metrics too
			otel.Handle(err)
			return nil
		}
		type labelKey struct{ role, version, state string }
		counts := map[labelKey]int64{}
		for _, node := range nodes {
			counts[labelKey{role: node.Role, version: node.Version, state: string(node.State)}]++
		}
		for key, count := range counts {
			o.Observe(count, metric.WithAttributes(
				attribute.String("role", key.role), attribute.String("version", key.version), attribute.String("state", key.state),
			))
		}
		return nil
	}
	_, infoErr := t.metrics.meter.Int64ObservableGauge("hookline.node.info", metric.WithInt64Callback(observeInfo),
		metric.WithDescription("Always 1. The labels describe this node."))
	_, countErr := t.metrics.meter.Int64ObservableGauge("hookline.nodes", metric.WithInt64Callback(observeCounts),
		metric.WithDescription("Nodes that sent a heartbeat in the last hour."), metric.WithUnit("{node}"))
	return errors.Join(infoErr, countErr)
}
