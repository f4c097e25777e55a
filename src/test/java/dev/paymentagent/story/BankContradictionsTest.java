package dev.paymentagent.story;

import static dev.paymentagent.testing.BankFiles.debit;
import static dev.paymentagent.testing.BankFiles.entry;
import static dev.paymentagent.testing.BankFiles.reason;
import static dev.paymentagent.testing.BankFiles.returned;
import static dev.paymentagent.testing.BankFiles.statement;
import static dev.paymentagent.testing.BankFiles.status;
import static dev.paymentagent.testing.BankFiles.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.ledger.BankLedger;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reports that contradict each other, in both orders. A person must be asked before the invoice can go into another file. */
class BankContradictionsTest extends AbstractExportedFileTest {

    static Stream<Arguments> signsOfPayment() {
        return Stream.of("the total", "the total with a fee", "its debit with a fee", "an acceptance")
                .flatMap(sign -> Stream.of(Arguments.of(sign, true), Arguments.of(sign, false)));
    }

    @ParameterizedTest
    @MethodSource("signsOfPayment")
    void aRejectionBesideASignOfPaymentKeepsTheInvoiceOutOfTheNextFile(String sign, boolean signFirst) {
        String report = switch (sign) {
            case "the total" -> statement(OURS, total("DBIT", file, "120.50"));
            case "the total with a fee" -> statement(OURS, total("DBIT", file, "120.90"));
            case "its debit with a fee" -> statement(OURS, debit(first.at("id"), "100.20"));
            default -> status(file, "<GrpSts>ACCP</GrpSts>", "");
        };

        importBoth(signFirst, report, status(file, "<GrpSts>RJCT</GrpSts>", transaction(first.at("id"), "RJCT", "")));
        order("nord", "100", "1");

        assertThat(state(first)).containsAnyOf("unclear_report", "may_be_at_bank");
        assertThat(oncall.get("/bank/queue").at("count")).isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWithdrawnFileAndItsReplacementOnOneDayAreTwoDebits(boolean asTotals) {
        withdraw(file);
        String next = export();

        report(statement(
                OURS,
                total("DBIT", file, "120.50"),
                asTotals
                        ? total("DBIT", next, "120.50")
                        : debit(first.at("id"), "100.00") + debit(second.at("id"), "20.50")));

        assertThat(List.of(state(first), state(second))).containsOnly("succeeded debited_twice");
    }

    @Test
    void aDebitDoesNotHideThatTheBankHasASecondFile() {
        withdraw(file);
        String next = export();

        importBoth(true, status(file, "<GrpSts>ACCP</GrpSts>", ""), statement(OURS, total("DBIT", next, "120.50")));

        assertThat(state(first)).isEqualTo("succeeded may_be_at_bank");
    }

    @Test
    void aRejectionDoesNotClearTheFlagOfARestore() {
        service.bean(BankLedger.class).flagAfterRestore(service.clock.instant());

        report(status(file, "<GrpSts>RJCT</GrpSts>" + reason("AM04"), ""));

        assertThat(state(first)).isEqualTo("pending exported unclear_report");
        assertThat(order("nord", "100", "1").status()).isEqualTo(409);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDebitDoesNotHideACreditThatMayUndoIt(boolean debitFirst) {
        importBoth(
                debitFirst,
                statement(OURS, total("DBIT", file, "120.50")),
                statement(OURS, total("CRDT", file, "120.50")));

        assertThat(List.of(state(first), state(second))).containsOnly("succeeded unclear_report");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDebitAfterTheReturnKeepsTheInvoiceOutOfTheNextFile(boolean returnFirst) {
        String debit = statement(OURS, debit(first.at("id"), "100.00"));
        report(debit);

        importBoth(
                returnFirst,
                statement(OURS, returned(first.at("id"), "100.00")).replace("03-03", "03-04"),
                debit.replace("Stmt>", "Ntfctn>").replace("03-03", "03-06"));
        order("nord", "100", "1");

        assertThat(state(first)).isEqualTo("failed returned unclear_report");
        assertThat(oncall.get("/bank/queue").at("count")).isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReturnThatIsUndoneStaysInDoubt(boolean returnFirst) {
        String debit = statement(OURS, debit(first.at("id"), "100.00"));
        report(debit);

        importBoth(
                returnFirst,
                statement(OURS, returned(first.at("id"), "100.00")),
                debit.replace("<Sts>", "<RvslInd>true</RvslInd><Sts>"));

        assertThat(state(first)).isEqualTo("failed returned unclear_report");
    }

    private void importBoth(boolean inOrder, String one, String other) {
        report(inOrder ? one : other);
        report(inOrder ? other : one);
    }

    private static String total(String direction, String fileId, String amount) {
        return entry(direction, amount, "<Btch><PmtInfId>" + fileId + "</PmtInfId><NbOfTxs>2</NbOfTxs></Btch>");
    }
}
