package dev.paymentagent.provider.sandbox;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.RefusedException;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The sandbox's fault switch. */
@RestController
@Tag(name = "operations")
class SandboxController {

    record SandboxSwitch(@NotNull SandboxMode mode) {}

    private final Optional<SandboxProvider> sandbox;

    private final AuditLog audit;
    private final Transactions transactions;

    SandboxController(Optional<SandboxProvider> sandbox, AuditLog audit, Transactions transactions) {
        this.sandbox = sandbox;
        this.audit = audit;
        this.transactions = transactions;
    }

    @GetMapping("/sandbox")
    @Operation(summary = "The sandbox's mode and counts (operator)")
    SandboxStatus getSandbox() {
        return sandbox().status();
    }

    @PutMapping("/sandbox")
    @Operation(summary = "Make the sandbox fail or work (operator)")
    SandboxStatus switchSandbox(
            @AuthenticationPrincipal Caller operator,
            @RequestParam(required = false) @Nullable String reason,
            @Valid @RequestBody SandboxSwitch request) {
        Actor actor = Actor.of(operator.name(), reason);
        transactions.run(() -> {
            SandboxSwitch before = new SandboxSwitch(sandbox().status().mode());
            sandbox().switchTo(request.mode());
            audit.record(actor, AuditLog.Change.of(AuditEntry.SubjectType.SANDBOX, "sandbox", before, request));
        });
        return sandbox().status();
    }

    /** Also runs before the body is read, so that with a real provider these routes are a 404 whatever was sent. */
    @ModelAttribute
    SandboxProvider sandbox() {
        return sandbox.orElseThrow(() -> RefusedException.notFound("route with a real provider"));
    }
}
