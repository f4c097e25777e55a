package dev.paymentagent.incident;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.audit.Actor;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.Suspension;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.payment.RefusedException;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "callers")
class SuspensionController {

    record StatusChange(
            @NotNull @NoCardNumber(sentence = true) String reason) {}

    /** @param nowHeld in the reply to a suspension, what it has made wait for approval */
    record Standing(
            String name,
            Caller.Status status,
            @Nullable Suspension suspension,
            @JsonInclude(JsonInclude.Include.NON_NULL) SuspensionService.@Nullable Held nowHeld) {}

    private final SuspensionService suspensions;
    private final CallerRegistry callers;
    private final Clock clock;

    SuspensionController(SuspensionService suspensions, CallerRegistry callers, Clock clock) {
        this.suspensions = suspensions;
        this.callers = callers;
        this.clock = clock;
    }

    @PostMapping("/callers/{name}/suspend")
    @Operation(summary = "Stop a caller, and make its waiting work need approval (operator, admin)")
    Standing suspendCaller(
            @AuthenticationPrincipal Caller actor,
            @PathVariable String name,
            @Valid @RequestBody StatusChange request) {
        return standingOf(name, suspensions.suspend(Actor.of(actor.name(), request.reason()), name));
    }

    @PostMapping("/callers/{name}/reinstate")
    @Operation(summary = "End a suspension (operator, admin)")
    Standing reinstateCaller(
            @AuthenticationPrincipal Caller actor,
            @PathVariable String name,
            @Valid @RequestBody StatusChange request) {
        suspensions.reinstate(Actor.of(actor.name(), request.reason()), name);
        return standingOf(name, null);
    }

    @PostMapping("/callers/{name}/reject")
    @Operation(summary = "Reject all of a caller's held and scheduled payments, workflows and paused runs (operator)")
    SuspensionService.Rejected rejectWaitingWork(
            @AuthenticationPrincipal Caller operator,
            @PathVariable String name,
            @Valid @RequestBody StatusChange request) {
        if (!callers.knownNames().contains(name)) {
            throw RefusedException.notFound("caller");
        }
        return suspensions.rejectWaitingWork(Actor.of(operator.name(), request.reason()), name);
    }

    private Standing standingOf(String name, SuspensionService.@Nullable Held nowHeld) {
        Caller caller = callers.current().named(name).orElseThrow(() -> RefusedException.notFound("caller"));
        return new Standing(name, caller.statusAt(clock.instant()), caller.suspension(), nowHeld);
    }
}
