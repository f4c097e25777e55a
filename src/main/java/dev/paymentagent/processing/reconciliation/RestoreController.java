package dev.paymentagent.processing.reconciliation;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.support.web.NoFields;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes by which an operator ends a restore. */
@RestController
@Tag(name = "operations")
class RestoreController {
    record RestoreResponse(boolean held, @Nullable Instant heldSince) {}

    private final RestoreHold hold;

    RestoreController(RestoreHold hold) {
        this.hold = hold;
    }

    @GetMapping("/restore")
    @Operation(summary = "Whether waiting work is held after a restore")
    RestoreResponse getRestore() {
        Instant since = hold.since().orElse(null);
        return new RestoreResponse(since != null, since);
    }

    @PostMapping("/restore/release")
    @Operation(summary = "Let the waiting work of a restored database go on (operator)")
    RestoreResponse releaseRestore(
            @AuthenticationPrincipal Caller operator,
            @RequestParam(required = false) @Nullable String reason,
            @RequestBody(required = false) NoFields body) {
        hold.release(Actor.of(operator.name(), reason));
        return getRestore();
    }
}
