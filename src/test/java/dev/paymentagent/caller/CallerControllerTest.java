package dev.paymentagent.caller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.when;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class CallerControllerTest extends ControllerSlice {

    @Autowired
    CallerService service;

    @Test
    void onlyAnAdminChangesCallersButAnOperatorMaySuspendOne() {
        Stream.of(
                        "PUT /callers/a",
                        "GET /callers/a",
                        "DELETE /callers/a",
                        "POST /callers/a/keys",
                        "DELETE /callers/a/keys/k")
                .forEach(route -> assertOpenOnlyTo(route, "admin"));
        assertOpenOnlyTo("POST /callers/a/reject", "operator");
        assertOpenOnlyTo("GET /callers", "operator", "admin");
        assertOpenOnlyTo("POST /callers/a/suspend", "operator", "admin");
        assertOpenOnlyTo("POST /callers/a/reinstate", "operator", "admin");
    }

    @Test
    void eachOutcomeHasItsStatus() {
        when(service.createKey(new Actor("admin", "Rotation"), "a"))
                .thenReturn(new CallerResponse.NewKey("key_1", "pak_1", Samples.NOW));
        when(service.get("b", List.of())).thenThrow(RefusedException.notFound("caller"));

        assertReply(as("admin", "POST /callers/a/keys?reason=Rotation"), 201, "{id: 'key_1', key: 'pak_1'}");
        assertThat(as("admin", "DELETE /callers/a/keys/key_1")).hasStatus(204);
        assertReply(as("admin", "GET /callers/b"), 404, "{code: 'not_found'}");
        assertReply(as("admin", "PUT /callers/sso:a", "{}"), 400, "{code: 'invalid_request'}");
        assertReply(as("operator", "POST /callers/a/suspend", "{}"), 400, "{detail: 'reason is required'}");
    }
}
