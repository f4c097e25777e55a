package dev.paymentagent.security;

import dev.paymentagent.testing.ControllerSlice;
import org.junit.jupiter.api.Test;

class SignInControllerTest extends ControllerSlice {
    @Test
    void theConsoleLearnsWithNoKeyThatThereIsNoSingleSignOn() {
        assertReply(mvc.get().uri("/sign-in"), 200, "{single_sign_on: false}");
        assertReply(mvc.post().uri("/sign-in/start"), 404, "{code: 'not_found'}");
    }

    @Test
    void aBlankCodeIsRefused() {
        assertReply(
                mvc.post().uri("/sign-in/finish").header("Sign-In-Code", " ").header("Sign-In-Verifier", "v"),
                400,
                "{detail: 'Sign-In-Code and Sign-In-Verifier must not be blank'}");
    }
}
