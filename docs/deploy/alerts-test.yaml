# promtool test rules alerts-test.yaml
rule_files: [alerts.yaml]

tests:
  - name: one cooldown is not an outage
    interval: 1m
    input_series:
      - series: 'payments_circuit_state_seconds_total{circuit="paymentService",state="open"}'
        values: 0+60x20
      - series: 'payments_circuit_state_seconds_total{circuit="chatModel",state="open"}'
        values: 0x5 60x15
      - series: 'payments_circuit_state_seconds_total{circuit="chatModel",state="closed"}'
        values: 0+60x20
    alert_rule_test:
      - {eval_time: 4m, alertname: CircuitStaysOpen, exp_alerts: []}
      - eval_time: 12m
        alertname: CircuitStaysOpen
        exp_alerts:
          - exp_labels: {severity: page, circuit: paymentService}
            exp_annotations: {summary: "paymentService has been open for most of the last 5 minutes"}

  - name: a fifth of calls failing is sustained failure, and a fiftieth is not
    interval: 1m
    input_series:
      - series: 'payments_circuit_attempts_total{circuit="paymentService"}'
        values: 0+100x20
      - series: 'payments_circuit_failures_total{circuit="paymentService",cause="timeout"}'
        values: 0+20x20
      - series: 'payments_circuit_attempts_total{circuit="chatModel"}'
        values: 0+100x20
      - series: 'payments_circuit_failures_total{circuit="chatModel",cause="timeout"}'
        values: 0+2x20
    alert_rule_test:
      - {eval_time: 8m, alertname: SustainedFailures, exp_alerts: []}
      - eval_time: 15m
        alertname: SustainedFailures
        exp_alerts:
          - exp_labels: {severity: ticket, circuit: paymentService}
            exp_annotations: {summary: "More than 10% of calls through paymentService are failing"}

  - name: an opening that two replicas saw is one opening
    interval: 1m
    input_series:
      - series: 'payments_circuit_openings_total{circuit="chatModel",instance="a"}'
        values: 0x9 1x9 2x9 3x9 4x9
      - series: 'payments_circuit_openings_total{circuit="chatModel",instance="b"}'
        values: 0x9 1x9 2x9 3x9 4x9
    alert_rule_test:
      - {eval_time: 35m, alertname: CircuitKeepsOpening, exp_alerts: []}
      - eval_time: 45m
        alertname: CircuitKeepsOpening
        exp_alerts:
          - exp_labels: {severity: ticket, circuit: chatModel}
            exp_annotations: {summary: "chatModel opened 4 times or more in an hour"}

  - name: an unknown outcome pages until it is settled
    interval: 1m
    input_series:
      - series: 'payments_pending_oldest_age_seconds'
        values: 0+60x20 0x5
    alert_rule_test:
      - {eval_time: 14m, alertname: PaymentStaysUnknown, exp_alerts: []}
      - eval_time: 19m
        alertname: PaymentStaysUnknown
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "A payment's outcome has been unknown for over 15 minutes"}
      - {eval_time: 22m, alertname: PaymentStaysUnknown, exp_alerts: []}

  - name: a flag is a ticket until it is cleared
    interval: 1m
    input_series:
      - series: 'payments_flagged'
        values: 0x4 1x4 0x4
    alert_rule_test:
      - {eval_time: 3m, alertname: PaymentFlagged, exp_alerts: []}
      - eval_time: 7m
        alertname: PaymentFlagged
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "A flagged payment is waiting for an operator"}
      - {eval_time: 12m, alertname: PaymentFlagged, exp_alerts: []}

  - name: a difference is a ticket at once, and a failing comparison after three hours
    interval: 1m
    input_series:
      - series: 'payments_books_differences'
        values: 0x4 2x200
      - series: 'payments_books_comparison_failing'
        values: 1x200
    alert_rule_test:
      - {eval_time: 3m, alertname: BooksDiffer, exp_alerts: []}
      - eval_time: 7m
        alertname: BooksDiffer
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "The ledger and the provider's books differ"}
      - {eval_time: 170m, alertname: BooksNotCompared, exp_alerts: []}
      - eval_time: 190m
        alertname: BooksNotCompared
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "The provider's books have been unreadable for three hours"}

  - name: one working reconciler is enough
    interval: 1m
    input_series:
      - series: 'payments_reconciler_heartbeat_timestamp_seconds{instance="a"}'
        values: 0x20
      - series: 'payments_reconciler_heartbeat_timestamp_seconds{instance="b"}'
        values: 0+60x10 600x9
    alert_rule_test:
      - {eval_time: 10m, alertname: ReconcilerSilent, exp_alerts: []}
      - eval_time: 18m
        alertname: ReconcilerSilent
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "No replica is settling pending payments"}

  - name: each kind of refusal has its own alert, and rate limits have none
    interval: 1m
    input_series:
      - series: 'payments_turned_away_total{code="rate_limited"}'
        values: 0+50x20
      - series: 'payments_turned_away_total{code="storage_unavailable"}'
        values: 0+5x10 50x9
      - series: 'payments_turned_away_total{code="overloaded"}'
        values: 0x9 0+5x10
    alert_rule_test:
      - eval_time: 8m
        alertname: StorageFailing
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "Requests are refused because the database is down or full"}
      - {eval_time: 8m, alertname: Overloaded, exp_alerts: []}
      - {eval_time: 19m, alertname: StorageFailing, exp_alerts: []}
      - eval_time: 19m
        alertname: Overloaded
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "Requests are refused because the replicas are full"}

  - name: retried events are no alert until their tries run out
    interval: 1m
    input_series:
      - series: 'payments_event_tries_total{result="failed"}'
        values: 0+1x20
      - series: 'payments_event_tries_total{result="abandoned"}'
        values: 0x10 1x9
    alert_rule_test:
      - {eval_time: 9m, alertname: EventsAbandoned, exp_alerts: []}
      - eval_time: 15m
        alertname: EventsAbandoned
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "Events ran out of tries"}

  - name: one rejected request is an alert, and so is one call lost to the rate limit
    interval: 1m
    input_series:
      - series: payments_provider_errors_total
        values: 0x5 1x40
      - series: payments_provider_rate_limited_total
        values: 0x30 1x15
    alert_rule_test:
      - {eval_time: 4m, alertname: ProviderRejectsRequests, exp_alerts: []}
      - eval_time: 8m
        alertname: ProviderRejectsRequests
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "The provider is rejecting our requests or our key"}
      - {eval_time: 8m, alertname: ProviderRateLimited, exp_alerts: []}
      - {eval_time: 35m, alertname: ProviderRejectsRequests, exp_alerts: []}
      - eval_time: 35m
        alertname: ProviderRateLimited
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "Calls ran out of time while waiting for the provider's rate limit"}

  - name: a late event and a forgotten hold are alerts
    interval: 1m
    input_series:
      - series: payments_outbox_oldest_age_seconds
        values: 0+60x30
      - series: payments_restore_held
        values: 1x30
    alert_rule_test:
      - {eval_time: 10m, alertname: EventsDelayed, exp_alerts: []}
      - {eval_time: 10m, alertname: HeldAfterRestore, exp_alerts: []}
      - eval_time: 20m
        alertname: EventsDelayed
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "An event has waited 15 minutes for its receiver"}
      - eval_time: 20m
        alertname: HeldAfterRestore
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "Payments are held after a restore, or until the provider has been asked about one"}
