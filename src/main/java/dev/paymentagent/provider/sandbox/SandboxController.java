package dev.paymentagent.provider.sandbox;

import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.web.Bodies;
import dev.paymentagent.support.web.Responses;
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
        sandbox.switchTo(EnumNames.parse(
                SandboxMode.class,
                "mode",
                JsonFields.of(Bodies.json(request), "mode").requiredText("mode")));
        return status();
    }

    private SandboxProvider sandbox() {
        if (provider instanceof SandboxProvider sandbox) {
            return sandbox;
        }
        throw RefusedException.notFound("route with a real provider");
    }
}
