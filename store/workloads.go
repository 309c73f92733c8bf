package store

// A Workload is a kind of database work that can have a dedicated connection pool, as a bulkhead:
// no other work can take its connections. Everything else, such as reads and the console, uses the general pool.
type Workload int

// The workloads.
const (
	WorkloadPublish     Workload = iota // group commits, the outbox relay, and the lookups of keys, schemas and sources
	WorkloadDispatch                    // claims, outcomes, backlogs and River's own statements
	WorkloadLeases                      // lease renewals, which must not wait for a claim
	WorkloadMaintenance                 // retention, erasure, notices and bulk redelivery
)

// A pool's share of pool_max_conns is proportional to its weight. The weights add up to defaultPoolSize.
var workloadWeights = map[Workload]int32{WorkloadPublish: 5, WorkloadDispatch: 5, WorkloadLeases: 1, WorkloadMaintenance: 2}

const (
	generalPoolWeight = 5
	// minPartitionedPoolSize is the smallest pool_max_conns that is divided among workloads. It gives WorkloadPublish
	// three connections: each of the two outbox relays holds one while it may need another to load a schema.
	minPartitionedPoolSize = 10
)

// dividePool returns the size of each workload's pool and of the general pool, which add up to totalSize.
func dividePool(totalSize int32, workloads []Workload) (sizes map[Workload]int32, generalSize int32) {
	if totalSize < minPartitionedPoolSize {
		return nil, totalSize
	}
	totalWeight := int32(generalPoolWeight)
	for _, workload := range workloads {
		totalWeight += workloadWeights[workload]
	}
	sizes, generalSize = map[Workload]int32{}, totalSize
	for _, workload := range workloads {
		sizes[workload] = max(1, (totalSize*workloadWeights[workload]+totalWeight/2)/totalWeight)
		generalSize -= sizes[workload]
	}
	return sizes, generalSize
}

// ForWorkload returns the DB whose statements use the workload's pool, or the general pool if it has none.
func (db *DB) ForWorkload(workload Workload) *DB {
	if dedicated, ok := db.dedicated[workload]; ok {
		return dedicated
	}
	return db.general
}
