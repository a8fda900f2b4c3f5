# Run with `promtool test rules`. Each case lists every alert that fires, so no other may.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a busy, healthy service with a few faults
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_build_info{job="revmend", instance="a", version="1"}', values: 1x120}
      - {series: 'revmend_database_up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_broker_up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_workers{job="revmend", instance="a", version="1"}', values: 2x120}
      - {series: 'revmend_worker_slots{job="revmend", instance="a"}', values: 8x120}
      - {series: 'revmend_queue_wait_seconds{job="revmend", instance="a"}', values: 30x120}
      - {series: 'revmend_paused_reviews{job="revmend", instance="a", waits_for="model"}', values: 0x120}
      - {series: 'revmend_reviews_total{job="revmend", instance="a", status="complete"}', values: 900+2x120}
      - {series: 'revmend_reviews_total{job="revmend", instance="a", status="failed"}', values: 40+0.1x120}
      - {series: 'revmend_model_calls_total{job="revmend", instance="a", outcome="answered"}', values: 9000+20x120}
      - {series: 'revmend_model_calls_total{job="revmend", instance="a", outcome="failed"}', values: 300+1x120}
      - {series: 'revmend_errands_total{job="revmend", instance="a", status="failed"}', values: 7x120}
      - {series: 'revmend_http_responses_total{job="revmend", instance="a", door="webhook", code="202"}', values: 0+5x120}
      - {series: 'revmend_http_responses_total{job="revmend", instance="a", door="webhook", code="401"}', values: 0x60 1x60}
      - {series: 'revmend_http_responses_total{job="revmend", instance="a", door="api", code="503"}', values: 0x60 1x60}
      - {series: 'revmend_disk_free_bytes{job="revmend", instance="a", role="worker"}', values: 40x120}
      - {series: 'revmend_disk_size_bytes{job="revmend", instance="a", role="worker"}', values: 100x120}
    promql_expr_test:
      - eval_time: 20m
        expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: []
      - {eval_time: 70m, expr: *firing, exp_samples: []}
      - {eval_time: 2h, expr: *firing, exp_samples: []}

  - name: the API stops
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x10 0x10}
    promql_expr_test:
      - {eval_time: 12m, expr: *firing, exp_samples: []}
      - {eval_time: 15m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendDown"}', value: 1}]}

  - name: nothing is scraped
    interval: 1m
    input_series:
    promql_expr_test:
      - {eval_time: 5m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendDown"}', value: 1}]}

  - name: the database goes
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_database_up{job="revmend", instance="a"}', values: 1x10 0x10}
    promql_expr_test:
      - {eval_time: 12m, expr: *firing, exp_samples: []}
      - {eval_time: 14m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendDatabaseDown"}', value: 1}]}

  - name: the workers go
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_worker_slots{job="revmend", instance="a"}', values: 4x10 0x10}
    promql_expr_test:
      - {eval_time: 14m, expr: *firing, exp_samples: []}
      - {eval_time: 17m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendNoWorkers"}', value: 1}]}

  - name: Redis goes
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_broker_up{job="revmend", instance="a"}', values: 1x10 0x20}
    promql_expr_test:
      - {eval_time: 15m, expr: *firing, exp_samples: []}
      - {eval_time: 22m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendBrokerDown"}', value: 1}]}

  - name: the queue stands still
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_queue_wait_seconds{job="revmend", instance="a"}', values: 0+60x30}
    promql_expr_test:
      - {eval_time: 15m, expr: *firing, exp_samples: []}
      - {eval_time: 22m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendQueueSlow"}', value: 1}]}

  - name: the model stays away, though a review tries it now and then
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_paused_reviews{job="revmend", instance="a", waits_for="model"}', values: 1x14 0x1 1x30}
    promql_expr_test:
      - {eval_time: 25m, expr: *firing, exp_samples: []}
      - {eval_time: 35m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendReviewsPaused"}', value: 1}]}

  - name: a short outage
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_paused_reviews{job="revmend", instance="a", waits_for="github"}', values: 3x10 0x40}
    promql_expr_test:
      - {eval_time: 35m, expr: *firing, exp_samples: []}

  - name: half of the reviews fail
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_reviews_total{job="revmend", instance="a", status="complete"}', values: 0+1x30}
      - {series: 'revmend_reviews_total{job="revmend", instance="a", status="failed"}', values: 0+1x30}
    promql_expr_test:
      - {eval_time: 20m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendReviewsFailing"}', value: 1}]}

  - name: two reviews fail on a quiet day, which two API processes report
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_reviews_total{job="revmend", instance="a", status="failed"}', values: 0x70 2x40}
      - {series: 'revmend_reviews_total{job="revmend", instance="b", status="failed"}', values: 0x70 2x40}
    promql_expr_test:
      - {eval_time: 90m, expr: *firing, exp_samples: []}

  - name: old failures are reported again after a gap
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_reviews_total{job="revmend", instance="a", status="failed"}', values: 50x20 _x10 50x30}
    promql_expr_test:
      - {eval_time: 45m, expr: *firing, exp_samples: []}

  - name: the model fails, however many answers are reused
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_model_calls_total{job="revmend", instance="a", outcome="answered"}', values: 0+1x30}
      - {series: 'revmend_model_calls_total{job="revmend", instance="a", outcome="reused"}', values: 0+50x30}
      - {series: 'revmend_model_calls_total{job="revmend", instance="a", outcome="failed"}', values: 0+1x30}
    promql_expr_test:
      - {eval_time: 25m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendModelCallsFailing"}', value: 1}]}

  - name: an errand fails
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_errands_total{job="revmend", instance="a", status="failed"}', values: 0x10 1x100}
    promql_expr_test:
      - {eval_time: 5m, expr: *firing, exp_samples: []}
      - {eval_time: 12m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendErrandsFailing"}', value: 1}]}
      - {eval_time: 80m, expr: *firing, exp_samples: []}

  - name: the webhook secret is wrong
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_http_responses_total{job="revmend", instance="a", door="webhook", code="401"}', values: 0+1x30}
    promql_expr_test:
      - {eval_time: 15m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendDeliveriesRefused"}', value: 1}]}

  - name: callers of the API have no token
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_http_responses_total{job="revmend", instance="a", door="api", code="401"}', values: 0+9x30}
    promql_expr_test:
      - {eval_time: 15m, expr: *firing, exp_samples: []}

  - name: a page crashes
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_http_responses_total{job="revmend", instance="a", door="dashboard", code="500"}', values: 0+1x30}
    promql_expr_test:
      - {eval_time: 15m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendServerErrors"}', value: 1}]}

  - name: a disk fills
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_disk_free_bytes{job="revmend", instance="a", role="worker"}', values: 20x10 5x30}
      - {series: 'revmend_disk_size_bytes{job="revmend", instance="a", role="worker"}', values: 100x40}
    promql_expr_test:
      - {eval_time: 20m, expr: *firing, exp_samples: []}
      - {eval_time: 30m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendDiskLow"}', value: 1}]}

  - name: a worker is left behind
    interval: 1m
    input_series:
      - {series: 'up{job="revmend", instance="a"}', values: 1x120}
      - {series: 'revmend_build_info{job="revmend", instance="a", version="2"}', values: 1x40}
      - {series: 'revmend_workers{job="revmend", instance="a", version="2"}', values: 0x40}
      - {series: 'revmend_workers{job="revmend", instance="a", version="1"}', values: 1x40}
    promql_expr_test:
      - {eval_time: 20m, expr: *firing, exp_samples: []}
      - {eval_time: 35m, expr: *firing, exp_samples: [{labels: '{alertname="RevmendVersionsDiffer"}', value: 1}]}
