package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestHostileGroupExpandsToEveryLoadAndBaseline(t *testing.T) {
	t.Parallel()
	selected, err := parseWorkloads("steady,hostile", `{"Scale":10}`)
	require.NoError(t, err)
	require.Len(t, selected, len(hostileLoads)+2)
	for _, w := range selected[2:] {
		require.True(t, w.isHostile(), w.Name)
		require.Equal(t, 10, w.Scale)
		require.ErrorContains(t, options{target: "hookline", url: "http://127.0.0.1:1"}.validateWorkload(w), "omit -url")
	}
	_, err = parseWorkloads("hostile-poison", `{"Scale":0}`)
	require.ErrorContains(t, err, "Scale")
}

func TestCheckHostileRunsReportsEachExceededLimit(t *testing.T) {
	t.Parallel()
	rejections := map[string]int64{"413": 1, "422": 1, "429": 1, "503": 1}
	require.NoError(t, checkHostileRuns([]result{{P99Ms: 50, PeakRSSMB: 734, TenantResponses: rejections}}, 10))
	require.NoError(t, checkHostileRuns([]result{{P99Ms: 51}}, 0))
	for expected, run := range map[string]result{
		"events were rejected":  {Rejected: 1},
		"exceeds 5 times":       {P99Ms: 51},
		"exceeds 700 MiB":       {PeakRSSMB: 735},
		"the node exited":       {NodeExited: true},
		"probes were not":       {MissingProbes: 1},
		"unexpected status 500": {TenantResponses: map[string]int64{"500": 1}},
	} {
		require.ErrorContains(t, checkHostileRuns([]result{run}, 10), expected)
	}
}
