package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.PaymentSummary;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.language.AmountCandidate;
import dev.paymentagent.agent.language.Calculations;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each part of an order may be. Every combination that could be paid is an offer.
 *
 * @param payees who may be paid. An empty one stands for the merchant
 * @param payments what may be refunded
 * @param shares the parts of a payment that may be refunded, beside the amounts
 */
record Alternatives(
        List<Option<PaymentKind>> kinds,
        List<AmountCandidate> amounts,
        List<Option<Optional<Payee>>> payees,
        List<Option<PaymentSummary>> payments,
        List<Option<RefundPart>> shares) {

    /** The most payments that are offered for a refund. */
    static final int MAX_PAYMENTS = 3;

    /** How well the text supports a part of an order. An order is as well supported as its weakest part. */
    enum Support {
        /** A caller that trusts the model lets it choose this with no question. */
        CERTAIN,
        POSSIBLE,
        /** Too unlikely for code to offer by itself. */
        IF_PROPOSED
    }

    record Option<T>(T value, Support support) {}

    /** @param share null for all that is left */
    record RefundPart(Calculations.@Nullable Share share) {}

    /** @param inFull whether it refunds all that is left because the text states no amount */
    record Offer(Intent intent, String evidence, Support support, boolean inFull) {}

    static <T> List<Option<T>> possible(List<T> values) {
        return values.stream()
                .map(value -> new Option<>(value, Support.POSSIBLE))
                .toList();
    }

    /** The likeliest first, with the currencies that the caller can use before the others. */
    List<Offer> offers(Policy policy) {
        Map<Intent, Offer> offers = new LinkedHashMap<>();
        for (Option<PaymentKind> kind : kinds) {
            if (!policy.withholds(Tool.moving(kind.value()))) {
                (kind.value() == PaymentKind.CHARGE ? charges(kind, policy.defaultCurrency()) : refunds(kind))
                        .forEach(offer -> offers.putIfAbsent(offer.intent(), offer));
            }
        }
        return offers.values().stream()
                .sorted(Comparator.comparing(offer ->
                        policy.limitsFor(offer.intent().money().currency()).isEmpty()))
                .toList();
    }

    private Stream<Offer> charges(Option<PaymentKind> kind, Currency defaultCurrency) {
        return payees.stream()
                .flatMap(payee -> amounts.stream()
                        .flatMap(candidate -> money(candidate, defaultCurrency).stream()
                                .map(money -> new Offer(
                                        new Intent.Charge(money, payee.value().orElse(null)),
                                        candidate.evidence(),
                                        weakest(kind.support(), payee.support(), supportOf(candidate)),
                                        false))));
    }

    private Stream<Offer> refunds(Option<PaymentKind> kind) {
        return payments.stream().flatMap(option -> {
            PaymentSummary payment = option.value();
            Support support = weakest(kind.support(), option.support());
            Stream<Offer> stated = amounts.stream()
                    .filter(candidate ->
                            candidate.amount().currencyOr(payment.currency()).equals(payment.currency()))
                    .flatMap(candidate -> refund(
                            payment,
                            candidate.amount().value(),
                            candidate.evidence(),
                            weakest(support, supportOf(candidate)),
                            false));
            Stream<Offer> parts = shares.stream().flatMap(part -> {
                Calculations.Share share = part.value().share();
                return share == null
                        ? refund(
                                payment,
                                payment.refundable().amount(),
                                payment.id(),
                                weakest(support, part.support()),
                                true)
                        : refund(
                                payment,
                                share.of(payment.amount()),
                                share.words(),
                                weakest(support, part.support()),
                                false);
            });
            return Stream.concat(stated, parts);
        });
    }

    private static Stream<Offer> refund(
            PaymentSummary payment, BigDecimal amount, String evidence, Support support, boolean inFull) {
        return money(amount, payment.currency()).stream()
                .filter(money -> !money.exceeds(payment.refundable().amount()))
                .map(money -> new Offer(new Intent.Refund(money, payment.id()), evidence, support, inFull));
    }

    static Optional<Money> money(AmountCandidate candidate, Currency ifUnnamed) {
        return money(candidate.amount().value(), candidate.amount().currencyOr(ifUnnamed));
    }

    /** Empty if the amount cannot be paid, for example because it would have to be rounded. */
    static Optional<Money> money(BigDecimal amount, Currency currency) {
        try {
            return amount.signum() > 0 ? Optional.of(new Money(amount, currency)) : Optional.empty();
        } catch (InvalidInputException unpayable) {
            return Optional.empty();
        }
    }

    private static Support supportOf(AmountCandidate candidate) {
        return candidate.certain() ? Support.CERTAIN : Support.POSSIBLE;
    }

    private static Support weakest(Support... parts) {
        return Collections.max(List.of(parts));
    }
}
