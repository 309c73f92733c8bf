# Run with: promtool test rules rules_test.yml
# Each case lists every alert that fires.
rule_files: [rules.yml]

tests:
  - name: the only customer's endpoint fails
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x60}
      - {series: 'hookline_attempts_total{outcome="succeeded", retry="false"}', values: 0x60}
      - {series: 'hookline_attempts_total{outcome="retried", retry="true"}', values: 0+600x60}
      - {series: 'hookline_attempts_total{outcome="failed", retry="true"}', values: 0+60x60}
      - {series: 'hookline_failing_customers', values: 0x4 1x55}
      - {series: 'hookline_backlog{waiting_for="endpoint"}', values: 0+10000x60}
      - {series: 'hookline_oldest_due_age_seconds{waiting_for="endpoint"}', values: 0+60x60}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: []

  - name: endpoints are slow, paused or rate limited
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x60}
      - {series: 'hookline_attempts_total{outcome="succeeded", retry="false"}', values: 0+600x60}
      - {series: 'hookline_backlog{waiting_for="endpoint"}', values: 1000000x60}
      - {series: 'hookline_backlog{waiting_for="pause"}', values: 1000000x60}
      - {series: 'hookline_backlog{waiting_for="hookline"}', values: 20x60}
      - {series: 'hookline_delivery_latency_seconds_bucket{le="0.2"}', values: 0+0x60}
      - {series: 'hookline_delivery_latency_seconds_bucket{le="0.5"}', values: 0+100x60}
      - {series: 'hookline_delivery_latency_seconds_bucket{le="+Inf"}', values: 0+100x60}
      - {series: 'hookline_attempt_duration_seconds_bucket{le="0.2"}', values: 0+0x60}
      - {series: 'hookline_attempt_duration_seconds_bucket{le="0.5"}', values: 0+100x60}
      - {series: 'hookline_attempt_duration_seconds_bucket{le="+Inf"}', values: 0+100x60}
      - {series: 'hookline_dispatch_delay_seconds_bucket{le="0.2"}', values: 0+99x60}
      - {series: 'hookline_dispatch_delay_seconds_bucket{le="0.5"}', values: 0+100x60}
      - {series: 'hookline_dispatch_delay_seconds_bucket{le="+Inf"}', values: 0+100x60}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: []

  - name: many endpoints have been failing for a long time, and nothing else is published
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x60}
      - {series: 'hookline_attempts_total{outcome="succeeded", retry="false"}', values: 0x60}
      - {series: 'hookline_attempts_total{outcome="retried", retry="true"}', values: 0+10x60}
      - {series: 'hookline_failing_customers', values: 10x60}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: []

  - name: a publisher sends bad requests
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x60}
      - {series: 'hookline_request_duration_seconds_count{route="POST /v1/events", status="202"}', values: 0+100x60}
      - {series: 'hookline_request_duration_seconds_count{route="POST /v1/events", status="422"}', values: 0+100x60}
      - {series: 'hookline_request_duration_seconds_bucket{route="POST /v1/events", status="202", le="0.2"}', values: 0+99x60}
      - {series: 'hookline_request_duration_seconds_bucket{route="POST /v1/events", status="202", le="0.5"}', values: 0+100x60}
      - {series: 'hookline_request_duration_seconds_bucket{route="POST /v1/events", status="202", le="+Inf"}', values: 0+100x60}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: []

  - name: many customers begin to fail while others succeed
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x60}
      - {series: 'hookline_attempts_total{outcome="succeeded", retry="false"}', values: 0+600x60}
      - {series: 'hookline_attempts_total{outcome="retried", retry="true"}', values: 0+100x60}
      - {series: 'hookline_attempts_total{outcome="failed", retry="true"}', values: 0+10x60}
      - {series: 'hookline_failing_customers', values: 1x4 9x55}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="HooklineDeliveriesFailing", severity="ticket"}', value: 1}
          - {labels: '{alertname="HooklineRetriesHigh", severity="ticket"}', value: 1}

  - name: every outbound request fails
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x60}
      - {series: 'hookline_attempts_total{outcome="succeeded", retry="false"}', values: 0x60}
      - {series: 'hookline_attempts_total{outcome="retried", retry="false"}', values: 0+600x60}
      - {series: 'hookline_failing_customers', values: 1x4 9x55}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="HooklineEgressBroken", severity="page"}', value: 1}

  - name: every node is down
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 0x60}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="HooklineDown", severity="page"}', value: 1}

  - name: no node is discovered
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x60}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="HooklineDown", severity="page"}', value: 1}

  - name: the database is unavailable
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x60}
      - {series: 'hookline_database_up', values: 0x60}
      - {series: 'hookline_request_duration_seconds_count{route="POST /v1/events", status="202"}', values: 0+100x60}
      - {series: 'hookline_request_duration_seconds_count{route="POST /v1/events", status="503"}', values: 0+1x60}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="HooklineDatabaseAway", severity="page"}', value: 1}
          - {labels: '{alertname="HooklinePublishFailing", severity="page"}', value: 1}

  - name: no dispatcher is running
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x60}
      - {series: 'hookline_dispatchers', values: 0x60}
      - {series: 'hookline_backlog{waiting_for="hookline"}', values: 0+500x60}
      - {series: 'hookline_oldest_due_age_seconds{waiting_for="hookline"}', values: 0+60x60}
      - {series: 'hookline_outbox_age_seconds', values: 0+60x60}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="HooklineNoDispatcher", severity="page"}', value: 1}
          - {labels: '{alertname="HooklineBacklog", severity="page"}', value: 1}
          - {labels: '{alertname="HooklineStalled", severity="page"}', value: 1}
          - {labels: '{alertname="HooklineOutboxStalled", severity="page"}', value: 1}

  - name: Hookline is slow
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x60}
      - {series: 'hookline_request_duration_seconds_bucket{route="POST /v1/events", status="202", le="0.2"}', values: 0+90x60}
      - {series: 'hookline_request_duration_seconds_bucket{route="POST /v1/events", status="202", le="0.5"}', values: 0+100x60}
      - {series: 'hookline_request_duration_seconds_bucket{route="POST /v1/events", status="202", le="+Inf"}', values: 0+100x60}
      - {series: 'hookline_dispatch_delay_seconds_bucket{le="0.2"}', values: 0+90x60}
      - {series: 'hookline_dispatch_delay_seconds_bucket{le="0.5"}', values: 0+100x60}
      - {series: 'hookline_dispatch_delay_seconds_bucket{le="+Inf"}', values: 0+100x60}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="HooklinePublishSlow", severity="page"}', value: 1}
          - {labels: '{alertname="HooklineDispatchSlow", severity="page"}', value: 1}

  - name: the outbox rejects and defers, and the mail server is unavailable
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x60}
      - {series: 'hookline_outbox_rejections_total', values: 0x9 1x50}
      - {series: 'hookline_outbox_deferred_age_seconds', values: 0+60x60}
      - {series: 'hookline_mails_total{outcome="deferred"}', values: 0+1x60}
      - {series: 'hookline_mails_total{outcome="sent"}', values: 5x60}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="HooklineOutboxRejections", severity="ticket"}', value: 1}
          - {labels: '{alertname="HooklineOutboxDeferred", severity="ticket"}', value: 1}
          - {labels: '{alertname="HooklineMailDeferred", severity="ticket"}', value: 1}

  - name: retention fails on every node, and another task has recovered
    interval: 1m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x60}
      - {series: 'hookline_task_last_failure_seconds{task="delete expired history", instance="a"}', values: 100+60x60}
      - {series: 'hookline_task_last_success_seconds{task="delete expired history", instance="a"}', values: 0x60}
      - {series: 'hookline_task_last_failure_seconds{task="publish notices", instance="a"}', values: 100x60}
      - {series: 'hookline_task_last_success_seconds{task="publish notices", instance="a"}', values: 0x60}
      - {series: 'hookline_task_last_success_seconds{task="publish notices", instance="b"}', values: 100+60x60}
    promql_expr_test:
      - expr: count by (alertname, task) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="HooklineTaskFailing", task="delete expired history"}', value: 1}

  - name: a paused subscription's backlog grows, despite sampling noise and missed scrapes
    interval: 5m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x108}
      - {series: 'hookline_backlog{waiting_for="pause"}', values: 20000+1000x29 47000 54000 _x4 56000+1000x72}
      - {series: 'hookline_backlog{waiting_for="endpoint"}', values: 20000+100x108}
    promql_expr_test:
      - expr: count by (alertname, waiting_for) (ALERTS{alertstate="firing"})
        eval_time: 5h
        exp_samples: []
      - expr: count by (alertname, severity, waiting_for) (ALERTS{alertstate="firing"})
        eval_time: 7h
        exp_samples:
          - {labels: '{alertname="HooklineBacklogGrowing", severity="ticket", waiting_for="pause"}', value: 1}
          - {labels: '{alertname="HooklineBacklogGrowing", severity="ticket", waiting_for="endpoint"}', value: 1}

  - name: backlogs are constant after a burst, drain, stay small, or are scheduled
    interval: 5m
    input_series:
      - {series: 'up{job="hookline"}', values: 1x108}
      - {series: 'hookline_backlog{waiting_for="pause"}', values: 0x5 500000x102}
      - {series: 'hookline_backlog{waiting_for="endpoint"}', values: 20000+10000x48 500000-5000x59}
      - {series: 'hookline_backlog{waiting_for="order"}', values: 0+50x108}
      - {series: 'hookline_backlog{waiting_for="schedule"}', values: 20000+1000x108}
    promql_expr_test:
      - expr: count by (alertname) (count_over_time(ALERTS{alertstate="firing"}[9h]))
        eval_time: 9h
        exp_samples: []
