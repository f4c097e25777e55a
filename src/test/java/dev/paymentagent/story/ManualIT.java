package dev.paymentagent.story;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.paymentagent.reconciliation.ScheduledComparison;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.BankFiles;
import dev.paymentagent.testing.NodeTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.test.context.TestPropertySource;

/** Runs the manual's curl examples as written, but on a free port, and with the test's clock doing the sleeping. */
@TestPropertySource(properties = "payments.payees.cooling-off=")
class ManualIT extends AbstractServiceTest {

    private static final Pattern SHELL_BLOCK = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);
    private static final Pattern OUTCOME = Pattern.compile("\"(?:status|code|decision)\":\"(\\w+)\"");

    @BeforeEach
    void start() throws Exception {
        assumeTrue(Boolean.getBoolean("require.tools") || hasCurl(), "The manual's examples need bash and curl");
    }

    @Test
    void theReadmeGoesFromAPaymentToAnOpenCircuitAndBack() throws Exception {
        List<String> blocks = blocks("README.md");
        String functions = blocks.get(1).substring(0, blocks.get(1).indexOf("\n\n") + 1);
        String[] aroundTheWait = blocks.get(2).split("sleep 60\n");

        String outage = run(blocks.get(1) + aroundTheWait[0]);
        service.clock.advance(Duration.ofSeconds(60));
        String recovery = run(functions + aroundTheWait[1]);

        assertThat(outage)
                .contains("\"state\":\"OPEN\"")
                .containsSubsequence(
                        "succeeded",
                        "provider_unavailable",
                        "provider_unavailable",
                        "provider_unavailable",
                        "circuit_open",
                        "circuit_open");
        assertThat(outcomes(recovery)).containsExactly("succeeded");
        assertThat(service.sandbox().status().calls()).isEqualTo(5);
        assertThat(service.sandbox().status().charges()).isEqualTo(2);
    }

    @Test
    void theApiPagePaysDanaTwicePreviewsAndFindsTheInvoice() throws Exception {
        assertThat(outcomes(run(blocks("docs/api.md").get(0))))
                .containsExactly("succeeded", "succeeded", "hold", "succeeded");
    }

    @Test
    void theExamplesOfAQuestionAndOfInvoicesAskAndThenPay() throws Exception {
        assertThat(outcomes(run(blocks("docs/instructions.md").get(0))))
                .containsExactly("needs_clarification", "succeeded");
        assertThat(outcomes(run(blocks("docs/documents.md").get(0))))
                .containsExactly("needs_clarification", "succeeded");
        assertThat(service.sandbox().status().charges()).isEqualTo(2);
    }

    @Test
    void theExamplesOfWaitingAdoptingWorkflowsAndMcpWork() throws Exception {
        assertThat(outcomes(run(blocks("docs/scheduling.md").get(0)))).containsExactly("scheduled");
        service.pass(Duration.ofMinutes(1));
        assertThat(run(blocks("docs/after-the-charge.md").get(0))).contains("\"origin\":\"adopted\"");
        assertThat(outcomes(run(blocks("docs/workflows.md").get(0)))).startsWith("running");
        assertThat(run(blocks("docs/mcp.md").get(0))).contains("succeeded");

        assertThat(service.sandbox().status().charges()).isEqualTo(3);
    }

    private static List<String> blocks(String page) throws IOException {
        return SHELL_BLOCK
                .matcher(Files.readString(Path.of(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static List<String> outcomes(String output) {
        return OUTCOME.matcher(output).results().map(found -> found.group(1)).toList();
    }

    private String run(String script) throws Exception {
        Process bash = new ProcessBuilder(
                        "bash",
                        "-ec",
                        script.replace("localhost:8080", service.client().baseUrl()))
                .redirectErrorStream(true)
                .start();
        String output = new String(bash.getInputStream().readAllBytes(), UTF_8);
        assertThat(bash.waitFor()).as(output).isZero();
        return output;
    }

    private static boolean hasCurl() throws InterruptedException {
        try {
            return new ProcessBuilder("bash", "-c", "command -v curl").start().waitFor() == 0;
        } catch (IOException noBash) {
            return false;
        }
    }

    @Test
    void theGuideRefundsATicketFromCurlAndFromAnAgentWithAToken() throws Exception {
        Path sdk = NodeTools.folder();
        String script = script("docs/tickets.md").replace("http://127.0.0.1", "localhost");

        String output = run("cd " + sdk + "\n" + script);

        assertThat(output)
                .containsSubsequence(
                        "Desk lamp",
                        "needs_clarification",
                        "succeeded",
                        "\"reason\":\"requested_by_customer\"",
                        "Two mugs: succeeded",
                        "Another customer's order: not_found",
                        "More than the token allows: policy_denied",
                        "token_id");
        assertThat(service.sandbox()
                        .refunds(Instant.EPOCH, service.clock.instant().plusSeconds(1)))
                .extracting(refund -> refund.chargeProviderId() + " " + refund.money())
                .containsExactlyInAnyOrder("sbx_shop_3 49.00 USD", "sbx_shop_5 5.00 USD", "sbx_shop_1 18.50 USD");
    }

    @Test
    void theGuideForSuppliersEndsWithTwoPaymentsOnTheStatement(@TempDir Path folder) throws Exception {
        String output = run("cd " + folder + "\n" + script("docs/suppliers.md"));

        assertThat(output)
                .containsSubsequence(
                        "\"provider_status\":\"queued\"",
                        "awaiting_approval",
                        "approved",
                        "\"matched_count\":4",
                        "\"1369.00\"");
        assertThat(BankFiles.values(BankFiles.checked(Files.readString(folder.resolve("payments.xml"))), "InstdAmt"))
                .containsExactly("119.00", "1250.00");
    }

    @Test
    void theGuideForBillingGivesTheOutcomesThatItStates() throws Exception {
        String script = script("docs/billing.md");

        String output = run(script);

        assertThat(outcomesOfLines(output)).hasSize(12).containsExactlyElementsOf(statedOutcomes(script));
        assertThat(output)
                .containsSubsequence("cus_jane", "\"charged\":\"190.00\"", "cus_sam", "\"charged\":\"498.00\"");
        assertThat(service.sandbox().status().charges()).isEqualTo(4);
        assertThat(service.sandbox().status().refunds()).isOne();
    }

    @Test
    void theGuideForBeingOnCallSettlesALostReplyAndStopsAnAgent(@TempDir Path folder) throws Exception {
        String script = script("docs/on-call.md");
        String[] aroundTheWait = script.split("sleep 10\n");

        String before =
                run("cd " + folder + "\n" + aroundTheWait[0] + "declare -f > shell; declare -p SHOP LOST >> shell");
        service.pass(Duration.ofSeconds(10));
        String after = run("cd " + folder + "\n. ./shell\n" + aroundTheWait[1]);

        assertThat(outcomesOfLines(before + after))
                .startsWith(statedOutcomes(script).toArray(String[]::new));
        assertThat(statedOutcomes(script)).containsExactly("pending", "succeeded", "suspended", "forbidden");
        assertThat(after).contains("It is looping");
        assertThat(service.sandbox().status().charges()).isOne();
    }

    @Test
    void theGuideForTheMonthEndsWithAgreeingBooksAndAnExport(@TempDir Path folder) throws Exception {
        List<String> steps = blocks("docs/month-end.md");
        String functions = steps.get(0).substring(0, steps.get(0).indexOf("\n\n") + 1);
        String today = "date() { command date -d @%d \"$@\"; }\n"
                .formatted(service.clock.instant().getEpochSecond());

        run(steps.get(0) + steps.get(1));
        service.bean(ScheduledComparison.class).runOnce();
        String output = run("cd " + folder + "\n" + functions + today + steps.get(1) + steps.get(2));

        assertThat(output).containsSubsequence("\"status\":\"agree\"", "cus_jane", "\"received\":\"60.00\"");
        List<String> rows = Files.readAllLines(folder.resolve("month.csv"));
        int signed = List.of(rows.get(0).split(",")).indexOf("signed_amount");
        assertThat(rows.stream().skip(1).map(row -> row.split(",", -1)[signed]))
                .containsExactlyInAnyOrder("80.00", "-20.00");
    }

    @Test
    void theGuideForErasureLeavesTheAmountAndNoName() throws Exception {
        List<String> replies = run(script("docs/erasure.md")).lines().toList();

        assertThat(replies.get(1)).contains("succeeded", "Dana Lee");
        assertThat(replies.get(3))
                .contains("\"50.00\"", "\"payee_name\":\"[erased]\"")
                .doesNotContain("Dana");
    }

    private static String script(String page) throws IOException {
        return String.join("", blocks(page));
    }

    /** A command that ends in a comment names its outcome there. */
    private static List<String> statedOutcomes(String script) {
        return Pattern.compile("# (\\w+)\\n")
                .matcher(script)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    private static List<String> outcomesOfLines(String output) {
        return output.lines()
                .flatMap(reply -> outcomes(reply).stream().limit(1))
                .toList();
    }
}
