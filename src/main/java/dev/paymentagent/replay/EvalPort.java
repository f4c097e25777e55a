package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.decision.DecisionPort;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.Query;
import dev.paymentagent.language.Names;
import dev.paymentagent.language.OrderReader;
import dev.paymentagent.language.Reading;
import dev.paymentagent.language.ReasonToAsk;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentSummary;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers the engine during an evaluation. Every circuit is closed, every payee exists, and one earlier payment can be refunded by its id. */
final class EvalPort implements DecisionPort {
    static final String PAYMENT_ID = "pay_01eva1eva1eva1eva1eva1eva1";

    private final LiveModelCalls model;
    private final Currency currency;
    private final List<Payee> payees = new ArrayList<>();

    /** @param payee the name that the case expects, if it expects one */
    EvalPort(LiveModelCalls model, Currency currency, @Nullable String payee) {
        this.model = model;
        this.currency = currency;
        Optional.ofNullable(payee).map(EvalPort::payeeNamed).ifPresent(payees::add);
    }

    static Payee payeeNamed(String name) {
        return new Payee(name, name, List.of(), "eval");
    }

    @Override
    public Duration elapsed() {
        return model.elapsed();
    }

    @Override
    public Object answer(Query<?> query) {
        if (query instanceof Lookups.Tools) {
            return new Lookups.ToolStates(List.of());
        } else if (query instanceof Lookups.Payees lookup) {
            return new Lookups.PayeeMatches(
                    lookup.anywhere() ? mentionedIn(lookup.words()) : List.of(payee(lookup.words())));
        } else if (query instanceof Lookups.Payments lookup) {
            PaymentSummary paid = new PaymentSummary(
                    PAYMENT_ID,
                    PaymentKind.CHARGE,
                    PaymentStatus.SUCCEEDED,
                    BigDecimal.valueOf(200),
                    currency,
                    BigDecimal.ZERO,
                    Instant.EPOCH);
            return new Lookups.PaymentMatches(PAYMENT_ID.equals(lookup.paymentId()) ? List.of(paid) : List.of(), false);
        } else if (query instanceof Lookups.Charges) {
            return new Lookups.PaymentMatches(List.of(), false);
        } else if (query instanceof Lookups.AnyPayee) {
            return new Lookups.Presence(!payees.isEmpty());
        } else if (query instanceof Lookups.Totals) {
            return new Lookups.Sums(null, null, List.of(), null);
        } else if (query instanceof Lookups.Allowance) {
            return new Lookups.Standing(BigDecimal.ZERO, null);
        } else if (query instanceof Lookups.Today) {
            return new Lookups.LocalDay(LocalDate.EPOCH, "UTC");
        } else if (query instanceof Lookups.Circuit circuit) {
            return LiveModelCalls.closed(circuit.name());
        }
        return model.ask((ModelCall) query);
    }

    /** The expected payee if the text has its name, and otherwise the payee of an order that the grammar reads whole. */
    private List<Payee> mentionedIn(String text) {
        List<Payee> known = payees.stream()
                .filter(payee -> Names.mentions(text, payee.name()))
                .limit(1)
                .toList();
        Reading reading = OrderReader.read(text, currency).reading();
        boolean named = reading.payee() != null
                && (reading.reasonToAsk() == null || reading.reasonToAsk() == ReasonToAsk.NO_AMOUNT);
        return known.isEmpty() && named ? List.of(payee(requireNonNull(reading.payee()))) : known;
    }

    /** An unknown payee would end the run in a question, before the model's choice of payee was checked. */
    private Payee payee(String name) {
        payees.add(payeeNamed(name));
        return payees.stream()
                .filter(known -> known.name().equals(name) || LabelledText.samePayee(known.name(), name))
                .findFirst()
                .orElseThrow();
    }
}
