package dev.paymentagent.audit;

import static org.mockito.Mockito.when;

import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.web.Page;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class AuditControllerTest extends ControllerSlice {

    @Autowired
    AuditLog audit;

    @Test
    void operatorsAndAdminsReadIt() {
        assertOpenOnlyTo("GET /audit", "operator", "admin");
    }

    @Test
    void aFilterIsPassedOnAndAMisspeltOneIsRefused() {
        when(audit.page(AuditQuery.about(AuditEntry.SubjectType.PAYEE, "acme"), 5, null))
                .thenReturn(new Page<>(List.of(), "aud_1"));

        assertReply(
                as("admin", "GET /audit?subject_type=payee&subject_id=acme&limit=5"),
                200,
                "{data: [], next_cursor: 'aud_1'}");
        assertReply(as("admin", "GET /audit?actr=admin"), 400, "{code: 'invalid_request'}");
    }
}
