package dev.paymentagent.webhook;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class OutboxControllerTest extends ControllerSlice {
    @Autowired
    OutboxService outbox;

    @Test
    void onlyAnOperatorSeesOrResendsEvents() {
        assertOpenOnlyTo("GET /outbox", "operator");
        assertOpenOnlyTo("POST /outbox/resend", "operator");
    }

    @Test
    void aResendRecordsItsReasonAndShowsTheBacklog() {
        when(outbox.backlogs())
                .thenReturn(List.of(new Outbox.Backlog(Outbox.Channel.SLACK, 2, 1, Samples.NOW, false, null)));

        assertReply(
                as("operator", "POST /outbox/resend?reason=mended"),
                200,
                "{data: [{channel: 'slack', waiting: 2, abandoned: 1, oldest_at: '2026-03-02T09:00:00Z'}]}");
        verify(outbox).resend(new Actor("operator", "mended"));
    }

    @Test
    void aBodyThatTriesToNarrowItResendsNothing() {
        assertReply(as("operator", "POST /outbox/resend", "{'channel': 'slack'}"), 400, "{code: 'invalid_request'}");
        verify(outbox, never()).resend(any());
    }
}
