package dev.paymentagent.workflow;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.processing.EventResponse;
import dev.paymentagent.processing.ResultResponse;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.run.RunOutcome;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A workflow as the API shows it.
 *
 * @param rolledBack present, like {@code rollback}, once a rollback has been asked for
 */
record WorkflowResponse(
        String id,
        String caller,
        Workflow.Status status,
        Instant createdAt,
        Charged charged,
        @JsonProperty("final") boolean isFinal,
        @Nullable Instant pausedUntil,
        @Nullable WaitingFor waitingFor,
        ModelBudget budget,
        ModelBudget spent,
        List<BrakeTrip> breakers,
        List<StepResponse> steps,
        List<EventResponse> events,

        @Schema(description = "Send it with a rollback or a retry, which is then refused if it would move other money.")
        String stateToken,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean rolledBack,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<StepRollback> rollback) {

    /** How many steps, events and refunds it lists. */
    int size() {
        return steps.size() + events.size() + (rollback == null ? 0 : rollback.size());
    }

    /** If its steps wait for different things, a workflow shows the first of these. */
    enum WaitingFor {
        PERSON,
        PROVIDER,
        TIME
    }

    record StepResponse(
            String id,
            List<String> after,
            @Nullable String goal,
            Step.Status status,
            @Nullable RunOutcome outcome,
            Charged charged,
            @Nullable String runId,
            @Nullable String paymentId,
            @Nullable BigDecimal refunded,
            @Nullable BigDecimal refundable,
            @Nullable Currency currency,
            @Nullable String message,
            @Nullable String skippedBecause,
            @Nullable WaitingFor waitingFor) {}

    record StepRollback(
            String step,
            String paymentId,
            Rollback.Status status,

            @Schema(
                    description = "The reply to the refund: a payment, or a problem.",
                    implementation = ObjectNode.class)
            @Nullable
            ResultResponse refund) {}
}
