package dev.paymentagent.incident;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.web.NoFields;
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

/** The routes by which an operator reviews and ends a restore. */
@RestController
@Tag(name = "operations")
class RestoreController {

    /**
     * @param waitingForProvider true until the provider has been asked for the payments that the ledger may lack
     * @param report what was imported during the latest hold
     */
    record RestoreResponse(
            boolean held,
            @Nullable Instant heldSince,
            boolean waitingForProvider,
            RestoreService.@Nullable ImportReport report) {}

    private final RestoreHold hold;
    private final RestoreService restores;

    RestoreController(RestoreHold hold, RestoreService restores) {
        this.hold = hold;
        this.restores = restores;
    }

    @GetMapping("/restore")
    @Operation(summary = "Whether payments are held after a restore, and what was imported")
    RestoreResponse getRestore(@AuthenticationPrincipal Caller caller) {
        Instant since = hold.since().orElse(null);
        return new RestoreResponse(
                since != null,
                since,
                hold.ledgerMayBeBehind(),
                caller.confinedTo() == null ? restores.report().orElse(null) : null);
    }

    @PostMapping("/restore/release")
    @Operation(summary = "Let clients and the waiting work of a restored database go on (operator)")
    RestoreResponse releaseRestore(
            @AuthenticationPrincipal Caller operator,
            @RequestParam(required = false) @Nullable String reason,
            @RequestBody(required = false) NoFields body) {
        restores.release(Actor.of(operator.name(), reason));
        return getRestore(operator);
    }
}
