package dev.paymentagent.web;

import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.Words;
import dev.paymentagent.run.Fields;
import dev.paymentagent.run.RefusedException;
import dev.paymentagent.sandbox.SandboxMode;
import dev.paymentagent.sandbox.SandboxProvider;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;

/** The sandbox's fault switch. With a real provider it is a 404. */
@RestController
class SandboxController {

    private final PaymentProvider provider;

    SandboxController(PaymentProvider provider) {
        this.provider = provider;
    }

    @GetMapping("/sandbox")
    ResponseEntity<byte[]> status() {
        return Responses.ok(sandbox().status());
    }

    @PutMapping("/sandbox")
    ResponseEntity<byte[]> switchMode(HttpServletRequest request) {
        SandboxProvider sandbox = sandbox();
        sandbox.switchTo(Words.parse(
                SandboxMode.class,
                "mode",
                Fields.of(Bodies.json(request), "mode").requiredText("mode")));
        return status();
    }

    private SandboxProvider sandbox() {
        if (provider instanceof SandboxProvider sandbox) {
            return sandbox;
        }
        throw RefusedException.notFound("route with a real provider");
    }
}
