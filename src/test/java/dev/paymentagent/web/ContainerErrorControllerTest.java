package dev.paymentagent.web;

import dev.paymentagent.testing.ControllerSlice;
import jakarta.servlet.RequestDispatcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerErrorControllerTest extends ControllerSlice {
    @ParameterizedTest
    @CsvSource({"400, invalid_request", "413, too_large", "500, internal_error"})
    void theContainersStatusBecomesAProblem(int status, String code) {
        assertReply(
                mvc.get().uri("/error").requestAttr(RequestDispatcher.ERROR_STATUS_CODE, status),
                status,
                "{code: '" + code + "'}");
    }

    @Test
    void itIsNoRouteOfItsOwn() {
        assertReply(mvc.get().uri("/error"), 404, "{code: 'not_found'}");
    }
}
