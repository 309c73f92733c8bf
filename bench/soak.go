package main

import (
	"context"
	"log"
	"time"

	"github.com/jackc/pgx/v5"
)

// A progressReport covers one interval of a long run.
type progressReport struct {
	Workload      string  `json:"workload"`
	Minute        float64 `json:"minute"`
	DeliveredPerS float64 `json:"deliveredPerS"`
	P99Ms         float64 `json:"p99Ms"` // of the events accepted in the interval
	Waiting       int64   `json:"waiting"`
	RSSMB         float64 `json:"rssMB,omitempty"`
	DatabaseMB    float64 `json:"databaseMB,omitempty"`
}

func (r *run) reportProgress(ctx context.Context, start time.Duration) {
	ticker := time.NewTicker(time.Duration(r.workload.Report))
	defer ticker.Stop()
	var first int
	var previousCount int64
	for last := start; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now, deliveredCount := r.elapsed(), r.deliveredCount.Load()
		end := r.workload.Events
		for end > first && r.sentAt[end-1].get() == 0 {
			end--
		}
		latencies, _ := r.computeLatencies(first, end)
		usage, err := r.usageMeter.readUsage(ctx)
		if err != nil && ctx.Err() == nil {
			log.Print(err)
		}
		printJSONLine(progressReport{
			Workload:      r.workload.Name,
			Minute:        roundToHundredths((now - start).Minutes()),
			DeliveredPerS: computeRate(deliveredCount-previousCount, now-last),
			P99Ms:         computePercentileMs(latencies, 99),
			Waiting:       max(0, r.acceptedCount.Load()*int64(r.workload.Fanout)-deliveredCount),
			RSSMB:         toMegabytes(usage.rss),
			DatabaseMB:    toMegabytes(uint64(usage.storedBytes)),
		})
		first, previousCount, last = end, deliveredCount, now
	}
}

// startLongTransaction keeps a snapshot open for openFor, as an idle-in-transaction session or a long pg_dump does.
// Vacuum cannot remove the rows that are visible to that snapshot.
func startLongTransaction(ctx context.Context, databaseURL string, openFor time.Duration) error {
	if openFor == 0 {
		return nil
	}
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ; SET LOCAL idle_in_transaction_session_timeout = 0; SELECT pg_current_xact_id()")
	go func() {
		sleepContext(ctx, openFor)
		conn.Close(ctx)
	}()
	return err
}
