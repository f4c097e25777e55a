package dev.paymentagent.bank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.when;

import dev.paymentagent.ledger.CompanyAccount;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.testing.ControllerSlice;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@Import(BankController.class)
@MockitoBean(types = {BankFileService.class, BankFileRepository.class, BankQueue.class, ReportImportService.class})
class BankControllerTest extends ControllerSlice {
    @Autowired
    CompanyAccount company;

    @Test
    void onlyAnOperatorReachesTheBanksRoutes() {
        when(company.require()).thenThrow(RefusedException.notFound("account"));
        Stream.of(
                        "GET /bank/queue",
                        "GET /bank/files",
                        "POST /bank/files",
                        "POST /bank/files/x/withdraw",
                        "POST /bank/reports")
                .forEach(route -> assertOpenOnlyTo(route, "operator"));
        assertThat(as("client", "GET /bank/files/x.xml")).hasStatus(403);
    }
}
