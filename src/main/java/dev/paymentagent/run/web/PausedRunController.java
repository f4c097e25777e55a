package dev.paymentagent.run.web;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.processing.ResponseFactory;
import dev.paymentagent.processing.api.MayMoveMoney;
import dev.paymentagent.processing.api.ResultResponse;
import dev.paymentagent.processing.approval.PausedRunService;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunQueryService;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.web.NoFields;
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

        Budget orDefault() {
            Budget usual = Thresholds.DEFAULTS.budget();
            return new Budget(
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
