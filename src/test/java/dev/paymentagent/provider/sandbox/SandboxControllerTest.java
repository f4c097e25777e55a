package dev.paymentagent.provider.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.AdditionalAnswers.answerVoid;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.testing.ControllerSlice;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;

class SandboxControllerTest extends ControllerSlice {

    @Autowired
    Transactions transactions;

    @BeforeEach
    void runWrites() {
        doAnswer(answerVoid(Runnable::run)).when(transactions).run(any());
    }

    @Test
    void onlyAnOperatorSeesOrSwitchesTheSandbox() {
        assertOpenOnlyTo("GET /sandbox", "operator");
        assertOpenOnlyTo("PUT /sandbox", "operator");
    }

    @Test
    void aSwitchRepliesWithTheStatus() {
        when(sandbox.status()).thenReturn(new SandboxStatus(SandboxMode.LOSE_REPLY, 3, 2, 1));
        String status = "{mode: 'lose_reply', calls: 3, charges: 2, refunds: 1}";

        assertReply(as("operator", "PUT /sandbox", "{'mode': 'LOSE_REPLY'}"), 200, status);
        assertReply(as("operator", "GET /sandbox"), 200, status);
        verify(sandbox).switchTo(SandboxMode.LOSE_REPLY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{'mode': 'sideways'}", "{'mode': 1}", "{'mode': '1'}"})
    void anUnknownModeIsRefused(String body) {
        assertThat(as("operator", "PUT /sandbox", body))
                .hasStatus(400)
                .bodyJson()
                .extractingPath("detail")
                .asString()
                .startsWith("mode ");
        verify(sandbox, never()).switchTo(any());
    }
}
