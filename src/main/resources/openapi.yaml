openapi: 3.0.3
info:
  title: payment-agent
  version: "1"
  description: >-
    Payments in plain language or JSON, behind a circuit breaker. Act on `charged` and `final` in every reply, errors
    included. Replies may gain fields. MCP is at /mcp, and health and metrics are under /actuator.
servers: [{url: /}]
security: [{key: []}]
tags: [{name: payments}, {name: reviews}, {name: runs}, {name: workflows}, {name: payees}, {name: operations}]

# Parts that the operations below share. They are expanded when the file is served.
x-shared:
  - &id {name: id, in: path, required: true, schema: {type: string}}
  - &key
    name: Idempotency-Key
    in: header
    description: Required with a real provider. Sending the same key again is always safe.
    schema: {type: string, minLength: 1, maxLength: 255}
  - &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 20}}
  - &cursor {name: cursor, in: query, description: The `next_cursor` of the previous page., schema: {type: string, minLength: 1}}
  - &from {name: from, in: query, description: "A UTC time or date, inclusive.", schema: {type: string, minLength: 10}}
  - &to {name: to, in: query, description: "A UTC time or date, exclusive.", schema: {type: string, minLength: 10}}
  - &problem {$ref: "#/components/responses/Problem"}
  - &result {application/json: {schema: {$ref: "#/components/schemas/Result"}}}
  - &attempt
    "200": {description: The text was a question., content: *result}
    "201": {description: The money moved. `Location` names the payment., content: *result}
    "202": {description: "Pending, awaiting approval or paused. Do not pay another way.", content: *result}
    default: *problem
  - &change
    "200": {description: As it now stands., content: *result}
    default: *problem
  - &paymentBody
    required: true
    content:
      application/json:
        schema: {$ref: "#/components/schemas/PaymentRequest"}
        example: {instruction: Process payment of $50}
      text/plain: {schema: {type: string, minLength: 1, maxLength: 2000}}
  - &reason {content: {application/json: {schema: {$ref: "#/components/schemas/Reason"}}}}
  - &text {type: string}
  - &given {type: string, minLength: 1, maxLength: 255}
  - &optionalGiven {type: string, minLength: 1, maxLength: 255, nullable: true}
  - &optionalText {type: string, nullable: true}
  - &time {type: string, format: date-time}
  - &decimal {type: string, pattern: '^[0-9]+(\.[0-9]+)?$', example: "50.00"}
  - &optionalDecimal {type: string, pattern: '^[0-9]+(\.[0-9]+)?$', example: "50.00", nullable: true}
  - &flag {type: boolean}
  - &count {type: integer, format: int64}
  - &optionalPositive {type: integer, format: int64, minimum: 1, maximum: 999999999999, nullable: true}
  - &changes {type: object, additionalProperties: true, nullable: true}
  - &texts {type: array, items: *text}
  - &object {type: object, additionalProperties: true}
  - &charged {$ref: "#/components/schemas/Charged"}
  - &decidedBy {$ref: "#/components/schemas/DecidedBy"}
  - &status {$ref: "#/components/schemas/PaymentStatus"}
  - &kind {$ref: "#/components/schemas/PaymentKind"}
  - &breakers {type: array, items: {$ref: "#/components/schemas/Trip"}}
  - &fallback {$ref: "#/components/schemas/Fallback"}
  - &summaries {type: array, items: {$ref: "#/components/schemas/PaymentSummary"}}

