package dev.paymentagent.reconciliation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;

class BooksControllerTest extends ControllerSlice {
    private static final String ADOPT = "POST /payments/adopt";

    @Autowired
    ScheduledComparison comparisons;

    @Autowired
    AdoptionService adoptions;

    @BeforeEach
    void neverCompared() {
        when(comparisons.state()).thenReturn(new ScheduledComparison.State(null, null));
    }

    @Test
    void onlyAnOperatorComparesOrAdopts() {
        assertOpenOnlyTo("GET /reconciliation", "operator");
        assertOpenOnlyTo("POST /reconciliation", "operator");
        assertOpenOnlyTo(ADOPT, "operator");
    }

    @Test
    void aComparisonIsOnlyAskedFor() {
        assertReply(as("operator", "POST /reconciliation"), 202, "{status: 'not_compared', last: null}");
        verify(comparisons).requestRun();
    }

    @ParameterizedTest
    @CsvSource({"false, 201", "true, 200"})
    void anAdoptionSaysWhetherItIsNew(boolean repeated, int status) {
        when(adoptions.adopt(any(), eq(new AdoptionService.Adoption("pi_1", "client", null, null, null))))
                .thenReturn(new AdoptionService.Adopted(Samples.payment("client", PaymentStatus.SUCCEEDED), repeated));

        assertThat(as("operator", ADOPT, "{'provider_id': 'pi_1', 'caller': 'client'}"))
                .hasStatus(status)
                .hasHeader("Location", "/payments/" + Samples.PAYMENT_ID);
    }

    @Test
    void aPathIsNoProvidersId() {
        assertReply(
                as("operator", ADOPT, "{'provider_id': '../pi_1', 'caller': 'client'}"),
                400,
                "{code: 'invalid_request'}");
        verify(adoptions, never()).adopt(any(), any());
    }
}
