package chaos

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

const logTimeLayout = "15:04:05.000"

// A faultTarget is a type of component into which faults are injected, with its number of instances.
type faultTarget struct {
	name  string
	count int
}

var (
	nodeTarget         = faultTarget{name: "node", count: nodeCount}
	databaseTarget     = faultTarget{name: "PostgreSQL", count: 1}
	clockTarget        = faultTarget{name: "database clock", count: 1}
	receiverTarget     = faultTarget{name: "receiver", count: len(subscriptionCustomers)}
	subscriptionTarget = faultTarget{name: "subscription", count: len(subscriptionCustomers)}
)

// A faultKind defines how a fault is injected and reverted, and the range of its duration.
type faultKind struct {
	name                     string
	target                   faultTarget
	minDuration, maxDuration time.Duration
	cooldown                 time.Duration // planned time without a fault on the same target, after this one
	inject, revert           func(c *cluster, targetIndex int)
	cleanUp                  func(c *cluster) // optional; runs after revert, and is not part of the outage
}

var (
	killFault = &faultKind{
		name: "kill -9", target: nodeTarget, maxDuration: 2 * time.Second,
		inject: (*cluster).killNode, revert: (*cluster).startNode,
	}
	shortFreezeFault = &faultKind{
		name: "freeze", target: nodeTarget, minDuration: time.Second, maxDuration: 5 * time.Second,
		inject: (*cluster).suspendNode, revert: (*cluster).resumeNode,
	}
	// After the 15 s lease expires, other nodes take over the claims, which the frozen node still has in memory when it resumes.
	longFreezeFault = &faultKind{
		name: "freeze past the lease", target: nodeTarget, minDuration: 19 * time.Second, maxDuration: 23 * time.Second,
		inject: (*cluster).suspendNode, revert: (*cluster).resumeNode,
	}
	disconnectFault = &faultKind{
		name: "disconnect from the database", target: nodeTarget, maxDuration: 1500 * time.Millisecond,
		inject: (*cluster).disconnectNode, revert: (*cluster).reconnectNode,
	}
	packetLossFault = &faultKind{
		name: "drop database packets", target: nodeTarget, minDuration: time.Second, maxDuration: 6 * time.Second, cooldown: maxRecoveryTime,
		inject: (*cluster).dropPackets, revert: (*cluster).forwardPackets,
	}
	crashFault = &faultKind{
		name: "stop in immediate mode", target: databaseTarget, maxDuration: 2 * time.Second, cooldown: maxRecoveryTime + 2*time.Second,
		inject: (*cluster).crashDatabase, revert: (*cluster).restartDatabase,
	}
	// Its duration is the time for which the nodes' database address refers to the read-only former primary.
	failoverFault = &faultKind{
		name: "promote the standby", target: databaseTarget, minDuration: 2 * time.Second, maxDuration: 6 * time.Second,
		cooldown: 2 * maxRecoveryTime,
		inject:   (*cluster).promoteStandby, revert: (*cluster).switchDatabaseAddress, cleanUp: (*cluster).restoreReplication,
	}
	// The longer durations span a node's 10 s interval between samples of the database's clock.
	clockFault = &faultKind{
		name: "offset by " + clockOffset.String(), target: clockTarget, minDuration: 8 * time.Second, maxDuration: 18 * time.Second,
		inject: (*cluster).offsetClock, revert: (*cluster).restoreClock,
	}
	operationsFault = &faultKind{
		name: "pause, resume, edit and redeliver", target: subscriptionTarget, minDuration: 2 * time.Second, maxDuration: 6 * time.Second,
		inject: (*cluster).startOperations, revert: (*cluster).stopOperations,
	}
	flapFault = &faultKind{
		name: "fail intermittently", target: receiverTarget, minDuration: time.Second, maxDuration: 5 * time.Second,
		inject: (*cluster).startFlapping, revert: (*cluster).stopFlapping,
	}

	// faultMix is one round of the long run. Equal kinds are adjacent, so slices.Compact gives the short run's.
	faultMix = []*faultKind{
		longFreezeFault, failoverFault, crashFault, clockFault, packetLossFault, packetLossFault,
		killFault, killFault, killFault, killFault, shortFreezeFault, disconnectFault, disconnectFault, disconnectFault,
		flapFault, flapFault, flapFault, flapFault, operationsFault, operationsFault, operationsFault,
	}
)

