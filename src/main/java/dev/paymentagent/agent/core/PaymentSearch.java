package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.PaymentSummary;
import dev.paymentagent.agent.api.RiskClass;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.api.ToolCall;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.JsonFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one turn's {@code find_payments} calls. The results hold no stored free text, as the next turn could pay. */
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

    /** The result to show to the model. */
    String run(ToolCall call) {
        if (++searches > MAX_SEARCHES_PER_TURN) {
            return "Skipped: too many look-ups in one turn.";
        }
        Lookups.Payments lookup;
        try {
            lookup = lookupIn(call);
        } catch (InvalidInputException invalid) {
            return fail(requireNonNull(invalid.getMessage()));
        }
        Lookups.PaymentMatches result = run.ask(lookup);
        if (result.failed()) {
            return fail("the ledger could not be read");
        }
        found = result.matches();
        foundByTheText = madeOfTheTextsWords(lookup);
        return Json.write(Map.of("payments", found));
    }

    List<Tool> failures() {
        return List.copyOf(failures);
    }

    @Nullable
    List<PaymentSummary> found() {
        return found;
    }

    boolean foundByTheText() {
        return foundByTheText;
    }

    private Lookups.Payments lookupIn(ToolCall call) {
        JsonFields fields = Proposal.arguments(call, "payee", "reference", "status", "payment_id");
        String status = fields.text("status");
        return new Lookups.Payments(
                fields.text("payment_id"),
                fields.text("payee"),
                fields.text("reference"),
                status == null ? null : EnumNames.parse(PaymentStatus.class, "status", status),
                null,
                run.thresholds(Tool.FIND_PAYMENTS).maxMatches());
    }

    /** Otherwise the model could single out any payment, or hide one, by what it searches for. */
    private boolean madeOfTheTextsWords(Lookups.Payments lookup) {
        boolean implied = lookup.status() == PaymentStatus.SUCCEEDED && run.riskClass() == RiskClass.REFUNDS;
        String status = lookup.status() == null || implied
                ? null
                : EnumNames.of(lookup.status()).replace('_', ' ');
        return Stream.of(lookup.paymentId(), lookup.payee(), lookup.reference(), status)
                .allMatch(words -> words == null || Names.mentions(run.text(), words));
    }

    private String fail(String problem) {
        failures.add(Tool.FIND_PAYMENTS);
        return "Error: " + problem + ".";
    }
}
