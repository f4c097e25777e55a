package dev.paymentagent.webhook;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.web.NoFields;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes by which an operator looks after the events that have not been delivered. */
@RestController
@Tag(name = "operations")
class OutboxController {
    /** @param data one entry for each receiver that is configured */
    record Backlogs(List<Outbox.Backlog> data) {}

    private final OutboxService outbox;

    OutboxController(OutboxService outbox) {
        this.outbox = outbox;
    }

    @GetMapping("/outbox")
    @Operation(summary = "How many events have not been delivered, and since when (operator)")
    Backlogs getOutbox() {
        return new Backlogs(outbox.backlogs());
    }

    @PostMapping("/outbox/resend")
    @Operation(summary = "Try every undelivered event again now (operator)")
    Backlogs resendOutbox(
            @AuthenticationPrincipal Caller operator,
            @RequestParam(required = false) @Nullable String reason,
            @RequestBody(required = false) NoFields body) {
        outbox.resend(Actor.of(operator.name(), reason));
        return getOutbox();
    }
}
