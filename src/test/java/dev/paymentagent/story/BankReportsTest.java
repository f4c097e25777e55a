package dev.paymentagent.story;

import static dev.paymentagent.testing.BankFiles.debit;
import static dev.paymentagent.testing.BankFiles.details;
import static dev.paymentagent.testing.BankFiles.entry;
import static dev.paymentagent.testing.BankFiles.reason;
import static dev.paymentagent.testing.BankFiles.returned;
import static dev.paymentagent.testing.BankFiles.statement;
import static dev.paymentagent.testing.BankFiles.status;
import static dev.paymentagent.testing.BankFiles.transaction;
import static dev.paymentagent.testing.BankFiles.values;
import static dev.paymentagent.testing.BankFiles.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.Ids;
import dev.paymentagent.testing.Response;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the bank's reports do to two exported payments. {@link PostgresStoriesIT} repeats these. */
class BankReportsTest extends AbstractExportedFileTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ACCP | ''   | ''   | ''   | pending accepted | pending accepted
            ACSC | ''   | ''   | ''   | pending accepted | pending accepted
            PDNG | ''   | ''   | ''   | pending exported | pending exported
            RJCT | FF01 | ''   | ''   | declined ff01    | declined ff01
            RJCT | DU01 | ''   | ''   | pending exported | pending exported
            RJCT | DUPL | RJCT | ''   | pending exported | pending exported
            RJCT | ''   | RJCT | AM05 | pending exported | pending exported
            PART | ''   | RJCT | AC04 | declined ac04    | pending exported
            ACTC | ''   | RJCT | AC01 | declined ac01    | pending accepted
            RJCT | AM04 | ACCP | ''   | pending accepted | declined am04
            RVCM | ''   | RVNM | ''   | pending exported name_mismatch | pending exported
            """)
    void theMostSpecificStatusWins(
            String ofGroup,
            String groupReason,
            String ofFirst,
            String firstReason,
            String firstState,
            String secondState) {
        report(status(
                file,
                "<GrpSts>" + ofGroup + "</GrpSts>" + (groupReason.isEmpty() ? "" : reason(groupReason)),
                ofFirst.isEmpty() ? "" : transaction(first.at("id"), ofFirst, firstReason)));

        assertThat(states()).containsExactly(firstState, secondState);
        assertThat(order("nord", "100", "1").status()).isEqualTo(firstState.startsWith("declined") ? 202 : 409);
    }

    @ParameterizedTest
    @CsvSource({
        "NARR, Instruction ID 7 already exist, pending exported",
        "NARR, Invalid service level, declined narr",
        "AC04, Account of Duplicate Ltd already closed, declined ac04"
    })
    void aDuplicateIsRecognisedInABanksOwnWords(String code, String words, String state) {
        report(status(
                file,
                "",
                "<PmtInfSts>RJCT</PmtInfSts>"
                        + reason(code).replace("</Rsn>", "</Rsn><AddtlInf><![CDATA[" + words + "]]></AddtlInf>")));

        assertThat(states()).containsOnly(state);
    }

    @Test
    void aRejectionThatDoesNotNameThePaymentsFileGoesToAPerson() {
        report(status("PORTAL-77", "", transaction(first.at("id"), "RJCT", "AC04")));

        assertThat(state(first)).isEqualTo("pending exported unclear_report");
        assertThat(resolve(first, "declined").at("status")).isEqualTo("declined");
    }

    @RepeatedTest(6)
    void neitherTheOrderNorTheNumberOfReportsMatters(RepetitionInfo repetition) {
        String paid = statement(OURS, debit(first.at("id"), "100.00"), debit(second.at("id"), "20.5"));
        List<String> reports = new ArrayList<>(List.of(
                paid,
                paid.replace("Stmt>", "Ntfctn>").replace("<Sts>BOOK</Sts>", "<Sts><Cd>BOOK</Cd></Sts>"),
                status(file, "<GrpSts>ACCP</GrpSts>", ""),
                status(file, "<GrpSts>RJCT</GrpSts>" + reason("DU01"), ""),
                statement(OURS, returned(second.at("id"), "15.00")),
                statement(OURS, returned(second.at("id"), "15.00"))));
        Collections.shuffle(reports, new Random(repetition.getCurrentRepetition() * 7919L));

        reports.forEach(this::report);
        Response again = report(zip(reports.toArray(String[]::new)));

        assertThat(states()).containsExactly("succeeded", "failed returned returned");
        assertThat(again.json().path("matched").findValuesAsString("changed")).containsOnly("false");
        assertThat(events("payment.returned"))
                .singleElement()
                .satisfies(
                        event -> assertThat(event.at("/data/reason").asString()).isEqualTo("ac04"));
        assertThat(order("sud", "20.50", "2").status()).isEqualTo(202);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <Sts>BOOK<          | <Sts>PDNG<                              | pending exported
            >100.00<            | >100.01<                                | pending exported unclear_report
            EUR                 | CHF                                     | pending exported unclear_report
            <Sts>               | <RvslInd>true</RvslInd><Sts>            | pending exported unclear_report
            DBIT                | CRDT                                    | pending exported unclear_report
            </Refs>             | </Refs><Amt Ccy="EUR">90.00</Amt>       | pending exported unclear_report
            >pay-\\w+<         | >NOTPROVIDED<                           | pending exported unclear_report
            >pay-\\w+<         | >RENT-03<                               | pending exported
            <Refs>.*(pay-\\w+).*</Refs> | <RmtInf><Ustrd>EREF+$1</Ustrd></RmtInf> | pending exported unclear_report
            >pay-               | > PAY-                                  | succeeded
            </Refs>             | </Refs><RltdPties><CdtrAcct><Id><IBAN>NL91ABNA0417164300</IBAN></Id></CdtrAcct></RltdPties> | succeeded unclear_report
            DBIT</CdtDbtInd>    | CRDT</CdtDbtInd><RvslInd>true</RvslInd> | failed returned returned
            DBIT</CdtDbtInd>    | CRDT</CdtDbtInd><BkTxCd><Domn><Fmly><SubFmlyCd>RRTN</SubFmlyCd></Fmly></Domn></BkTxCd> | failed returned returned
            """)
    void onlyABookedDebitThatAgreesPays(String pattern, String replacement, String state) {
        report(statement(OURS, debit(first.at("id"), "100.00")).replaceAll(pattern, replacement));

        assertThat(states()).containsExactly(state, "pending exported");
    }

    @Test
    void aWeakMatchIsAskedAboutOnceAndAPersonSettlesIt() {
        String weak = statement(
                OURS,
                entry(
                        "DBIT",
                        "100.00",
                        "<TxDtls><RltdPties><CdtrAcct><Id><IBAN>" + NORD
                                + "</IBAN></Id></CdtrAcct></RltdPties></TxDtls>"),
                entry("DBIT", "3.00", ""),
                entry("CRDT", "100.00", ""));

        Response result = report(weak);

        assertThat(Stream.of("matched_count", "needs_review/0/payment_id", "unmatched/0/amount", "other_credits")
                        .map(result::at))
                .containsExactly("0", first.at("id"), "3.00", "1");
        resolve(first, "pending");
        report(weak);
        assertThat(state(first)).isEqualTo("pending exported");
    }

    @Test
    void anEntryMayListSeveralTransactions() {
        String parts = details(first.at("id"), "<AmtDtls><TxAmt><Amt Ccy=\"EUR\">100</Amt></TxAmt></AmtDtls>")
                + details(second.at("id"), "<Amt Ccy=\"EUR\">20.50</Amt>");

        report(statement(OURS, entry("DBIT", "100.00", parts)));
        assertThat(states()).containsOnly("pending exported unclear_report");
        report(statement(OURS, entry("DBIT", "120.50", parts)));
        assertThat(states()).containsOnly("succeeded");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTotalPaysTheFilesUnrejectedPayments(boolean statementFirst) {
        String total = statement(
                OURS, entry("DBIT", "100.00", "<Btch><PmtInfId>" + file + "</PmtInfId><NbOfTxs>1</NbOfTxs></Btch>"));
        String rejection = status(file, "<GrpSts>PART</GrpSts>", transaction(second.at("id"), "RJCT", "AC04"));

        report(statementFirst ? total : rejection);
        assertThat(state(first)).isEqualTo(statementFirst ? "pending exported unclear_report" : "pending exported");
        report(statementFirst ? rejection : total);
        report(statement(OURS, debit(first.at("id"), "100.00")));

        assertThat(states()).containsExactly("succeeded", "declined ac04");
    }

    @Test
    void aDebitIsRecordedAndFlaggedIfItComesTwiceOrAfterARejection() {
        report(status(file, "", transaction(second.at("id"), "RJCT", "AM04")));

        report(statement(
                OURS,
                debit(first.at("id"), "100.00"),
                debit(first.at("id"), "100.00"),
                debit(second.at("id"), "20.50")));

        assertThat(states()).containsExactly("succeeded debited_twice", "succeeded changed");
    }

    @Test
    void aWithdrawnFileThatWasSentAfterAllKeepsItsPaymentsOutOfTheNext() {
        withdraw(file);

        report(statement(OURS, debit(first.at("id"), "100.00")));

        assertThat(states()).containsExactly("succeeded", "pending queued may_be_at_bank");
        assertThat(oncall.post("/bank/files", "").at("detail")).contains("may already be at the bank");
        assertThat(billing.post("/runs/" + second.at("run_id") + "/cancel", "").status())
                .isEqualTo(409);
    }

    @Test
    void theRejectionOfAWithdrawnFileDoesNotFreeAPaymentOfTheNext() {
        withdraw(file);
        export();

        report(status(file, "<GrpSts>RJCT</GrpSts>" + reason("FF01"), ""));

        assertThat(states()).allMatch(state -> state.startsWith("pending exported"));
    }

    @Test
    void aDebitThatTheLedgerHasLostStopsItsRepeat() {
        String lost = entry(
                "DBIT",
                "7.00",
                details(
                        service.bean(Ids.class).next("pay"),
                        "<RltdPties><CdtrAcct><Id><IBAN>" + NORD + "</IBAN></Id></CdtrAcct></RltdPties>"));
        assertThat(report(statement(OURS, lost)).at("unmatched/0/message")).contains("a restore may have lost");
        Response repeat = order("nord", "7", "3");
        order("sud", "7", "3");

        assertThat(oncall.post("/bank/files", "").at("left_out/0/payment_id")).isEqualTo(repeat.at("id"));
        resolve(repeat, "pending");
        assertThat(values(download(export()), "IBAN")).containsExactly(OURS, NORD);
    }

    @Test
    void aRepeatThatIsAloneInTheQueueIsFlaggedAlthoughNoFileIsMade() {
        report(statement(OURS, debit(service.bean(Ids.class).next("pay"), "7.00")));
        Response repeat = order("nord", "7", "3");

        assertThat(oncall.get("/bank/queue").at("left_out/0/message")).contains("next request for a file flags it");
        assertThat(oncall.post("/bank/files", "").status()).isEqualTo(409);
        assertThat(state(repeat)).isEqualTo("pending queued may_be_at_bank");
    }

    @Test
    void aFileThatTheLedgerHasLostStopsThePaymentsThatCouldBeInItAndTheNextExport() {
        Response older = order("nord", "7", "3");
        service.clock.advance(Duration.ofMinutes(1));
        String lostFile = service.bean(Ids.class).next("file");
        service.clock.advance(Duration.ofMinutes(1));
        report(statement(
                OURS,
                entry("DBIT", "700.00", "<Btch><PmtInfId>" + lostFile + "</PmtInfId><NbOfTxs>2</NbOfTxs></Btch>")));
        order("sud", "300", "4");

        assertThat(oncall.post("/bank/files", "").at("detail")).contains(lostFile.replace('_', '-'), "state_token");
        Response made = oncall.post(
                "/bank/files",
                json("{'state_token': '%s'}", oncall.get("/bank/queue").at("state_token")));

        assertThat(made.at("total")).isEqualTo("300.00");
        assertThat(state(older)).isEqualTo("pending queued may_be_at_bank");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ACCP | NARR | true  | pending accepted unclear_report
        ACTC | FF01 | true  | pending accepted unclear_report
        ACSC | AM04 | true  | pending accepted unclear_report
        ACCP | NARR | false | declined narr may_be_at_bank
        ACSC | AM04 | false | declined am04 may_be_at_bank
        ACCP | AM04 | true  | declined am04
        ACCP | AM04 | false | declined am04
        """)
    void aRejectionThatAnAcceptanceContradictsGoesToAPersonAndItsInvoiceIsNotExportedAgain(
            String accepted, String reason, boolean acceptedFirst, String state) {
        String acceptance = status(file, "<GrpSts>" + accepted + "</GrpSts>", "");
        String rejection = status(
                file,
                "<GrpSts>RJCT</GrpSts>"
                        + reason(reason).replace("</Rsn>", "</Rsn><AddtlInf>Aineisto on jo vastaanotettu</AddtlInf>"),
                "");

        report(acceptedFirst ? zip(acceptance, rejection) : zip(rejection, acceptance));
        order("nord", "100", "1");

        assertThat(states()).containsOnly(state);
        assertThat(oncall.get("/bank/queue").at("count")).isEqualTo(state.equals("declined am04") ? "1" : "0");
    }

    @Test
    void aRejectionDoesNotFreeWhatAWithdrawnFileOrAWeakDebitMayHavePaid() {
        withdraw(file);
        report(statement(OURS, entry("DBIT", "20.50", details("NOTPROVIDED", ""))));
        assertThat(state(second)).isEqualTo("pending queued unclear_report");
        String next = export();

        report(zip(
                status(file, "<GrpSts>ACCP</GrpSts>", ""),
                status(next, "", transaction(first.at("id"), "RVNM", "")),
                status(next, "", transaction(first.at("id"), "RJCT", "AM04"))));

        assertThat(state(first)).isEqualTo("pending exported unclear_report");
    }

    @Test
    void aWeakDebitOutweighsALaterRejection() {
        report(statement(OURS, entry("DBIT", "20.50", "")));

        report(status(
                file,
                "<GrpSts>PART</GrpSts>",
                "<PmtInfSts>RJCT</PmtInfSts>" + transaction(second.at("id"), "RJCT", "AM04")));

        assertThat(states()).containsExactly("pending exported", "pending exported unclear_report");
    }

    @Test
    void aNotificationAndAStatementShowOneDebitWhateverTheirDatesAndTwoNotificationsShowTwo() {
        String notice = statement(OURS, debit(first.at("id"), "100.00"), debit(second.at("id"), "20.50"))
                .replace("Stmt>", "Ntfctn>")
                .replace("03-03", "03-02");
        report(zip(notice, statement(OURS, debit(first.at("id"), "100.00"))));
        assertThat(states()).containsOnly("succeeded");

        report(notice.replace("<Sts>", "<AcctSvcrRef>2</AcctSvcrRef><Sts>"));
        assertThat(states()).containsOnly("succeeded debited_twice");
        resolve(first, "succeeded");
        report(statement(OURS, returned(first.at("id"), "100.00")));
        assertThat(state(first)).isEqualTo("succeeded unclear_report");
    }

    @Test
    void aCreditThatMayUndoAPaymentGoesToAPerson() {
        String batch = "<Btch><PmtInfId>" + file + "</PmtInfId><NbOfTxs>2</NbOfTxs></Btch>";
        String lessAFee = "<TxDtls><RltdPties><CdtrAcct><Id><IBAN>" + NORD
                + "</IBAN></Id></CdtrAcct></RltdPties><RtrInf><Rsn><Cd>AC04</Cd></Rsn></RtrInf></TxDtls>";
        report(statement(OURS, entry("DBIT", "120.50", batch)));

        for (String credit : List.of(
                entry("CRDT", "120.50", batch), entry("CRDT", "95.50", lessAFee), returned(first.at("id"), "0.35"))) {
            report(statement(OURS, credit));
            assertThat(state(first)).isEqualTo("succeeded unclear_report");
            resolve(first, "succeeded");
        }
        assertThat(billing.get("/runs/" + first.at("run_id")).body()).doesNotContain("120.50");
    }

    @Test
    void aTotalThatIncludesARejectedPaymentPaysTheOthers() {
        report(status(file, "", transaction(second.at("id"), "RJCT", "AC04")));

        report(statement(
                OURS,
                entry("DBIT", "120.50", "<Btch><MsgId>" + file + "</MsgId></Btch>"),
                returned(second.at("id"), "20.50")));

        assertThat(states()).containsExactly("succeeded", "declined ac04");
    }

    @Test
    void anotherAccountsStatementIsRefusedByName() {
        String foreign = statement(SUD, debit(first.at("id"), "100.00"));

        Response refused = report(foreign);
        Response mixed = report(zip(foreign, "%PDF-1.4", statement(OURS, debit(second.at("id"), "20.50"))));

        assertThat(refused.status() + refused.at("detail")).startsWith("400").contains(SUD, OURS);
        assertThat(mixed.json().path("skipped").toString()).contains(SUD, "report 1");
        assertThat(states()).containsExactly("pending exported", "succeeded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "UTF-16LE", "windows-1252"})
    void aStatementAsAnEditorSavesItReadsTheSame(String charset) {
        String saved = (charset.matches("UTF-(8|16LE)") ? "\uFEFF" : "") + "\r\n"
                + statement(OURS, debit(first.at("id"), "100.00"))
                        .replaceAll("<(/?)(?=\\w)", "<$1n:")
                        .replace("xmlns=", "xmlns:n=")
                        .replace("\n", "\r\n");

        assertThat(report(saved.getBytes(Charset.forName(charset))).at("matched/0/result"))
                .isEqualTo("paid");
    }

    @Test
    void aBadUploadChangesNothingAndItsCauseIsNamed() {
        String good = statement(OURS, debit(first.at("id"), "100.00"));
        Map<byte[], String> causes = Map.of(
                good.substring(0, good.length() - 20).getBytes(UTF_8),
                "cut short",
                zip(good, good.substring(0, 200)),
                "'report 1' is damaged",
                Arrays.copyOf(zip(good), 200),
                "zip is damaged",
                ":20:STARTUMS".getBytes(UTF_8),
                "is not XML",
                download(file).getBytes(UTF_8),
                "is not a pain.002",
                good.replace("<Document", "<!DOCTYPE d [<!ENTITY e SYSTEM 'file:///nowhere'>]><Document")
                        .getBytes(UTF_8),
                "DOCTYPE",
                good.replace("<Stmt>", "<Stmt><!--" + "x".repeat(2_000_000) + "-->")
                        .getBytes(UTF_8),
                "million characters",
                "<a>".repeat(100).getBytes(UTF_8),
                "nested",
                new byte[0],
                "empty");

        causes.forEach(
                (upload, cause) -> assertThat(report(upload).at("detail")).contains(cause));

        assertThat(states()).containsOnly("pending exported");
    }

    @ParameterizedTest
    @CsvSource({
        "accepted, pending accepted",
        "paid, succeeded",
        "rejected, declined am04",
        "returned, failed returned returned"
    })
    void theSandboxActsOutABank(String outcome, String state) throws Exception {
        HttpRequest ask = HttpRequest.newBuilder(URI.create(oncall.baseUrl() + "/sandbox/bank/" + file))
                .header("Authorization", "Bearer oncall-key")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json("{'outcome': '%s'}", outcome)))
                .build();

        report(HttpClient.newHttpClient()
                .send(ask, HttpResponse.BodyHandlers.ofByteArray())
                .body());

        assertThat(states()).containsOnly(state);
    }

    private List<String> states() {
        return List.of(state(first), state(second));
    }
}
