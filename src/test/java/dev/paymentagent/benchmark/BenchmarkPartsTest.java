package dev.paymentagent.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.testing.TestDatabases;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The benchmark's checks must be able to fail. */
class BenchmarkPartsTest {

    private static final Charge FIRST = new Charge("pay_1", 5000);
    private static final Charge SECOND = new Charge("pay_2", 5000);

    @Test
    void booksAgreeOnlyWhenTheyHoldTheSameChargesOnce() {
        Charge.requireSame("They", List.of(FIRST, SECOND), List.of(SECOND, FIRST));

        Stream.of(
                        List.of(FIRST),
                        List.of(FIRST, FIRST),
                        List.of(FIRST, SECOND, SECOND),
                        List.of(FIRST, new Charge("pay_2", 5001)))
                .forEach(other -> assertThatThrownBy(() -> Charge.requireSame("They", List.of(FIRST, SECOND), other))
                        .hasMessageStartingWith("They disagree"));
    }

    @Test
    void aReplyWithNoPaymentBehindItFailsTheAudit() {
        try (TestDatabases.Store store = TestDatabases.create(TestDatabases.Kind.SQLITE)) {
            Audit audit = new Audit(store.database().url());

            assertThatThrownBy(() -> audit.requireLedgerToHold(List.of(FIRST)))
                    .hasMessageStartingWith("The replies and the ledger disagree");
        }
    }

    @Test
    void aWrongReplyFailsTheRun() throws IOException {
        try (ModelStub model = new ModelStub()) {
            int port = URI.create(model.url()).getPort();
            Callable<Load.Work> client = () ->
                    new HttpWork(port, 1, () -> Message.write("POST / HTTP/1.1", "{}"), reply -> reply.status() == 201);

            assertThatThrownBy(() -> new Load(1, 60).run(ProcessHandle.current(), client))
                    .hasMessageContaining("Unexpected reply");
        }
    }

    @Test
    void aSetInWhichAnyoneStillGainsIsOnlyWarmUp() throws Exception {
        Iterator<Long> counts = List.of(100L, 150L, 200L, 204L, 999L).iterator();
        Variant gaining = new Variant("gaining", load -> new Sample(counts.next(), 1, 1, Duration.ZERO, 0));
        Variant level = new Variant("level", load -> new Sample(50, 1, 1, Duration.ZERO, 0));

        Rounds rounds = Rounds.steady(1, new Load(1, 0), gaining, level);

        assertThat(rounds.of(gaining, Sample::rate).median()).isEqualTo(204);
    }

    @Test
    void aTargetIsJudgedOnTheMedianOfEachRoundsRatio() {
        Report report = new Report();
        Spread ours = new Spread(List.of(10.0, 40.0, 90.0));
        Spread other = new Spread(List.of(10.0, 10.0, 45.0));

        report.atLeast(2, "a", ours, other);
        report.atLeast(3, "b", ours, other);
        report.atMost(1.5, "c", ours, other);

        assertThat(report.toString())
                .contains("| a | 40.00 | 10.00 | 2.00 (1.00 to 4.00) | at least 2.0 | met |")
                .contains("at least 3.0 | missed", "at most 1.5 | missed");
    }
}
