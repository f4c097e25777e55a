package dev.paymentagent.processing;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.Thresholds;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunQueryService;
import dev.paymentagent.web.NoFields;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The routes that resume or withdraw a run that waits for a person. */
@RestController
@Tag(name = "runs")
class PausedRunController {

    record MoreBudget(
            @Nullable BigDecimal moreCostUsd, @Nullable Long moreTokens) {

        ModelBudget orDefault() {
            ModelBudget usual = Thresholds.DEFAULTS.budget();
            return new ModelBudget(
                    requireNonNullElse(moreCostUsd, usual.costUsd()), requireNonNullElse(moreTokens, usual.tokens()));
        }
    }

    private final RunQueryService runs;
    private final PausedRunService pausedRuns;
    private final ResponseFactory responses;
    private final RestoreHold hold;

    PausedRunController(
            RunQueryService runs, PausedRunService pausedRuns, ResponseFactory responses, RestoreHold hold) {
        this.runs = runs;
        this.pausedRuns = pausedRuns;
        this.responses = responses;
        this.hold = hold;
    }

    @PostMapping("/runs/{id}/resume")
    @Operation(summary = "Continue another caller's paused run with more budget (approver)")
    @MayMoveMoney
    ResponseEntity<ResultResponse> resumeRun(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestBody(required = false) MoreBudget more) {
        return responses.ofAttempt(pausedRuns.resume(caller, runs.get(caller, id), more.orDefault()));
    }

    @PostMapping("/runs/{id}/cancel")
    @Operation(
            summary =
                    "Withdraw your paused run, or its held or scheduled payment (client, or an operator after a restore)")
    ResponseEntity<ResultResponse> cancelRun(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestBody(required = false) NoFields body) {
        Run run = runs.get(caller, id);
        if (!caller.mayCancelWorkOf(run.origin().caller(), hold.isOn())) {
            throw new RefusedException(ErrorCode.FORBIDDEN, "Only the caller that started a run can cancel it.");
        }
        return responses.ofChange(pausedRuns.cancel(caller.name(), run));
    }
}
