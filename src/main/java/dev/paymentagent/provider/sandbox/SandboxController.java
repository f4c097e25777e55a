package dev.paymentagent.provider.sandbox;

import dev.paymentagent.support.RefusedException;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import java.util.Optional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The sandbox's fault switch. */
@RestController
@Tag(name = "operations")
class SandboxController {

    record SandboxSwitch(@NotNull SandboxMode mode) {}

    private final Optional<SandboxProvider> sandbox;

    SandboxController(Optional<SandboxProvider> sandbox) {
        this.sandbox = sandbox;
    }

    @GetMapping("/sandbox")
    @Operation(summary = "The sandbox's mode and counts (operator)")
    SandboxStatus getSandbox() {
        return sandbox().status();
    }

    @PutMapping("/sandbox")
    @Operation(summary = "Make the sandbox fail or work (operator)")
    SandboxStatus switchSandbox(@Valid @RequestBody SandboxSwitch request) {
        sandbox().switchTo(request.mode());
        return sandbox().status();
    }

    /** Also runs before the body is read, so that with a real provider these routes are a 404 whatever was sent. */
    @ModelAttribute
    SandboxProvider sandbox() {
        return sandbox.orElseThrow(() -> RefusedException.notFound("route with a real provider"));
    }
}
