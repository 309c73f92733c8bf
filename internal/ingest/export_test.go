package ingest

// The outbox tests run relays one batch at a time. They are in package ingest_test because testkit imports ingest.

type OutboxRelay = outboxRelay

var (
	NewOutboxRelay   = newOutboxRelay
	NewDeferredRelay = newDeferredRelay
)
