package dev.paymentagent.incident;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.testing.ControllerSlice;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class SuspensionControllerTest extends ControllerSlice {
    private static final String WHY = "{'reason': 'It is looping'}";

    @Autowired
    SuspensionService suspensions;

    @Test
    void eachRouteHasItsRoles() {
        assertOpenOnlyTo("POST /callers/client/suspend", "operator", "admin");
        assertOpenOnlyTo("POST /callers/client/reinstate", "operator", "admin");
        assertOpenOnlyTo("POST /callers/client/reject", "operator");
    }

    @Test
    void aSuspensionSaysWhatItHeld() {
        when(suspensions.suspend(new Actor("admin", "It is looping"), "client"))
                .thenReturn(new SuspensionService.Held(2, 5));

        assertReply(
                as("admin", "POST /callers/client/suspend", WHY),
                200,
                "{name: 'client', now_held: {scheduled_payments: 2, waiting_steps: 5}}");
    }

    @Test
    void nothingIsRejectedWithoutAReasonOrForAnUnknownCaller() {
        assertReply(as("operator", "POST /callers/client/reject", "{}"), 400, "{detail: 'reason is required'}");
        assertReply(as("operator", "POST /callers/clint/reject", WHY), 404, "{code: 'not_found'}");
        verify(suspensions, never()).rejectWaitingWork(any(), any());
    }
}
