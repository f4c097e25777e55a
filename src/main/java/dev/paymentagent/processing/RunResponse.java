package dev.paymentagent.processing;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.ProviderError;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record of one request.
 *
 * @param decision null, like {@code goal}, once the run is older than the retention
 * @param events left out in a list
 */
record RunResponse(
        String id,
        @Nullable String parentId,
        String caller,
        Entrance entrance,
        @Nullable String goal,
        RunOutcome outcome,
        @Nullable String paymentId,
        BigDecimal costUsd,
        long tokens,
        @Nullable String traceId,
        Instant createdAt,
        @Nullable Instant expiresAt,

        @Schema(description = "Present on a shared run: how many requests it stands for.")
        @JsonInclude(NON_NULL)
        @Nullable
        Long requests,

        @JsonInclude(NON_NULL) @Nullable ProviderError providerError,

        @Schema(description = "The payee that the order was read as going to.") @JsonInclude(NON_NULL) @Nullable
        NamedPayee recipient,

        @JsonUnwrapped @Nullable DecisionResponse decision,
        @JsonUnwrapped @Nullable QuestionResponse question,
        @JsonInclude(NON_NULL) @Nullable List<EventResponse> events) {

    record NamedPayee(String id, String name) {

        static @Nullable NamedPayee in(@Nullable Decision decision) {
            Payee payee = decision != null && decision.outcome() instanceof Outcome.Payable payable
                    ? payable.intent().payee()
                    : null;
            return payee == null ? null : new NamedPayee(payee.id(), payee.name());
        }
    }

    static RunResponse of(Run run, @Nullable ProviderError providerError, @Nullable List<EventResponse> events) {
        Run.Source origin = run.origin();
        return new RunResponse(
                run.id(),
                origin.parentId(),
                origin.caller(),
                origin.entrance(),
                run.goal(),
                run.outcome(),
                run.paymentId(),
                run.spent().costUsd(),
                run.spent().tokens(),
                origin.traceId(),
                run.createdAt(),
                run.expiresAt(),
                run.requests(),
                providerError,
                NamedPayee.in(run.decision()),
                run.decision() == null ? null : DecisionResponse.of(run.decision()),
                QuestionResponse.of(run.decision()),
                events);
    }
}
