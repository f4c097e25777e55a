package dev.paymentagent.caller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyBoolean;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;

import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;

class ToolControllerTest extends ControllerSlice {

    private static final String SWITCH = "PUT /tools/refund_payment";

    @Autowired
    CallerService switches;

    @Test
    void onlyAnOperatorSeesOrSwitchesTools() {
        assertOpenOnlyTo("GET /tools", "operator");
        assertOpenOnlyTo(SWITCH, "operator");
    }

    @Test
    void everyToolIsListed() {
        assertThat(as("operator", "GET /tools"))
                .hasStatusOk()
                .bodyJson()
                .extractingPath("data")
                .asArray()
                .hasSize(Tool.values().length);
    }

    @ParameterizedTest
    @ValueSource(strings = {"client", "former"})
    void aToolIsSwitchedForACallerOrAFormerOne(String caller) {
        assertReply(
                as("operator", SWITCH, "{'enabled': false, 'caller': '" + caller + "'}"),
                200,
                "{name: 'refund_payment', enabled: %s, disabled_for: ['former']}".formatted(!caller.equals("former")));
        verify(switches).switchTool(Samples.OPERATOR, Tool.REFUND_PAYMENT, caller, false);
    }

    @Test
    void aMistakeSwitchesNothing() {
        assertReply(
                as("operator", SWITCH, "{'enabled': false, 'caller': 'clint'}"),
                400,
                "{detail: 'caller must be one of admin, approver, client, operator'}");
        assertReply(as("operator", SWITCH, "{'enabled': 'false'}"), 400, "{detail: 'enabled must be true or false'}");
        assertReply(as("operator", SWITCH, "{}"), 400, "{detail: 'enabled is required'}");
        assertReply(as("operator", "PUT /tools/other", "{}"), 404, "{code: 'not_found'}");
        verify(switches, never()).switchTool(any(), any(), any(), anyBoolean());
    }
}
