package dev.paymentagent.incident;

import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class RestoreControllerTest extends ControllerSlice {
    @Autowired
    RestoreHold hold;

    @Autowired
    RestoreService restores;

    @Test
    void onlyAnOperatorReleasesTheHold() {
        assertOpenOnlyTo("POST /restore/release", "operator");

        assertReply(as("operator", "POST /restore/release?reason=reviewed"), 200, "{held: false}");
        verify(restores).release(new Actor("operator", "reviewed"));
    }

    @Test
    void aClientIsNotShownWhatWasImported() {
        when(hold.since()).thenReturn(Optional.of(Samples.NOW));
        when(restores.report()).thenReturn(Optional.of(new RestoreService.ImportReport(3, 1, List.of())));

        assertReply(
                as("operator", "GET /restore"),
                200,
                "{held: true, held_since: '2026-03-02T09:00:00Z', report: {imported: 3, unresolved: 1}}");
        assertReply(as("client", "GET /restore"), 200, "{held: true, report: null}");
    }
}
