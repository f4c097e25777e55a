package dev.paymentagent.processing;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;

class ConversationControllerTest extends ControllerSlice {
    private static final String RUN = "/runs/" + Samples.RUN_ID;

    @Autowired
    ConversationService conversations;

    @Test
    void onlyAClientAnswers() {
        assertOpenOnlyTo("POST " + RUN + "/answer", "client");
        assertOpenOnlyTo("POST " + RUN + "/answer/preview", "client");
    }

    @ParameterizedTest
    @CsvSource({"SUCCEEDED, 201", "AWAITING_APPROVAL, 202"})
    void anAnswerNeedsNoKeyAndGetsItsPaymentsStatus(PaymentStatus status, int httpStatus) {
        when(conversations.answer(any(), eq(Entrance.REST), eq(Samples.RUN_ID), any()))
                .thenReturn(Samples.accepted("client", status));

        assertReply(
                as("client", "POST " + RUN + "/answer", "{'text': 'yes'}"),
                httpStatus,
                "{id: '" + Samples.PAYMENT_ID + "'}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{'text': 'yes', 'choice': 'choice_1'}"})
    void anAnswerIsEitherWordsOrAChoice(String body) {
        assertReply(as("client", "POST " + RUN + "/answer", body), 400, "{code: 'invalid_request'}");
        verify(conversations, never()).answer(any(), any(), any(), any());
    }

    @Test
    void noPaymentSoFarDoesNotMeanUncharged() {
        assertReply(as("client", "GET " + RUN + "/payment"), 404, "{charged: 'unknown', final: false}");
    }
}
