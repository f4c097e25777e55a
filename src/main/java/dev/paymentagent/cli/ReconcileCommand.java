package dev.paymentagent.cli;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.processing.reconciliation.BooksComparison;
import dev.paymentagent.support.EnumNames;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** {@code reconcile}: prints where our books and the provider's differ, and with {@code --import} repairs ours. */
final class ReconcileCommand {

    private static final int DEFAULT_DAYS = 7;

    private ReconcileCommand() {}

    static int run(Class<?> application, List<String> args, PrintStream out) {
        Map<String, String> options = new HashMap<>();
        List<String> settings = new ArrayList<>();
        boolean importing = false;
        for (Iterator<String> words = args.iterator(); words.hasNext(); ) {
            String word = words.next();
            String[] parts = word.split("=", 2);
            switch (parts[0]) {
                case "--import" -> {
                    if (parts.length > 1) {
                        throw new InvalidInputException("--import takes no value.");
                    }
                    importing = true;
                }
                case "--from", "--to" ->
                    options.put(parts[0], parts.length > 1 ? parts[1] : words.hasNext() ? words.next() : "");
                default -> settings.add(Commands.setting("reconcile", word));
            }
        }
        Instant to = bound(options, "--to", 1).orElseGet(() -> Instant.now().plus(Duration.ofHours(1)));
        Instant from = bound(options, "--from", 0).orElse(to.minus(Duration.ofDays(DEFAULT_DAYS)));
        if (!from.isBefore(to)) {
            throw new InvalidInputException("--from must be before --to.");
        }
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(application)
                .web(WebApplicationType.NONE)
                .properties("logging.level.root=warn")
                .run(settings.toArray(String[]::new))) {
            return print(context.getBean(BooksComparison.class).compare(from, to, importing), from, to, out);
        }
    }

    /** A date is a UTC day, and {@code --to} includes the whole of its day. */
    private static Optional<Instant> bound(Map<String, String> options, String name, int daysLater) {
        try {
            return Optional.ofNullable(options.get(name))
                    .map(text -> text.contains("T")
                            ? Instant.parse(text)
                            : LocalDate.parse(text)
                                    .plusDays(daysLater)
                                    .atStartOfDay(ZoneOffset.UTC)
                                    .toInstant());
        } catch (DateTimeParseException unreadable) {
            throw new InvalidInputException(name + " must be like 2026-03-01 or 2026-03-01T12:00:00Z.");
        }
    }

    private static int print(BooksComparison.Report report, Instant from, Instant to, PrintStream out) {
        out.printf(
                "From %s to %s: %d entries at the provider (%d not ours), %d succeeded here.%n",
                from, to, report.theirs(), report.foreign(), report.ours());
        for (BooksComparison.Difference found : report.differences()) {
            out.printf(
                    "%-15s %s %s %s %s%n",
                    EnumNames.of(found.problem()),
                    found.paymentId(),
                    found.providerId(),
                    found.money(),
                    found.repair());
        }
        long open =
                report.differences().stream().filter(found -> !found.repaired()).count();
        out.println(open == 0 ? "The books agree." : "Differences left: " + open + ".");
        return open == 0 ? 0 : 1;
    }
}
