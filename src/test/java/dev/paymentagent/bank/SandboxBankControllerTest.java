package dev.paymentagent.bank;

import static org.mockito.Mockito.when;

import dev.paymentagent.ledger.BankPaymentRepository;
import dev.paymentagent.payment.Money;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@Import(SandboxBankController.class)
@MockitoBean(types = {BankFileService.class, BankPaymentRepository.class})
class SandboxBankControllerTest extends ControllerSlice {
    @Autowired
    BankFileService files;

    @Test
    void itAnswersOnlyAnOperatorAndNeverARealAccountsFile() {
        when(files.get("real"))
                .thenReturn(new BankFile(
                        "real",
                        "DE89370400440532013000",
                        1,
                        Money.of("5", "EUR"),
                        Samples.NOW,
                        "operator",
                        null,
                        null));

        assertOpenOnlyTo("POST /sandbox/bank/real", "operator");
        assertReply(as("operator", "POST /sandbox/bank/real"), 409, "{code: 'wrong_state'}");
    }
}
