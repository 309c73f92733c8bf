package telemetry_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
)

const deployDirectory = "../../deploy/"

func TestAlertRulesPassPromtoolTests(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"check", "config", deployDirectory + "prometheus/prometheus.yml"}, {"test", "rules", deployDirectory + "prometheus/rules_test.yml"}} {
		output, err := exec.CommandContext(t.Context(), "promtool", args...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
}

func TestDashboardAndRuleQueriesReturnData(t *testing.T) {
	t.Parallel()
	p := testkit.StartServeProcess(t, testdb.CreateDatabase(t))
	p.Subscribe(testkit.Object{"url": testkit.NewReceiver(t, nil).URL})

	rulesFile, err := filepath.Abs(deployDirectory + "prometheus/rules.yml")
	require.NoError(t, err)
	dir, address := t.TempDir(), testkit.FindFreeAddress(t)
	require.NoError(t, os.WriteFile(dir+"/prometheus.yml", fmt.Appendf(nil, `{global: {scrape_interval: 2s, evaluation_interval: 1s}, rule_files: [%q],
  scrape_configs: [{job_name: hookline, static_configs: [{targets: [%q]}]}]}`, rulesFile, getMetricsAddress(p)), 0o600))
	testkit.StartServer(t, address, "prometheus", "--config.file", dir+"/prometheus.yml", "--storage.tsdb.path", dir, "--web.listen-address", address)
	prometheus := testkit.NewClient(t, "http://"+address, "")
	testkit.WaitUntil(t, "Prometheus", func() bool { return prometheus.Do("GET", "/-/ready", nil).Status == http.StatusOK })

	for _, query := range append(listDashboardQueries(t), listRuleQueries(t, prometheus)...) {
		testkit.WaitUntil(t, "data for "+query, func() bool {
			p.Publish("acme", "a", "1")
			var response struct {
				Data struct{ Result []struct{ Value [2]any } }
			}
			prometheus.Do("GET", "/api/v1/query?query="+url.QueryEscape(query), nil).RequireStatus(http.StatusOK).Decode(&response)
			return len(response.Data.Result) > 0 && response.Data.Result[0].Value[1] != "NaN"
		})
	}
}

func listDashboardQueries(t *testing.T) (queries []string) {
	text, err := os.ReadFile(deployDirectory + "grafana/dashboards/hookline.json")
	require.NoError(t, err)
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, json.Unmarshal(text, &dashboard))
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, strings.ReplaceAll(target.Expr, "$__rate_interval", "1m"))
		}
	}
	require.NotEmpty(t, queries)
	return queries
}

var thresholdPattern = regexp.MustCompile(` (<|>|>=|==) [0-9.]+( and | unless |$)`)

// listRuleQueries returns what the rules record, and what the alerts compare with their thresholds.
func listRuleQueries(t *testing.T, prometheus *testkit.Client) (queries []string) {
	var response struct {
		Data struct {
			Groups []struct {
				Rules []struct {
					Name, Query, Type string
					Annotations       struct{ Runbook string }
				}
			}
		}
	}
	prometheus.Do("GET", "/api/v1/rules", nil).RequireStatus(http.StatusOK).Decode(&response)
	manual, err := os.ReadFile("../../docs/telemetry.md")
	require.NoError(t, err)
	for _, rule := range response.Data.Groups[0].Rules {
		if rule.Type == "recording" {
			queries = append(queries, rule.Name)
			continue
		}
		require.NotEmpty(t, rule.Annotations.Runbook, rule.Name)
		require.Contains(t, string(manual), rule.Name)
		operands := thresholdPattern.Split(rule.Query, -1)
		require.Greater(t, len(operands), 1, rule.Query)
		queries = append(queries, operands[:len(operands)-1]...)
	}
	return queries
}
