# Prometheus alert rules. Each has an entry in the runbook, in docs/on-call.md.
groups:
  - name: payment-agent
    rules:
      - alert: CircuitStaysOpen
        expr: max by (job, circuit) (rate(payments_circuit_state_seconds_total{state="open"}[5m])) > 0.5
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.circuit }} has been open for most of the last 5 minutes"

      - alert: SustainedFailures
        expr: |
          sum by (job, circuit) (rate(payments_circuit_failures_total[5m]))
            / sum by (job, circuit) (rate(payments_circuit_attempts_total[5m])) > 0.1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "More than 10% of calls through {{ $labels.circuit }} are failing"

      # Every replica counts each of the fleet's openings, so these are not summed.
      - alert: CircuitKeepsOpening
        expr: max by (job, circuit) (increase(payments_circuit_openings_total[1h])) > 3.5
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.circuit }} opened 4 times or more in an hour"

      - alert: ProviderRejectsRequests
        expr: sum by (job) (increase(payments_provider_errors_total[15m])) > 0
        labels: {severity: page}
        annotations:
          summary: "The provider is rejecting our requests or our key"

      - alert: ProviderRateLimited
        expr: sum by (job) (increase(payments_provider_rate_limited_total[15m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "Calls ran out of time while waiting for the provider's rate limit"

      - alert: PaymentStaysUnknown
        expr: max by (job) (payments_pending_oldest_age_seconds) > 900
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "A payment's outcome has been unknown for over 15 minutes"

      - alert: PaymentFlagged
        expr: max by (job) (payments_flagged) > 0
        labels: {severity: ticket}
        annotations:
          summary: "A flagged payment is waiting for an operator"

      - alert: BooksDiffer
        expr: max by (job) (payments_books_differences) > 0
        labels: {severity: ticket}
        annotations:
          summary: "The ledger and the provider's books differ"

      - alert: BooksNotCompared
        expr: max by (job) (payments_books_comparison_failing) > 0
        for: 3h
        labels: {severity: ticket}
        annotations:
          summary: "The provider's books have been unreadable for three hours"

      - alert: ReconcilerSilent
        expr: time() - max by (job) (payments_reconciler_heartbeat_timestamp_seconds) > 180
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "No replica is settling pending payments"

      - alert: StorageFailing
        expr: sum by (job) (rate(payments_turned_away_total{code="storage_unavailable"}[2m])) > 0
        for: 3m
        labels: {severity: page}
        annotations:
          summary: "Requests are refused because the database is down or full"

      - alert: Overloaded
        expr: sum by (job) (rate(payments_turned_away_total{code="overloaded"}[2m])) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "Requests are refused because the replicas are full"

      - alert: EventsAbandoned
        expr: sum by (job) (increase(payments_event_tries_total{result="abandoned"}[1h])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "Events ran out of tries"

      - alert: EventsDelayed
        expr: max by (job) (payments_outbox_oldest_age_seconds) > 900
        labels: {severity: ticket}
        annotations:
          summary: "An event has waited 15 minutes for its receiver"

      - alert: HeldAfterRestore
        expr: max by (job) (payments_restore_held) > 0
        for: 15m
        labels: {severity: page}
        annotations:
          summary: "Payments are held after a restore, or until the provider has been asked about one"
