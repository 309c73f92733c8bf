package chaos

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/hookline/client"
	"example.com/hookline/internal/testkit"
)

const (
	// maxRecoveryTime is the limit on the time from the end of an outage until a node accepts events.
	maxRecoveryTime = 5 * time.Second
	probeInterval   = 100 * time.Millisecond
	// A node has recovered when it accepts this many consecutive probes, so one good connection in a pool is not enough.
	requiredProbeCount = 5
)

// A probe is a publish request to one node.
type probe struct {
	startedAt, finishedAt time.Time
	accepted              bool
}

// An outage is a period in which a fault prevents a node from publishing.
type outage struct {
	faultName          string
	startedAt, endedAt time.Time
}

// An availabilityLog records one node's outages and probes.
type availabilityLog struct {
	mu      sync.Mutex
	outages []outage
	probes  []probe
}

func (l *availabilityLog) recordOutage(o outage) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.outages = append(l.outages, o)
}

func (l *availabilityLog) recordProbe(p probe) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.probes = append(l.probes, p)
}

// A recovery is the time from the end of an outage until the node accepted events.
type recovery struct {
	outage
	duration time.Duration
	complete bool // if false, the next outage or the end of the probes came first, and duration is a lower bound
}

// measureRecoveries returns a recovery for each sequence of overlapping outages, attributed to the one that ended last.
func (l *availabilityLog) measureRecoveries() []recovery {
	l.mu.Lock()
	defer l.mu.Unlock()
	slices.SortFunc(l.outages, func(a, b outage) int { return a.startedAt.Compare(b.startedAt) })
	slices.SortFunc(l.probes, func(a, b probe) int { return a.startedAt.Compare(b.startedAt) })
	findProbeIndex := func(at time.Time) int {
		index, _ := slices.BinarySearchFunc(l.probes, at, func(p probe, at time.Time) int { return p.startedAt.Compare(at) })
		return index
	}
	var recoveries []recovery
	var latest outage
	for i, o := range l.outages {
		if o.endedAt.After(latest.endedAt) {
			latest = o
		}
		probes := l.probes[findProbeIndex(latest.endedAt):]
		if i+1 < len(l.outages) {
			nextStartedAt := l.outages[i+1].startedAt
			if !nextStartedAt.After(latest.endedAt) {
				continue
			}
			probes = slices.Clone(l.probes[findProbeIndex(latest.endedAt):findProbeIndex(nextStartedAt)])
			for j := range probes { // a later response measures the next outage
				probes[j].accepted = probes[j].accepted && probes[j].finishedAt.Before(nextStartedAt)
			}
		}
		recoveries = append(recoveries, measureRecovery(latest, probes))
	}
	return recoveries
}

// measureRecovery finds the first response in the first run of requiredProbeCount accepted probes.
func measureRecovery(o outage, probes []probe) recovery {
	result, acceptedCount := recovery{outage: o}, 0
	for i, p := range probes {
		if !p.accepted {
			result.duration, acceptedCount = p.startedAt.Sub(o.endedAt), 0
			continue
		}
		if acceptedCount++; acceptedCount == requiredProbeCount {
			first := slices.MinFunc(probes[i+1-acceptedCount:i+1], func(a, b probe) int { return a.finishedAt.Compare(b.finishedAt) })
			result.duration, result.complete = first.finishedAt.Sub(o.endedAt), true
			break
		}
	}
	return result
}

// startProbes publishes an event to each node every probeInterval, until stop is called. A probe does not wait for
// the previous one, so a request that hangs does not hide a recovery.
func (c *cluster) startProbes() (stop func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	var requests sync.WaitGroup
	requests.Go(func() {
		for sleepUntil(ctx, time.Now().Add(probeInterval)) == nil {
			for i := range c.nodes {
				requests.Go(func() { c.probeNode(i) })
			}
		}
	})
	return func() {
		cancel()
		requests.Wait()
	}
}

func (c *cluster) probeNode(i int) {
	number := int(c.lastEventNumber.Add(1))
	record := acceptedEvent{number: number, customer: number % customerCount}
	event := client.Event{Customer: formatCustomerID(record.customer), Event: "chaos.probed", Data: payload{Number: number}}
	startedAt := time.Now()
	response, err := c.nodes[i].getClientWithTimeout(maxRecoveryTime).Publish(c.t.Context(), event)
	c.nodes[i].availability.recordProbe(probe{startedAt: startedAt, finishedAt: time.Now(), accepted: err == nil})
	if err == nil {
		record.id = response.ID
		c.history.recordAccepted(record)
	}
}

// waitForPublishing waits until every node has recovered from its last outage.
func (c *cluster) waitForPublishing() {
	for _, n := range c.nodes {
		testkit.WaitUntil(c.t, "a node to accept events after its last outage", func() bool {
			recoveries := n.availability.measureRecoveries()
			return len(recoveries) == 0 || recoveries[len(recoveries)-1].complete
		})
	}
}

// reportRecoveries logs the worst recovery time for each kind of fault, and returns the worst of all.
func (c *cluster) reportRecoveries() (worst time.Duration) {
	recoveriesByFault := map[string][]recovery{}
	for _, n := range c.nodes {
		for _, r := range n.availability.measureRecoveries() {
			recoveriesByFault[r.faultName] = append(recoveriesByFault[r.faultName], r)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(recoveriesByFault)) {
		recoveries := recoveriesByFault[name]
		slowest := slices.MaxFunc(recoveries, func(a, b recovery) int { return cmp.Compare(a.duration, b.duration) })
		totalCount := len(recoveries)
		completeCount := len(slices.DeleteFunc(recoveries, func(r recovery) bool { return !r.complete }))
		c.t.Logf("%s: publishing recovered in at most %.2fs (after %s); %d recoveries, and %d interrupted by another fault",
			name, slowest.duration.Seconds(), slowest.endedAt.Format(logTimeLayout), completeCount, totalCount-completeCount)
		if *long {
			assert.Positive(c.t, completeCount, "no recovery from %q completed before the next fault", name)
		}
		worst = max(worst, slowest.duration)
	}
	c.t.Logf("worst time from a writable database to publishing: %.2fs", worst.Seconds())
	return worst
}

func TestRecoveryTimeExcludesOutagesAndIsolatedSuccesses(t *testing.T) {
	t.Parallel()
	start := time.Now()
	getTime := func(seconds int) time.Time { return start.Add(time.Duration(seconds) * time.Second) }
	newOutage := func(name string, from, to int) outage {
		return outage{faultName: name, startedAt: getTime(from), endedAt: getTime(to)}
	}
	outer, nested, interrupted, last := newOutage("a", 0, 4), newOutage("b", 1, 2), newOutage("c", 14, 15), newOutage("d", 18, 19)
	log := availabilityLog{outages: []outage{nested, outer, interrupted, last}}
	for second, outcome := range "-----+-+++++++-----+++++" { // one probe per second, each of which takes a second
		log.recordProbe(probe{startedAt: getTime(second), finishedAt: getTime(second + 1), accepted: outcome == '+'})
	}
	require.Equal(t, []recovery{
		{outage: outer, duration: 4 * time.Second, complete: true},
		{outage: interrupted, duration: 2 * time.Second},
		{outage: last, duration: time.Second, complete: true},
	}, log.measureRecoveries())
}
