package dev.paymentagent.app;

import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.api.Test;

class WarmUpTest {

    /** The service only logs a failed warm-up, so nothing else would show that a new version of a library has broken it. */
    @Test
    void itRunsToItsEndWithNoServer() {
        assertThatNoException().isThrownBy(() -> WarmUp.run(true, true));
    }
}
