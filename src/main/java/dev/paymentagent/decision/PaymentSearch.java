package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.ToolArguments;
import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one turn's {@code find_payments} calls. The results hold no stored free text, which could steer the model. */
final class PaymentSearch {

    private static final int MAX_SEARCHES_PER_TURN = 4;

    private final RunContext run;
    private final List<Tool> failures = new ArrayList<>();
    private int searches;
    private @Nullable List<PaymentSummary> found;
    private boolean foundByTheText;

    PaymentSearch(RunContext run) {
        this.run = run;
    }

    /** Returns the result to show to the model. */
    String run(ToolCall call) {
        if (++searches > MAX_SEARCHES_PER_TURN) {
            return "Skipped: too many look-ups in one turn.";
        }
        Tool.FindPayments filters;
        try {
            filters = ToolArguments.bind(call, Tool.FindPayments.class);
        } catch (InvalidInputException invalid) {
            return fail(requireNonNull(invalid.getMessage()));
        }
        int limit = run.thresholds(Tool.FIND_PAYMENTS).maxMatches();
        Lookups.PaymentMatches result = run.ask(new Lookups.Payments(
                filters.paymentId(),
                filters.payee(),
                filters.reference(),
                filters.status() == null
                        ? null
                        : PaymentStatus.valueOf(filters.status().name()),
                null,
                limit));
        if (result.failed()) {
            return fail("the ledger could not be read");
        }
        found = result.matches();
        foundByTheText = comeFromText(filters);
        return Json.write(Map.of(
                "payments", found.stream().map(PaymentSummary::withoutCustomer).toList()));
    }

    /** The turn, with whatever its searches found. */
    Turn turn(Exchange exchange, ModelCaller.Answer answer, Turn.@Nullable Flaw flaw) {
        return new Turn(
                exchange,
                answer.outputTokens(),
                answer.estimated(),
                List.copyOf(failures),
                flaw,
                found,
                foundByTheText);
    }

    /** With filters of its own invention, the model could single out any payment, or hide one. */
    private boolean comeFromText(Tool.FindPayments filters) {
        boolean implied = filters.status() == Tool.SearchStatus.SUCCEEDED && run.riskClass() == RiskClass.REFUNDS;
        String status = filters.status() == null || implied
                ? null
                : EnumNames.of(filters.status()).replace('_', ' ');
        return Stream.of(filters.paymentId(), filters.payee(), filters.reference(), status)
                .allMatch(words -> words == null || Names.mentions(run.text(), words));
    }

    private String fail(String problem) {
        failures.add(Tool.FIND_PAYMENTS);
        return "Error: " + problem + ".";
    }
}
