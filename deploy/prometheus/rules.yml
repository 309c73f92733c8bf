# severity: page is for failures that only the operator can fix. A customer's broken, slow, paused or
# rate-limited endpoint fires no alert unless its backlog keeps growing. Gauges describe the whole
# cluster, so they take max, not sum.
groups:
  - name: hookline
    rules:
      - record: hookline:nodes_up
        expr: sum(up{job="hookline"}) or vector(0)
      - record: hookline:publish_success:ratio5m
        expr: |
          1 - (sum(rate(hookline_request_duration_seconds_count{route=~"POST (/v1/events(/batch)?|/in/:id)", status=~"5.."}[5m])) or vector(0))
            / sum(rate(hookline_request_duration_seconds_count{route=~"POST (/v1/events(/batch)?|/in/:id)", status=~"[25].."}[5m]))
      - record: hookline:publish_seconds:p95_5m
        expr: histogram_quantile(0.95, sum by (le) (rate(hookline_request_duration_seconds_bucket{route="POST /v1/events", status="202"}[5m])))
      - record: hookline:dispatch_seconds:p95_5m
        expr: histogram_quantile(0.95, sum by (le) (rate(hookline_dispatch_delay_seconds_bucket[5m])))
      - record: hookline:delivery_success:ratio5m
        expr: sum(rate(hookline_attempts_total{outcome="succeeded"}[5m])) / sum(rate(hookline_attempts_total{outcome!="retried"}[5m]))
      - record: hookline:attempt_success:ratio5m
        expr: sum(rate(hookline_attempts_total{outcome="succeeded"}[5m])) / sum(rate(hookline_attempts_total[5m]))
      - record: hookline:retries:ratio5m
        expr: sum(rate(hookline_attempts_total{retry="true"}[5m])) / sum(rate(hookline_attempts_total[5m]))
      - record: hookline:failing_customers
        expr: max(hookline_failing_customers)
      - record: hookline:failing_customers:rise1h
        expr: hookline:failing_customers - min_over_time(hookline:failing_customers[1h])
      - record: hookline:backlog
        expr: max by (waiting_for) (hookline_backlog{waiting_for=~"hookline|endpoint|pause|order"})

      - alert: HooklineDown
        expr: hookline:nodes_up == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: No Hookline node responds to scrapes.
          runbook: Read the nodes' logs. A startup error names the invalid setting or the database.

      - alert: HooklineDatabaseAway
        expr: max(hookline_database_up) == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: No node can read PostgreSQL.
          runbook: Restore PostgreSQL or the network path to it. Hookline reconnects automatically, and no accepted event is lost.

      - alert: HooklineNoDispatcher
        expr: max(hookline_dispatchers) == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: Events are accepted, but no node sends them.
          runbook: Start a node without --only api.

      - alert: HooklinePublishFailing
        expr: hookline:publish_success:ratio5m < 0.999
        for: 10m
        labels: {severity: page}
        annotations:
          summary: Under 99.9% of valid publish requests succeed.
          runbook: For 503, check the database, then add API nodes. For 500, the log has the cause.

      - alert: HooklinePublishSlow
        expr: hookline:publish_seconds:p95_5m > 0.2
        for: 10m
        labels: {severity: page}
        annotations:
          summary: Publishing takes over 200 ms at p95.
          runbook: Check PostgreSQL's commit latency, CPU and locks, then the nodes' CPU.

      - alert: HooklineDispatchSlow
        expr: hookline:dispatch_seconds:p95_5m > 0.2
        for: 10m
        labels: {severity: page}
        annotations:
          summary: First attempts start over 200 ms after acceptance at p95.
          runbook: Check the CPU of PostgreSQL and of the dispatchers, and scale whichever is saturated.

      - alert: HooklineBacklog
        expr: max(hookline_backlog{waiting_for="hookline"}) > 1000
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Over 1,000 due deliveries wait for Hookline, not for their endpoints.
          runbook: Add dispatchers, unless PostgreSQL is the bottleneck.

      - alert: HooklineStalled
        expr: max(hookline_oldest_due_age_seconds{waiting_for="hookline"}) > 120
        for: 5m
        labels: {severity: page}
        annotations:
          summary: A delivery to a healthy endpoint has been due for over two minutes.
          runbook: Look for errors in the dispatchers' logs, and for blocked sessions in pg_stat_activity.

      - alert: HooklineOutboxStalled
        expr: max(hookline_outbox_age_seconds) > 120
        for: 5m
        labels: {severity: page}
        annotations:
          summary: The outbox contains a row that is over two minutes old.
          runbook: Look for errors of the outbox in the dispatchers' logs. If there are none, the application publishes faster than PostgreSQL can relay.

      - alert: HooklineEgressBroken
        expr: hookline:attempt_success:ratio5m == 0 and hookline:failing_customers:rise1h >= 3
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Several customers began to fail together, and no attempt succeeds.
          runbook: Check DNS, the firewall, the CA certificates and the clock of the dispatchers. The console shows the attempts' errors.

      - alert: HooklineDeliveriesFailing
        expr: hookline:delivery_success:ratio5m < 0.999 and hookline:failing_customers:rise1h >= 3
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: Under 99.9% of deliveries succeed, and several customers have begun to fail.
          runbook: Look for a shared cause among the console's dead letters, such as a changed payload, then redeliver.

      - alert: HooklineRetriesHigh
        expr: hookline:retries:ratio5m > 0.05 and hookline:failing_customers:rise1h >= 3
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: Over 5% of attempts are retries, and several customers have begun to fail.
          runbook: Look for a shared host or error among the console's subscriptions with the most failures.

      # A large backlog is estimated from a sample, so this uses its regression slope. last_over_time
      # keeps a missed scrape from restarting the six hours.
      - alert: HooklineBacklogGrowing
        expr: last_over_time(hookline:backlog[2h]) > 10000 and deriv(hookline:backlog[2h]) > 0.01
        for: 6h
        labels: {severity: ticket}
        annotations:
          summary: The backlog that waits for "{{ $labels.waiting_for }}" has been growing for six hours.
          runbook: Find the subscription with the most rows in hookline.pending_deliveries. Resume it, raise its limits, have its endpoint fixed, or delete it. For "hookline", add dispatchers.

      - alert: HooklineOutboxRejections
        expr: sum(increase(hookline_outbox_rejections_total[1h])) > 0
        labels: {severity: ticket}
        annotations:
          summary: The application committed events that failed their schema or their idempotency key.
          runbook: Read the causes in the console, fix the application, and publish the events again.

      - alert: HooklineOutboxDeferred
        expr: max(hookline_outbox_deferred_age_seconds) > 600
        labels: {severity: ticket}
        annotations:
          summary: A customer's outbox events have waited over ten minutes.
          runbook: The table hookline.outbox_deferred names the customer. Simplify its filters, unless the log names an event that cannot be decrypted.

      - alert: HooklineTaskFailing
        expr: max by (task) (hookline_task_last_failure_seconds) - max by (task) (hookline_task_last_success_seconds) > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: The periodic task "{{ $labels.task }}" fails on every node.
          runbook: The dispatchers' logs have its error.

      - alert: HooklineMailDeferred
        expr: sum(increase(hookline_mails_total{outcome="deferred"}[15m])) > 0
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: The mail server has been deferring or rejecting a notice for 30 minutes.
          runbook: The log has the SMTP server's response. Check HOOKLINE_SMTP_URL and HOOKLINE_MAIL_FROM; the mail is sent once they work.