type fault struct {
	*faultKind
	targetIndex           int
	startOffset, duration time.Duration
}

// planFaults spreads roundCount permutations of kinds over totalDuration, and returns the faults by target name.
// Faults overlap only on different targets.
func planFaults(seed uint64, kinds []*faultKind, roundCount int, totalDuration time.Duration) map[string][]fault {
	random := rand.New(rand.NewPCG(seed, publisherCount))
	faults, busyUntil := map[string][]fault{}, map[string]time.Duration{}
	kinds = slices.Clone(kinds)
	count := roundCount * len(kinds)
	for i := range count {
		if i%len(kinds) == 0 { // the longest fault stays first, so that it does not prolong a short run
			shuffled := kinds[1:]
			random.Shuffle(len(shuffled), func(a, b int) { shuffled[a], shuffled[b] = shuffled[b], shuffled[a] })
		}
		kind := kinds[i%len(kinds)]
		f := fault{faultKind: kind, targetIndex: random.IntN(kind.target.count)}
		f.startOffset = totalDuration * time.Duration(i+1) / time.Duration(count+1)
		f.duration = kind.minDuration + time.Duration(random.Int64N(int64(kind.maxDuration-kind.minDuration)))
		// If the target is busy, choose the instance that is available earliest.
		for other := range kind.target.count {
			targetBusyUntil := busyUntil[f.formatTargetName()]
			otherBusyUntil := busyUntil[fault{faultKind: kind, targetIndex: other}.formatTargetName()]
			if targetBusyUntil > f.startOffset && otherBusyUntil < targetBusyUntil {
				f.targetIndex = other
			}
		}
		targetName := f.formatTargetName()
		f.startOffset = max(f.startOffset, busyUntil[targetName])
		faults[targetName] = append(faults[targetName], f)
		busyUntil[targetName] = f.startOffset + f.duration + f.cooldown
	}
	return faults
}

func (f fault) formatTargetName() string { return fmt.Sprint(f.target.name, " ", f.targetIndex) }

// injectFaults executes plan in the background. wait returns when the last fault has been reverted.
func (c *cluster) injectFaults(plan map[string][]fault) (wait func()) {
	var injectors sync.WaitGroup
	start := time.Now()
	for _, faults := range plan {
		injectors.Go(func() {
			for _, f := range faults {
				<-time.After(time.Until(start.Add(f.startOffset)))
				if c.t.Failed() {
					return
				}
				c.runFault(f)
				if f.cleanUp != nil {
					f.cleanUp(c)
				}
			}
		})
	}
	return injectors.Wait
}

// runFault injects and reverts f, and records the outage of each node that it affects.
func (c *cluster) runFault(f fault) {
	if f.target == databaseTarget {
		c.databaseOutageMu.Lock()
		defer c.databaseOutageMu.Unlock()
	}
	startedAt := time.Now()
	c.t.Logf("%s %s: %s for %.1fs", startedAt.Format(logTimeLayout), f.formatTargetName(), f.name, f.duration.Seconds())
	f.inject(c, f.targetIndex)
	<-time.After(f.duration)
	f.revert(c, f.targetIndex)
	for i, n := range c.nodes {
		if f.target == databaseTarget || f.target == nodeTarget && f.targetIndex == i {
			n.availability.recordOutage(outage{faultName: f.name, startedAt: startedAt, endedAt: time.Now()})
		}
	}
}