paths:
  /payments:
    post:
      operationId: pay
      tags: [payments]
      summary: Pay, by instruction or by fields (client)
      parameters: [*key]
      requestBody: *paymentBody
      responses: *attempt
    get:
      operationId: listPayments
      tags: [payments]
      summary: List payments and refunds, newest first
      parameters:
        - {name: status, in: query, schema: *status}
        - {name: reference, in: query, schema: *given}
        - {name: flagged, in: query, schema: *flag}
        - *limit
        - *cursor
      responses:
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/PaymentPage"}}}}
        default: *problem
  /payments/preview:
    post:
      operationId: previewPayment
      tags: [payments]
      summary: Show how a request would be read, and move no money (client)
      requestBody: *paymentBody
      responses:
        "200": {description: The reading., content: {application/json: {schema: {$ref: "#/components/schemas/Preview"}}}}
        default: *problem
  /payments/{id}:
    get:
      operationId: getPayment
      tags: [payments]
      summary: Get a payment, whatever its status
      parameters: [*id]
      responses:
        "200": {description: The payment., content: {application/json: {schema: {$ref: "#/components/schemas/Payment"}}}}
        default: *problem
  /payments/{id}/refunds:
    post:
      operationId: refund
      tags: [payments]
      summary: Refund part of a payment, or all that is left (client)
      parameters: [*id, *key]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/RefundRequest"}}}}
      responses: *attempt
  /payments/{id}/approve:
    post:
      operationId: approve
      tags: [reviews]
      summary: Approve and send another caller's held payment (approver)
      parameters: [*id]
      requestBody: *reason
      responses: *attempt
  /payments/{id}/reject:
    post:
      operationId: reject
      tags: [reviews]
      summary: Reject a held payment (approver)
      parameters: [*id]
      requestBody: *reason
      responses: *change
  /payments/{id}/resolve:
    post:
      operationId: resolve
      tags: [reviews]
      summary: Settle a flagged pending payment by hand, or clear a settled one's flag (operator)
      parameters: [*id]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Resolution"}}}}
      responses: *change
  /runs:
    get:
      operationId: listRuns
      tags: [runs]
      summary: List runs, newest first
      parameters:
        - {name: breaker, in: query, description: A brake or circuit that fired., schema: *given}
        - {name: outcome, in: query, schema: *given}
        - *from
        - *to
        - *limit
        - *cursor
      responses:
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/RunPage"}}}}
        default: *problem
  /runs/patterns:
    get:
      operationId: countFirings
      tags: [runs]
      summary: Count the runs in which each brake and circuit fired
      parameters: [*from, *to]
      responses:
        "200": {description: Most frequent first., content: {application/json: {schema: {$ref: "#/components/schemas/Patterns"}}}}
        default: *problem
  /runs/{id}:
    get:
      operationId: getRun
      tags: [runs]
      summary: Get a run with its events
      parameters: [*id]
      responses:
        "200": {description: The run., content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        default: *problem
  /runs/{id}/resume:
    post:
      operationId: resumeRun
      tags: [runs]
      summary: Continue another caller's paused run with more budget (approver)
      parameters: [*id]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/MoreBudget"}}}}
      responses: *attempt
  /runs/{id}/cancel:
    post:
      operationId: cancelRun
      tags: [runs]
      summary: Withdraw your paused run or held payment (client)
      parameters: [*id]
      responses: *change
  /runs/{id}/packet:
    get:
      operationId: getPacket
      tags: [runs]
      summary: The replay packet, which replays on any machine (operator)
      parameters: [*id]
      responses:
        "200": {description: The packet., content: {application/json: {schema: {$ref: "#/components/schemas/Packet"}}}}
        default: *problem
  /runs/{id}/replay:
    post:
      operationId: replayRun
      tags: [runs]
      summary: Replay a run, with no way to pay (operator)
      parameters: [*id]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/ReplayRequest"}}}}
      responses:
        "200": {description: The comparison., content: {application/json: {schema: {$ref: "#/components/schemas/Replay"}}}}
        default: *problem
  /replays:
    post:
      operationId: replayRuns
      tags: [runs]
      summary: Replay a set of runs (operator)
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ReplaysRequest"}}}}
      responses:
        "200": {description: Each comparison., content: {application/json: {schema: {$ref: "#/components/schemas/Replays"}}}}
        default: *problem
  /workflows:
    post:
      operationId: startWorkflow
      tags: [workflows]
      summary: Start a graph of up to 100 payments (client)
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/WorkflowRequest"}}}}
      responses:
        "202": &workflow {description: The workflow., content: {application/json: {schema: {$ref: "#/components/schemas/Workflow"}}}}
        default: *problem
    get:
      operationId: listWorkflows
      tags: [workflows]
      summary: List workflows, newest first
      parameters: [*limit, *cursor]
      responses:
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/WorkflowPage"}}}}
        default: *problem
  /workflows/{id}:
    get:
      operationId: getWorkflow
      tags: [workflows]
      summary: Get a workflow with its steps
      parameters: [*id]
      responses: {"200": *workflow, default: *problem}
  /workflows/{id}/cancel:
    post:
      operationId: cancelWorkflow
      tags: [workflows]
      summary: Stop your workflow, refunding nothing (client)
      parameters: [*id]
      responses: {"200": *workflow, default: *problem}
  /workflows/{id}/rollback:
    post:
      operationId: rollBackWorkflow
      tags: [workflows]
      summary: Refund what your ended workflow charged; safe to repeat (client)
      parameters: [*id]
      responses: {"200": *workflow, default: *problem}
  /payees:
    get:
      operationId: listPayees
      tags: [payees]
      summary: List the directory
      responses:
        "200": {description: Every entry., content: {application/json: {schema: {$ref: "#/components/schemas/Payees"}}}}
        default: *problem
  /payees/{id}:
    get:
      operationId: getPayee
      tags: [payees]
      summary: Get an entry
      parameters: [*id]
      responses: &payee
        "200": {description: The entry., content: {application/json: {schema: {$ref: "#/components/schemas/Payee"}}}}
        default: *problem
    put:
      operationId: putPayee
      tags: [payees]
      summary: Add or replace an entry (operator)
      parameters: [*id]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/PayeeRequest"}}}}
      responses: *payee
    delete:
      operationId: deletePayee
      tags: [payees]
      summary: Remove an entry (operator)
      parameters: [*id]
      responses: {"204": {description: Removed.}, default: *problem}
  /me:
    get:
      operationId: whoAmI
      tags: [operations]
      summary: The caller's name, roles and limits
      responses:
        "200": {description: The caller., content: {application/json: {schema: {$ref: "#/components/schemas/Me"}}}}
        default: *problem
  /circuits:
    get:
      operationId: getCircuits
      tags: [operations]
      summary: The state of every circuit
      responses: &report
        "200": {description: The report., content: {application/json: {schema: {$ref: "#/components/schemas/StateReport"}}}}
        default: *problem
  /circuits/verify:
    post:
      operationId: verifyCircuits
      tags: [operations]
      summary: The same report, for breaker metrics from another system
      requestBody:
        required: true
        content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/BreakerMetrics"}}}}
      responses: *report
  /tools:
    get:
      operationId: listTools
      tags: [operations]
      summary: Which tools are switched on (operator)
      responses:
        "200": {description: Every tool., content: {application/json: {schema: {$ref: "#/components/schemas/Tools"}}}}
        default: *problem
  /tools/{name}:
    put:
      operationId: switchTool
      tags: [operations]
      summary: Switch a tool on or off, for everyone or for one caller (operator)
      parameters: [{name: name, in: path, required: true, schema: *text}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ToolSwitch"}}}}
      responses:
        "200": {description: The tool., content: {application/json: {schema: {$ref: "#/components/schemas/Tool"}}}}
        default: *problem
  /sandbox:
    get:
      operationId: getSandbox
      tags: [operations]
      summary: The sandbox's mode and counts (operator)
      responses: &sandbox
        "200": {description: The sandbox., content: {application/json: {schema: {$ref: "#/components/schemas/Sandbox"}}}}
        default: *problem
    put:
      operationId: switchSandbox
      tags: [operations]
      summary: Break or mend the sandbox (operator)
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/SandboxSwitch"}}}}
      responses: *sandbox
  /webhooks/stripe:
    post:
      operationId: receiveStripeEvent
      tags: [operations]
      summary: A signed event from Stripe, which prompts a look-up
      security: []
      parameters: [{name: Stripe-Signature, in: header, required: true, schema: *text}]
      requestBody: {required: true, content: {application/json: {schema: *object}}}
      responses:
        "200": {description: Received., content: {application/json: {schema: *object}}}
        default: *problem

components:
  securitySchemes:
    key: {type: http, scheme: bearer, description: Not needed on loopback while no callers are configured.}
  responses:
    Problem:
      description: An RFC 9457 problem document.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    Charged: {type: string, enum: ["yes", "no", unknown], description: '"no" is said only when it is certain.'}
    DecidedBy: {type: string, enum: [model, rules, request]}
    PaymentKind: {type: string, enum: [charge, refund]}
    PaymentStatus: {type: string, enum: [succeeded, pending, awaiting_approval, declined, failed, cancelled]}
    PaymentRequest:
      type: object
      description: Either `instruction`, or `amount` with optional `currency` and `payee`.
      additionalProperties: false
      properties: &requestFields
        instruction: {type: string, minLength: 1, maxLength: 2000, nullable: true}
        amount: *optionalDecimal
        currency: *optionalGiven
        payee: *optionalGiven
        reference: {type: string, minLength: 1, maxLength: 255, nullable: true, description: "Your name for the debt, which can be paid once."}
        customer: *optionalGiven
        payment_method: *optionalGiven
        payment_method_type: {type: string, nullable: true, pattern: '^[a-z][a-z0-9_]{0,39}$', description: "Such as card, us_bank_account or sepa_debit."}
        mandate: {type: string, minLength: 1, maxLength: 255, nullable: true, description: The id of the customer's mandate for a bank debit.}
    RefundRequest: {type: object, additionalProperties: false, properties: {amount: *optionalDecimal, reference: *optionalGiven}}
    Reason: {type: object, additionalProperties: false, properties: {reason: *optionalGiven}}
    Resolution: {type: object, additionalProperties: false, required: [status, reason], properties: {status: *status, reason: *given}}
    MoreBudget: {type: object, additionalProperties: false, properties: {more_cost_usd: *optionalDecimal, more_tokens: *optionalPositive}}
    Payment:
      type: object
      required: [id, run_id, status, charged, final, amount, currency, payee, reference, message, provider, decided_by, created_at]
      properties: &paymentFields
        id: *text
        run_id: *text
        status: *status
        charged: *charged
        final: *flag
        amount: *decimal
        currency: *text
        payee: *optionalText
        reference: *optionalText
        message: *text
        provider: *text
        decided_by: *decidedBy
        created_at: *time
        kind: *kind
        caller: *text
        customer: *text
        refunded: *decimal
        refund_pending: *decimal
        refundable: *decimal
        payee_name: *text
        flagged: *flag
        destination: *text
        refund_of: *text
        provider_id: *text
        decline_code: *text
        cause: *text
        provider_error: &providerError {$ref: "#/components/schemas/ProviderError"}
        hold: {$ref: "#/components/schemas/Hold"}
        review: {$ref: "#/components/schemas/Review"}
        resolution: {$ref: "#/components/schemas/Review"}
    ProviderError:
      type: object
      description: The provider found fault with our request or our key. It is absent when the customer's bank declines.
      required: [type, code, param, request_id]
      properties: {type: *text, code: *optionalText, param: *optionalText, request_id: *optionalText}
    Hold: {type: object, properties: {reason: *text, expires_at: *time}}
    Review: {type: object, properties: {by: *text, reason: *optionalText, at: *time}}
    Result:
      type: object
      description: A payment, or with no `id`, a run that paused, was cancelled or answered a question.
      required: [run_id, status, charged, final, message]
      properties:
        <<: *paymentFields
        status: {type: string, enum: [succeeded, pending, awaiting_approval, declined, failed, cancelled, paused, answered]}
        payments: *summaries
        breakers: *breakers
        fallback: *fallback
    PaymentSummary:
      type: object
      properties: {id: *text, kind: *kind, status: *status, amount: *decimal, currency: *text, refunded: *decimal, created_at: *time}
    PaymentPage:
      type: object
      required: [data, next_cursor]
      properties: {data: {type: array, items: {$ref: "#/components/schemas/Payment"}}, next_cursor: *optionalText}
    Order: {type: object, nullable: true, properties: {amount: *decimal, currency: *text, payee: *optionalText}}
    Preview:
      type: object
      required: [decision, message, order]
      properties:
        decision: {type: string, enum: [pay, hold, clarify, refuse, answer]}
        message: *text
        order: {$ref: "#/components/schemas/Order"}
        payee_name: *text
        charged: *charged
        final: *flag
        run_id: *text
        provider: *text
        decided_by: *decidedBy
        payments: *summaries
        breakers: *breakers
        fallback: *fallback
    Problem:
      type: object
      required: [status, code, detail, charged, final, retryable]
      properties:
        type: *text
        title: *text
        status: {type: integer}
        code: *text
        detail: *text
        charged: *charged
        final: *flag
        run_id: *text
        retryable: {type: boolean, description: "Whether the same request, with the same key, may succeed later."}
        retry_after_seconds: *count
        payment_id: *text
        payment: {$ref: "#/components/schemas/Payment"}
        decline_code: *text
        provider_error: *providerError
        decided_by: *decidedBy
        provider: *text
        breakers: *breakers
        fallback: *fallback
    Trip:
      type: object
      required: [name, trigger, observed, threshold, action, reason]
      properties:
        name: *text
        trigger: *text
        observed: *text
        threshold: *text
        action: {type: string, enum: [continue, fallback, escalate, stop]}
        reason: *text
    Fallback:
      type: object
      required: [name, cause, scope, quality_limit, state_rule, message]
      properties:
        name: *text
        cause: *text
        scope: *text
        quality_limit: *text
        state_rule: {type: string, enum: [continue, pause, stop]}
        message: *text
    Run:
      type: object
      required: [id, caller, entrance, outcome, created_at]
      properties:
        id: *text
        parent_id: *optionalText
        caller: *text
        entrance: *text
        goal: *optionalText
        outcome: *text
        payment_id: *optionalText
        cost_usd: *decimal
        tokens: *count
        trace_id: *optionalText
        created_at: *time
        expires_at: {type: string, format: date-time, nullable: true}
        message: *text
        order: {$ref: "#/components/schemas/Order"}
        decided_by: *decidedBy
        payments: *summaries
        breakers: *breakers
        fallback: *fallback
        provider_error: *providerError
        events: &events {type: array, items: {$ref: "#/components/schemas/Event"}}
    Event:
      type: object
      required: [version, type, at, data]
      properties: {version: {type: integer}, type: *text, at: *time, elapsed_ms: *count, data: *object}
    RunPage:
      type: object
      required: [data, next_cursor]
      properties: {data: {type: array, items: {$ref: "#/components/schemas/Run"}}, next_cursor: *optionalText}
    FiringCount:
      type: object
      properties: {breaker: *text, trigger: *text, count: *count, last_at: *time, latest_run_id: *text}
    Patterns: {type: object, properties: {data: {type: array, items: {$ref: "#/components/schemas/FiringCount"}}}}
    Spend: {type: object, properties: {cost_usd: *decimal, tokens: *count}}
    Packet:
      type: object
      additionalProperties: true
      required:
        [format_version, replay_id, run_id, trigger, goal, state_snapshot_ref, context_packet_ref, model_events,
         tool_events, policy_events, side_effects, fallback_taken, safe_replay_mode]
      properties:
        format_version: {type: integer}
        replay_id: *text
        run_id: *text
        trigger: &optionalObject {type: object, additionalProperties: true, nullable: true}
        goal: *text
        state_snapshot_ref: *text
        context_packet_ref: *optionalText
        model_events: &objects {type: array, items: *object}
        tool_events: *objects
        policy_events: *objects
        side_effects: *objects
        fallback_taken: *optionalObject
        safe_replay_mode: &level {$ref: "#/components/schemas/ReplayLevel"}
    ReplayLevel: {type: string, enum: [trace, deterministic, full, counterfactual]}
    ReplayRequest: {type: object, additionalProperties: false, properties: {level: *level, changes: *changes}}
    ReplaysRequest:
      type: object
      additionalProperties: false
      required: [run_ids]
      properties: {run_ids: {type: array, minItems: 1, items: *given}, level: *level, changes: *changes}
    DecisionSummary:
      type: object
      properties: {decision: *text, code: *optionalText, order: *optionalText, intent: *optionalText, brakes: *texts}
    Difference: {type: object, properties: {field: *text, recorded: {nullable: true}, replayed: {nullable: true}}}
    Replay:
      type: object
      required: [run_id, level, matches, differences]
      properties:
        run_id: *text
        level: *level
        matches: *flag
        differences: {type: array, items: {$ref: "#/components/schemas/Difference"}}
        recorded: {$ref: "#/components/schemas/DecisionSummary"}
        replayed: {$ref: "#/components/schemas/DecisionSummary"}
        story: *texts
        sandbox: {$ref: "#/components/schemas/Sandbox"}
        spent: {$ref: "#/components/schemas/Spend"}
    Replays:
      type: object
      properties:
        level: *level
        matches: *flag
        matched: *count
        differed: *count
        results: {type: array, items: {$ref: "#/components/schemas/Replay"}}
    StepRequest:
      type: object
      additionalProperties: false
      required: [id]
      properties: {<<: *requestFields, id: {type: string, minLength: 1, maxLength: 64}, after: {type: array, items: *given, nullable: true}}
    WorkflowRequest:
      type: object
      additionalProperties: false
      required: [steps]
      properties:
        steps: {type: array, minItems: 1, maxItems: 100, items: {$ref: "#/components/schemas/StepRequest"}}
        max_cost_usd: *optionalDecimal
        max_tokens: *optionalPositive
    Step:
      type: object
      required: [id, status]
      properties:
        id: *text
        after: *texts
        goal: *optionalText
        status: {type: string, enum: [waiting, running, succeeded, failed, skipped]}
        outcome: *optionalText
        charged: *charged
        run_id: *optionalText
        payment_id: *optionalText
        refunded: *optionalText
        message: *optionalText
        skipped_because: *optionalText
    StepRollback:
      type: object
      properties:
        step: *text
        payment_id: *text
        status: {type: string, enum: [refunded, nothing_left, unsettled, failed]}
        refund: *optionalObject
    Workflow:
      type: object
      required: [id, status, charged, final, steps]
      properties:
        id: *text
        caller: *text
        status: {type: string, enum: [running, paused, succeeded, failed, cancelled]}
        created_at: *time
        charged: *charged
        final: *flag
        paused_until: {type: string, format: date-time, nullable: true}
        budget: {$ref: "#/components/schemas/Spend"}
        spent: {$ref: "#/components/schemas/Spend"}
        breakers: *breakers
        steps: {type: array, items: {$ref: "#/components/schemas/Step"}}
        events: *events
        rolled_back: *flag
        rollback: {type: array, items: {$ref: "#/components/schemas/StepRollback"}}
    WorkflowPage:
      type: object
      required: [data, next_cursor]
      properties: {data: {type: array, items: {$ref: "#/components/schemas/Workflow"}}, next_cursor: *optionalText}
    PayeeRequest:
      type: object
      additionalProperties: false
      required: [name, account]
      properties: &payeeFields {name: *given, aliases: {type: array, maxItems: 20, items: *given, nullable: true}, account: *given}
    Payee: {type: object, properties: {<<: *payeeFields, id: *text, warnings: *texts}}
    Payees: {type: object, properties: {data: {type: array, items: {$ref: "#/components/schemas/Payee"}}}}
    Limits: {type: object, properties: {per_payment: *decimal, per_day: *decimal, approval_above: *decimal}}
    Me:
      type: object
      properties:
        name: *text
        roles: {type: array, items: {type: string, enum: [client, approver, operator]}}
        provider: *text
        reader: *decidedBy
        default_currency: *text
        limits: {type: object, additionalProperties: {$ref: "#/components/schemas/Limits"}}
    BreakerMetrics:
      type: object
      properties:
        name: *text
        breaker: *text
        failure_count: *count
        threshold: *count
        cooldown_period_seconds: *count
        last_failure_timestamp: {type: string, format: date-time, nullable: true}
    CircuitState:
      type: object
      required: [name, state, failure_count, threshold, cooldown_remaining_seconds, probe_recommended, missing_fields]
      properties:
        name: *optionalText
        state: {type: string, enum: [CLOSED, OPEN, HALF_OPEN, UNKNOWN]}
        forced: *flag
        failure_count: &optionalCount {type: integer, format: int64, nullable: true}
        threshold: *optionalCount
        cooldown_period_seconds: *optionalCount
        cooldown_remaining_seconds: *count
        probe_recommended: *flag
        missing_fields: {type: array, items: *text}
    StateReport:
      type: object
      required: [overall_status, fallback_available, summary, breakers]
      properties:
        overall_status: {type: string, enum: [ALL_CLOSED, DEGRADED, OPEN_CIRCUIT]}
        fallback_available: *flag
        summary: *text
        breakers: {type: array, items: {$ref: "#/components/schemas/CircuitState"}}
    ToolSwitch: {type: object, additionalProperties: false, required: [enabled], properties: {enabled: *flag, caller: *optionalGiven}}
    Tool: {type: object, properties: {name: *text, enabled: *flag, disabled_for: {type: array, items: *text}}}
    Tools: {type: object, properties: {data: {type: array, items: {$ref: "#/components/schemas/Tool"}}}}
    SandboxMode: {type: string, enum: [up, down, decline, slow, lose_reply]}
    SandboxSwitch:
      type: object
      additionalProperties: false
      required: [mode]
      properties: {mode: {$ref: "#/components/schemas/SandboxMode"}}
    Sandbox:
      type: object
      properties: {mode: {$ref: "#/components/schemas/SandboxMode"}, calls: *count, charges: *count, refunds: *count}
