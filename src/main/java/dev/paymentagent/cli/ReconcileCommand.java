package dev.paymentagent.cli;

import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.reconciliation.BooksComparison;
import dev.paymentagent.reconciliation.BooksReport;
import dev.paymentagent.workflow.ImportedSteps;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** {@code reconcile}: prints where the ledger and the provider's records differ. {@code --import} repairs the ledger. */
final class ReconcileCommand {

    private static final int DEFAULT_DAYS = 7;

    private record Period(Instant from, Instant to) {

        static Period of(Arguments options, ZoneId zone) {
            Instant to = bound(options, "--to", 1, zone)
                    .orElseGet(() -> Instant.now().plus(Duration.ofHours(1)));
            Instant from = bound(options, "--from", 0, zone).orElse(to.minus(Duration.ofDays(DEFAULT_DAYS)));
            if (!from.isBefore(to)) {
                throw new InvalidInputException("--from must be before --to.");
            }
            return new Period(from, to);
        }
    }

    private ReconcileCommand() {}

    static int run(Class<?> application, List<String> args, PrintStream out) {
        Arguments options = Arguments.parse("reconcile", args, Set.of("--import"), Set.of("--from", "--to"))
                .withoutOperands("reconcile");
        // A mistake is reported before the service starts, and so before its time zone is known.
        Period.of(options, ZoneOffset.UTC);
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(application)
                .web(WebApplicationType.NONE)
                .properties("logging.level.root=warn")
                .run(options.settings().toArray(String[]::new))) {
            Period period =
                    Period.of(options, context.getBean(CompanyCalendar.class).timeZone());
            boolean importing = options.has("--import");
            BooksReport report = context.getBean(BooksComparison.class)
                    .compare(
                            period.from(),
                            period.to(),
                            importing ? BooksComparison.Mode.IMPORT : BooksComparison.Mode.REPORT);
            if (importing) {
                context.getBean(ImportedSteps.class).tieToPayments();
            }
            return print(report, period.from(), period.to(), out);
        }
    }

    /** {@code --to} includes the whole of its day. */
    private static Optional<Instant> bound(Arguments options, String name, int daysLater, ZoneId zone) {
        try {
            return options.value(name)
                    .map(text -> text.contains("T")
                            ? Instant.parse(text)
                            : LocalDate.parse(text)
                                    .plusDays(daysLater)
                                    .atStartOfDay(zone)
                                    .toInstant());
        } catch (DateTimeParseException unreadable) {
            throw new InvalidInputException(name + " must be like 2026-03-01 or 2026-03-01T12:00:00Z.");
        }
    }

    private static int print(BooksReport report, Instant from, Instant to, PrintStream out) {
        out.printf(
                "From %s to %s: %d entries at the provider (%d not ours), %d succeeded here.%n",
                from, to, report.theirs(), report.foreign(), report.ours());
        for (BooksReport.Discrepancy found : report.differences()) {
            out.printf(
                    "%-15s %s %s %s %s%n",
                    EnumNames.of(found.problem()),
                    found.paymentId(),
                    found.providerId(),
                    new Money(found.amount(), found.currency()),
                    found.repair());
        }
        if (!report.disputesChecked()) {
            out.println("Disputes were not compared, because the provider or its key cannot report them.");
        }
        long open = report.unrepaired();
        out.println(open == 0 ? "The books agree." : "Differences left: " + open + ".");
        return open == 0 ? 0 : 1;
    }
}
