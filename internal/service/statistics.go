package service

import (
	"cmp"
	"context"
	"time"

	"example.com/hookline/internal/clock"
	"example.com/hookline/internal/model"
	"example.com/hookline/store/history"
)

// maxStatisticsPoints determines the step: GetStatistics uses the shortest one that yields fewer points.
const maxStatisticsPoints = 180

// GetStatistics returns the success rate, latency and backlog over time, and the subscriptions that fail most.
func (s *HistoryService) GetStatistics(ctx context.Context, actor model.Actor, filter model.StatisticsFilter) (*model.Statistics, error) {
	deliveryFilter := model.DeliveryFilter{Customer: filter.Customer, Subscription: filter.Subscription}
	scopedFilter, err := resolveDeliveryFilter(ctx, s.db, actor, deliveryFilter)
	if err != nil {
		return nil, err
	}
	statistics, window, err := newEmptyStatistics(filter, clock.Now())
	if err != nil {
		return nil, err
	}
	release, err := s.reads.acquireQuerySlot(ctx, actor, scopedFilter.Scope())
	if err != nil {
		return nil, err
	}
	defer release()
	spans, err := history.ListStatisticsSpans(ctx, s.db, scopedFilter, window)
	if err != nil {
		return nil, err
	}
	if statistics.Pending, statistics.DeadLetters, err = history.CountUndelivered(ctx, s.db, scopedFilter); err != nil {
		return nil, err
	}
	if statistics.FailingSubscriptions, err = history.ListFailingSubscriptions(ctx, s.db, scopedFilter, window); err != nil {
		return nil, err
	}
	aggregateSpans(statistics, spans)
	lastPoint := &statistics.Points[len(statistics.Points)-1]
	if clock.Now().Sub(lastPoint.Start).Abs() < statistics.Step { // the current step may have no backlog sample yet
		lastPoint.Backlog = max(lastPoint.Backlog, statistics.Pending)
	}
	return statistics, nil
}

// newEmptyStatistics returns statistics with an empty point for each step of filter's time range, and the
// window of the stored rows that belong to those points.
func newEmptyStatistics(filter model.StatisticsFilter, now time.Time) (*model.Statistics, history.StatisticsWindow, error) {
	const day = 24 * time.Hour
	until := now.UTC()
	if !filter.Until.IsZero() && filter.Until.Before(now) {
		until = filter.Until.UTC()
	}
	since := cmp.Or(filter.Since.UTC(), until.Add(-day))
	duration := until.Sub(since)
	if duration <= 0 || duration > 400*day || since.Unix() < 0 {
		return nil, history.StatisticsWindow{},
			model.Errorf(model.CodeInvalid, "since", "must be after 1970 and in the past, and before until by 400 days at most")
	}

	spanMinutes, steps := 60, []time.Duration{time.Hour, 6 * time.Hour, day, 7 * day}
	// Rounding since down to a step moves it by up to 5 minutes.
	if now.Sub(since) < history.MinuteStatisticsRetention-5*time.Minute && duration <= history.MinuteStatisticsRetention {
		spanMinutes, steps = 1, []time.Duration{time.Minute, 5 * time.Minute}
	}
	for len(steps) > 1 && duration/steps[0] >= maxStatisticsPoints {
		steps = steps[1:]
	}
	step := steps[0]

	statistics := &model.Statistics{Step: step, Since: since.Truncate(step)}
	for start := statistics.Since; start.Before(until); start = start.Add(step) {
		statistics.Points = append(statistics.Points, model.StatisticsPoint{Start: start})
		statistics.Until = start.Add(step)
	}
	return statistics, history.StatisticsWindow{SpanMinutes: spanMinutes, Since: statistics.Since, Until: statistics.Until}, nil
}

// aggregateSpans adds each span to the total and to the point that contains it. Backlogs are summed
// over subscriptions but not over time: a point's backlog is the maximum of its spans.
func aggregateSpans(statistics *model.Statistics, spans []model.StatisticsPoint) {
	backlogByStart := map[int64]int64{}
	for _, span := range spans {
		backlogByStart[span.Start.Unix()] += span.Backlog
		point := &statistics.Points[span.Start.Sub(statistics.Since)/statistics.Step]
		point.Backlog = max(point.Backlog, backlogByStart[span.Start.Unix()])
		point.Add(&span.AttemptCounts)
		statistics.Total.Add(&span.AttemptCounts)
	}
}
