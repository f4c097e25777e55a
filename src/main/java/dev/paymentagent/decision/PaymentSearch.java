package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.ToolArguments;
import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one turn's look-ups. The only stored text in their results is a charge's order number and description. */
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
        Tool tool = call.is(Tool.FIND_CHARGES) ? Tool.FIND_CHARGES : Tool.FIND_PAYMENTS;
        try {
            return tool == Tool.FIND_CHARGES
                    ? findCharges(ToolArguments.bind(call, Tool.FindCharges.class))
                    : findPayments(ToolArguments.bind(call, Tool.FindPayments.class));
        } catch (InvalidInputException invalid) {
            return fail(tool, requireNonNull(invalid.getMessage()));
        }
    }

    private String findPayments(Tool.FindPayments filters) {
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
            return fail(Tool.FIND_PAYMENTS, "the ledger could not be read");
        }
        found = result.matches();
        foundByTheText = comeFromText(filters);
        return Json.write(Map.of(
                "payments", found.stream().map(PaymentSummary::withoutCustomer).toList()));
    }

    private String findCharges(Tool.FindCharges filters) {
        // A ticket's customer is known already, and the model's word for it counts for nothing.
        String customer = run.request().scope() != null
                ? null
                : filters.customer() != null ? filters.customer() : filters.email();
        if (customer != null) {
            CustomerScope.parse(customer);
        } else if (filters.order() == null && run.request().scope() == null) {
            return fail(Tool.FIND_CHARGES, "order, customer or email is required");
        }
        found = run.payments(new Lookups.Charges(filters.order(), customer)).stream()
                .limit(run.thresholds(Tool.FIND_CHARGES).maxMatches())
                .toList();
        foundByTheText = Stream.of(filters.order(), customer)
                .allMatch(words -> words == null || Names.mentions(run.text(), words));
        return Prompts.charges(found);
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

    private String fail(Tool tool, String problem) {
        failures.add(tool);
        return "Error: " + problem + ".";
    }
}
