package dev.paymentagent.processing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.security.SecurityConfiguration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.http.MediaType;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

/** The web layer alone: what it reads, and how it words what goes wrong behind it. */
@WebMvcTest(PaymentController.class)
@Import({SecurityConfiguration.class, PaymentControllerTest.Security.class})
@MockitoBean(types = {CallerRegistry.class, Reads.class, PaymentRepository.class, Documents.class})
class PaymentControllerTest {

    @EnableWebSecurity
    static class Security {}

    @Autowired
    MockMvcTester mvc;

    @MockitoBean
    Desk desk;

    @Test
    void aFormIsRefusedBeforeAnythingRuns() {
        assertThat(mvc.post()
                        .uri("/payments")
                        .contentType(MediaType.APPLICATION_FORM_URLENCODED)
                        .content("amount=5"))
                .hasStatus(415)
                .hasContentType(MediaType.APPLICATION_PROBLEM_JSON)
                .bodyJson()
                .isLenientlyEqualTo("{\"code\":\"unsupported_media_type\",\"charged\":\"no\",\"final\":true}");
        verifyNoInteractions(desk);
    }

    @Test
    void aDeadDatabaseIsUnknownOnlyToARequestWithAKey() {
        when(desk.pay(any(), any(), any(), any())).thenThrow(new DataAccessResourceFailureException("down"));

        assertThat(payment())
                .hasStatus(503)
                .bodyJson()
                .isLenientlyEqualTo("{\"code\":\"storage_unavailable\",\"charged\":\"no\"}");
        assertThat(payment().header("Idempotency-Key", "k"))
                .bodyJson()
                .isLenientlyEqualTo("{\"charged\":\"unknown\",\"final\":false}");
    }

    @Test
    void aBugIsNeverCalledUnpaidAndShowsNothingOfItself() {
        when(desk.pay(any(), any(), any(), any())).thenThrow(new IllegalStateException("inner detail"));

        assertThat(payment())
                .hasStatus(500)
                .bodyText()
                .contains("\"charged\":\"unknown\"")
                .doesNotContain("inner detail");
    }

    private MockMvcTester.MockMvcRequestBuilder payment() {
        return mvc.post().uri("/payments").contentType(MediaType.TEXT_PLAIN).content("Pay $5");
    }
}
