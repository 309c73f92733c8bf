package web

import (
	"math"
	"slices"
	"time"

	"example.com/hookline/internal/clock"
	"example.com/hookline/internal/model"
)

// A period is a time range of the charts, ending now.
type period struct {
	Name     string
	duration time.Duration
}

var (
	lastQuarterHour = period{Name: "15m", duration: 15 * time.Minute}
	lastHour        = period{Name: "1h", duration: time.Hour}
	lastDay         = period{Name: "24h", duration: 24 * time.Hour}
	lastWeek        = period{Name: "7d", duration: 7 * 24 * time.Hour}
	lastMonth       = period{Name: "30d", duration: 30 * 24 * time.Hour}
	periods         = []period{lastQuarterHour, lastHour, lastDay, lastWeek, lastMonth}
)

// trafficView is the statistics of a period, with their charts.
type trafficView struct {
	*model.Statistics
	Period  string
	Periods []period
	Charts  []chart
}

// loadTraffic loads the period that the query names, or else the first of candidates that has any attempts.
func (rc *requestContext) loadTraffic(filter model.StatisticsFilter, candidates ...period) (traffic *trafficView, err error) {
	if i := slices.IndexFunc(periods, func(p period) bool { return p.Name == rc.Form.Get("period") }); i >= 0 {
		candidates = periods[i : i+1]
	}
	traffic = &trafficView{Periods: periods}
	for _, p := range candidates {
		traffic.Period = p.Name
		filter.Since = clock.Now().Add(-p.duration)
		if traffic.Statistics, err = rc.History.GetStatistics(rc.ctx, rc.Actor, filter); err != nil {
			return nil, err
		}
		if traffic.Total.Attempts() > 0 {
			break
		}
	}
	traffic.Charts = []chart{newSuccessChart(traffic.Statistics), newLatencyChart(traffic.Statistics), newBacklogChart(traffic.Statistics)}
	return traffic, nil
}

// buildSeries returns a point for each time bucket of stats. getValue returns false for a bucket with no data.
func buildSeries(stats *model.Statistics, getValue func(*model.StatisticsPoint) (value float64, hasValue bool)) []chartPoint {
	points := make([]chartPoint, len(stats.Points))
	for i := range stats.Points {
		value, hasValue := getValue(&stats.Points[i])
		if !hasValue {
			value = math.NaN()
		}
		points[i] = chartPoint{start: stats.Points[i].Start, value: value}
	}
	return points
}

func formatSuccessRate(counts model.AttemptCounts) string {
	if rate, hasValue := counts.SuccessRate(); hasValue {
		return formatPercent(rate)
	}
	return "–"
}

func newSuccessChart(stats *model.Statistics) chart {
	c := chart{
		Title: "Success rate", Severity: severitySuccess,
		Summary: formatSuccessRate(stats.Total), Caption: "of " + formatCount(stats.Total.Attempts(), "attempt"),
	}
	if stats.Total.Failed > stats.Total.Succeeded {
		c.Severity = severityDanger
	}
	return c.plotPoints(buildSeries(stats, (*model.StatisticsPoint).SuccessRate), 1, formatPercent)
}

func newLatencyChart(stats *model.Statistics) chart {
	c := chart{Title: "Latency, 95th percentile", Summary: "–", Caption: "no attempts", Severity: severityInfo}
	if durations := stats.Total.Durations; stats.Total.Attempts() > 0 {
		c.Summary = formatDuration(durations.Percentile(95))
		c.Caption = "median " + formatDuration(durations.Percentile(50))
	}
	return c.plotPoints(buildSeries(stats, func(p *model.StatisticsPoint) (float64, bool) {
		return toMilliseconds(p.Durations.Percentile(95)), p.Attempts() > 0
	}), 0, formatMilliseconds)
}

func newBacklogChart(stats *model.Statistics) chart {
	c := chart{Title: "Backlog", Summary: formatNumber(stats.Pending), Caption: "pending now", Severity: severityWarning}
	points := buildSeries(stats, func(p *model.StatisticsPoint) (float64, bool) { return float64(p.Backlog), true })
	return c.plotPoints(points, 0, formatInteger)
}
