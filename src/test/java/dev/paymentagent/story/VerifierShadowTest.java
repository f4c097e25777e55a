package dev.paymentagent.story;

import org.springframework.test.context.TestPropertySource;

@TestPropertySource(properties = "payments.preflight.verifier=shadow")
class VerifierShadowTest extends VerifierContract {

    @Override
    boolean enforced() {
        return false;
    }
}
