# Every API process reports the same figures from the database, so those are joined with max.
groups:
  - name: revmend
    rules:
      - alert: RevmendDown
        expr: up{job=~"revmend.*"} == 0 or absent(up{job=~"revmend.*"})
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: The API does not answer, so GitHub's deliveries are not accepted.
          remedy: >-
            Start it, and read the last lines of its log. The workers then ask GitHub for the
            deliveries that were missed.

      - alert: RevmendDatabaseDown
        expr: revmend_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The API cannot use its database. Nothing is accepted or reviewed.
          remedy: >-
            Run `revmend doctor`. Start the database or free its disk; after an upgrade, run
            `revmend migrate`.

      - alert: RevmendNoWorkers
        expr: max by (job) (revmend_worker_slots) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No worker is alive. Reviews are accepted, but none runs.
          remedy: Start a worker, and read its log if it stops again. The queue is kept meanwhile.

      - alert: RevmendBrokerDown
        expr: revmend_broker_up == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Redis does not answer. Reviews start a little later, and no worker can start.
          remedy: Start Redis, or correct REVMEND_BROKER_URL. It holds nothing that needs restoring.

      - alert: RevmendQueueSlow
        expr: max by (job) (revmend_queue_wait_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A review has waited {{ $value | humanizeDuration }} for a worker.
          remedy: >-
            If every slot is busy, add workers, or raise REVMEND_MODEL_CONCURRENCY if the model
            can take it. If slots are free, check the workers' disks: a full one starts no review.

      - alert: RevmendReviewsPaused
        # A paused review runs now and then, to find out whether the service is back.
        expr: max by (job, waits_for) (max_over_time(revmend_paused_reviews[10m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Reviews have been waiting for {{ $labels.waits_for }} for half an hour.
          remedy: >-
            Run `revmend doctor`, or read the cause on /ui/operations. They go on by themselves
            once it is back.

      - alert: RevmendReviewsFailing
        expr: >-
          (max by (job) (increase(revmend_reviews_total{status="failed"}[1h])) > 2.5)
          / sum by (job) (max by (job, status) (
          increase(revmend_reviews_total{status=~"complete|partial|failed"}[1h]))) > 0.2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the last hour's reviews failed."
          remedy: Read the causes on /ui/operations, mend them, and retry the reviews there.

      - alert: RevmendModelCallsFailing
        expr: >-
          (max by (job) (increase(revmend_model_calls_total{outcome="failed"}[30m])) > 4.5)
          / sum by (job) (max by (job, outcome) (
          increase(revmend_model_calls_total{outcome!="reused"}[30m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls to the model fail."
          remedy: >-
            Run `revmend doctor`. The log's "model called" warnings give the causes. For replies
            that are cut off, raise REVMEND_MODEL_MAX_OUTPUT.

      - alert: RevmendErrandsFailing
        expr: max by (job) (increase(revmend_errands_total{status="failed"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A command went unanswered, or a check run was not updated.
          remedy: Read the cause on /ui/operations. Often the App lacks a permission.

      - alert: RevmendDeliveriesRefused
        expr: >-
          sum by (job) (increase(revmend_http_responses_total{door="webhook", code=~"4.."}[30m])) > 2.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Webhook deliveries are being refused.
          remedy: >-
            Look at the App's recent deliveries on GitHub. If they get 401 or 403, give GitHub and
            revmend the same webhook secret. If they succeed, somebody else is calling the route.

      - alert: RevmendServerErrors
        expr: sum by (job) (increase(revmend_http_responses_total{code=~"5.."}[15m])) > 4.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The API answers with server errors.
          remedy: Its log has the cause of each. Run `revmend doctor`, and report a traceback.

      - alert: RevmendDiskLow
        expr: min by (job, role) (revmend_disk_free_bytes / revmend_disk_size_bytes) < 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.role }}'s disk has {{ $value | humanizePercentage }} left.
          remedy: Free or add space, or lower REVMEND_CACHE_GB or REVMEND_RETENTION_DAYS.

      - alert: RevmendVersionsDiffer
        expr: count by (job) (group by (job, version) (revmend_workers > 0 or revmend_build_info)) > 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The API and the workers run different releases.
          remedy: Finish the upgrade, by restarting the processes that run the older one.
