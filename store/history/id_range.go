package history

import (
	"bytes"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/hookline/internal/model"
)

// An id begins with the time at which its event was accepted, so a time range is a range of ids.
// These conditions use the arguments of bindTimeRange.
const (
	eventIsInRange    = `e.id >= @since AND e.id < @before`
	deliveryIsInRange = `d.id >= @since AND d.id < @before`
)

// bindTimeRange sets @since and @before to the ids of the interval [since, until). A zero time is unbounded.
func bindTimeRange(args pgx.NamedArgs, since, until time.Time) {
	args["since"] = model.MinIDAt[uuid.UUID](since)
	args["before"] = uuid.Max
	if !until.IsZero() {
		args["before"] = capIDAtTime(uuid.Max, until)
	}
}

// bindPaging sets @limit, and lowers @before to the page's cursor. Call it after bindTimeRange.
func bindPaging(args pgx.NamedArgs, paging model.Paging) error {
	cursorID, err := paging.DecodeIDCursor()
	if err != nil {
		return err
	}
	args["before"] = minID(args["before"].(uuid.UUID), cursorID)
	args["limit"] = paging.FetchLimit()
	return nil
}

// capIDAtTime returns the lower of id and the first id of the time limit.
func capIDAtTime(id uuid.UUID, limit time.Time) uuid.UUID {
	return minID(id, model.MinIDAt[uuid.UUID](limit))
}

func minID(a, b uuid.UUID) uuid.UUID {
	if bytes.Compare(a[:], b[:]) < 0 {
		return a
	}
	return b
}
