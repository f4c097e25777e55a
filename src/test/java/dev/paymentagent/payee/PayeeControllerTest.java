package dev.paymentagent.payee;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.web.EditCondition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;

class PayeeControllerTest extends ControllerSlice {

    private static final Payee DANA = new Payee("dana", "Dana Lee", List.of(), "acct_1");
    private static final String BODY = "{'name': 'Dana Lee', 'account': 'acct_1'}";

    @Autowired
    PayeeRepository payees;

    @Autowired
    PayeeService service;

    @BeforeEach
    void saveAnything() {
        when(service.put(any(), any(), any(), any()))
                .thenAnswer(call ->
                        new PayeeEntry(call.<PayeeRequest>getArgument(2).applyTo(call.getArgument(1), null), Map.of()));
    }

    @Test
    void everyRoleReadsAndOnlyAnOperatorWrites() {
        assertOpenOnlyTo("GET /payees", "client", "approver", "operator", "admin");
        assertOpenOnlyTo("GET /payees/dana", "client", "approver", "operator", "admin");
        assertOpenOnlyTo("GET /payees/dana/history", "approver", "operator", "admin");
        assertOpenOnlyTo("PUT /payees/dana", "operator");
        assertOpenOnlyTo("POST /payees/import", "operator");
        assertOpenOnlyTo("DELETE /payees/dana", "operator");
    }

    @Test
    void anEntryIsSavedWithAWarningOnlyIfItsNameIsShared() {
        assertThat(as("operator", "PUT /payees/dana", BODY))
                .hasStatusOk()
                .bodyJson()
                .isStrictlyEqualTo("{id: 'dana', name: 'Dana Lee', aliases: [], account: 'acct_1'}");
        verify(service)
                .put(Samples.OPERATOR, "dana", Samples.payeeRequest("Dana Lee", null, "acct_1"), EditCondition.NONE);

        when(payees.named("Dana Lee")).thenReturn(List.of(DANA));
        assertThat(as("operator", "PUT /payees/lee", BODY))
                .hasStatusOk()
                .bodyJson()
                .extractingPath("warnings[0]")
                .asString()
                .contains("also names Dana Lee (dana)");
    }

    @Test
    void anEntryIsReadListedAndRemoved() {
        PayeeEntry entry = new PayeeEntry(DANA, Map.of());
        when(payees.entry("dana")).thenReturn(Optional.of(entry));
        when(payees.search(any(), any(), any(), anyInt())).thenReturn(List.of(entry));
        doThrow(RefusedException.notFound("payee")).when(service).delete(any(), eq("other"), any());

        assertReply(as("client", "GET /payees/dana"), 200, "{account: 'acct_1'}");
        assertReply(as("client", "GET /payees"), 200, "{data: [{id: 'dana'}]}");
        assertThat(as("operator", "DELETE /payees/dana")).hasStatus(204);
        assertReply(as("client", "GET /payees/other"), 404, "{code: 'not_found'}");
        assertReply(as("operator", "DELETE /payees/other"), 404, "{code: 'not_found'}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            dana | {'name': 'Dana'}                                                | account is required
            dana | {'name': '?', 'account': 'a'}                                   | name must hold a letter
            dana | {'name': 'D', 'account': '4242424242424242'}                    | account holds what looks like a card
            dana | {'name': 'D', 'account': 'a', 'aliases': ['4242424242424242']}  | aliases holds what looks like a card
            dana | {'name': 'D', 'account': 'a', 'aliases': [null]}                | aliases[0] must be a string
            -d   | {'name': 'D', 'account': 'a'}                                   | id must be
            """)
    void aBadEntryIsNotSaved(String id, String body, String cause) {
        assertThat(as("operator", "PUT /payees/" + id, body))
                .hasStatus(400)
                .bodyText()
                .contains(cause)
                .doesNotContain("4242");
        verifyNoInteractions(service);
    }
}
