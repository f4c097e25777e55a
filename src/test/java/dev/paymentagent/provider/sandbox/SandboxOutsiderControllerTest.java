package dev.paymentagent.provider.sandbox;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.reconciliation.ChargeFollower;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Autowired;

class SandboxOutsiderControllerTest extends ControllerSlice {
    @Autowired
    ChargeFollower follower;

    private final SandboxOutsider outsider = mock(SandboxOutsider.class);

    @BeforeEach
    void useTheOutsider() {
        when(sandbox.outsider()).thenReturn(outsider);
    }

    @Test
    void onlyAnOperatorActsOutsideTheService() {
        assertOpenOnlyTo("POST /sandbox/charges", "operator");
        assertOpenOnlyTo("POST /sandbox/charges/ch_1/refunds", "operator");
        assertOpenOnlyTo("PUT /sandbox/charges/ch_1/dispute", "operator");
    }

    @Test
    void aChargeIsInTheDefaultCurrency() {
        when(outsider.charge(Samples.FIVE_DOLLARS, CustomerScope.parse("cus_sandbox"), null, null))
                .thenReturn("ch_1");

        assertReply(as("operator", "POST /sandbox/charges", "{'amount': '5'}"), 201, "{provider_id: 'ch_1'}");
    }

    @ParameterizedTest
    @CsvSource({"{}, 1", "{'webhook': false}, 0"})
    void aRefundIsAnnouncedUnlessItsWebhookIsLeftOut(String body, int announcements) {
        when(outsider.refund("ch_1", null)).thenReturn("re_1");

        assertReply(as("operator", "POST /sandbox/charges/ch_1/refunds", body), 201, "{provider_id: 're_1'}");
        verify(follower, Mockito.times(announcements)).requestFollowUp("ch_1");
    }

    @Test
    void aDisputeNeedsItsStatus() {
        assertReply(as("operator", "PUT /sandbox/charges/ch_1/dispute", "{}"), 400, "{detail: 'status is required'}");
    }
}
