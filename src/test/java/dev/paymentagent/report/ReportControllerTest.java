package dev.paymentagent.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.paymentagent.ledger.PaymentFinder;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@WebMvcTest(ReportController.class)
class ReportControllerTest extends ControllerSlice {
    @MockitoBean
    TotalsQuery totals;

    @Autowired
    PaymentFinder finder;

    @Test
    void aClientsTotalsAreItsOwnAndAnOperatorsAreEveryones() {
        assertReply(as("client", "GET /reports/totals?by=payee,day&kind=refund"), 200, "{data: []}");
        assertReply(as("operator", "GET /reports/totals"), 200, "{data: []}");

        verify(totals)
                .totals(
                        Samples.filter("kind=refund"),
                        List.of("client"),
                        Set.of(GroupTotal.Grouping.PAYEE, GroupTotal.Grouping.DAY));
        verify(totals).totals(Samples.filter(""), null, Set.of());
    }

    @Test
    void anUnknownGroupingIsNamed() {
        assertReply(
                as("operator", "GET /reports/totals?by=month"),
                400,
                "{detail: 'by must be caller, payee, customer or day, or several with commas'}");
    }

    @Test
    void theExportIsAFileWithOneLineForEachPayment() {
        when(finder.list(Samples.filter(""), List.of("client"), null, null, 500))
                .thenReturn(List.of(Samples.payment("client", PaymentStatus.SUCCEEDED)));

        assertThat(as("client", "GET /reports/payments.csv"))
                .hasStatusOk()
                .hasHeader("Content-Disposition", "attachment; filename=\"payments.csv\"")
                .bodyText()
                .hasLineCount(2)
                .contains(Samples.PAYMENT_ID, ",5.00,USD,");
    }
}
