package dev.paymentagent.story;

import org.springframework.test.context.TestPropertySource;

@TestPropertySource(properties = "payments.preflight.verifier=enforce")
class VerifierEnforcedTest extends VerifierContract {

    @Override
    boolean enforced() {
        return true;
    }
}
