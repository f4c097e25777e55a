package dev.paymentagent.decision;

import dev.paymentagent.decision.Question.Field;
import dev.paymentagent.language.Amount;
import dev.paymentagent.language.AmountCandidate;
import dev.paymentagent.language.Calculations;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentSummary;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Currency;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each part of an order may be. Every combination that could be paid is an offer.
 *
 * @param currencies what an amount to pay is in, if it names no currency
 * @param payees who may be paid. An empty one stands for the merchant
 * @param payments what may be refunded
 * @param shares the parts of a payment that may be refunded, beside the amounts. An empty one stands for all that is left
 */
record Alternatives(
        List<Option<PaymentKind>> kinds,
        List<Option<Amount>> amounts,
        List<Option<Currency>> currencies,
        List<Option<Optional<Payee>>> payees,
        List<Option<PaymentSummary>> payments,
        List<Option<Optional<Calculations.Share>>> shares) {

    /** The most payments that are offered for a refund. */
    static final int MAX_PAYMENTS = 3;

    /** How well the request supports a part of an order. An order is as well supported as its weakest part. */
    enum Support {
        /** The words can mean nothing else. */
        CERTAIN,
        POSSIBLE,
        /** Too unlikely for code to offer, unless the model proposes it. */
        IF_PROPOSED
    }

    /** @param words what the value was read from */
    record Option<T>(T value, Support support, String words) {

        static <T> List<Option<T>> certain(T value, String words) {
            return List.of(new Option<>(value, Support.CERTAIN, words));
        }

        static <T> List<Option<T>> possible(List<T> values) {
            return values.stream()
                    .map(value -> new Option<>(value, Support.POSSIBLE, ""))
                    .toList();
        }

        static Option<Amount> of(AmountCandidate found) {
            return new Option<>(found.amount(), found.certain() ? Support.CERTAIN : Support.POSSIBLE, found.evidence());
        }
    }

    /** @param charge the payment that is refunded, with the words that name it. Null for a charge */
    record Offer(
            Intent intent,
            String evidence,
            Support support,
            boolean inFull,
            @Nullable Option<PaymentSummary> charge) {

        /** False for a refund of more than is left. */
        boolean fits() {
            return charge == null
                    || (intent.money().minorUnits() > 0
                            && !intent.money()
                                    .exceeds(charge.value().refundable().amount()));
        }
    }

    static <T> List<Option<T>> offered(List<Option<T>> options) {
        return options.stream()
                .filter(option -> option.support() != Support.IF_PROPOSED)
                .toList();
    }

    /** The option, if code offers no other. */
    static <T> Optional<Option<T>> only(List<Option<T>> options) {
        List<Option<T>> offered = offered(options);
        return offered.size() == 1 ? Optional.of(offered.get(0)) : Optional.empty();
    }

    static <T> Optional<Option<T>> known(List<Option<T>> options) {
        return only(options).filter(option -> option.support() == Support.CERTAIN);
    }

    boolean isRefund() {
        return only(kinds).filter(kind -> kind.value() == PaymentKind.REFUND).isPresent();
    }

    /** What the caller has yet to say. */
    Set<Field> missing() {
        Set<Field> missing = EnumSet.noneOf(Field.class);
        boolean inFull = offered(amounts).isEmpty()
                && isRefund()
                && known(shares).filter(share -> share.value().isEmpty()).isPresent();
        // A text that may name someone never leaves the merchant as the payee.
        Optional<Option<Optional<Payee>>> payee =
                only(payees).filter(one -> one.value().isPresent() || one.support() == Support.CERTAIN);
        Map.of(
                        Field.KIND, only(kinds).isEmpty(),
                        Field.AMOUNT,
                                !inFull
                                        && (known(amounts).isEmpty()
                                                || (isRefund()
                                                        && !offered(shares).isEmpty())),
                        Field.CURRENCY,
                                currency().isEmpty()
                                        && (!isRefund() || statedCurrencies().size() > 1),
                        Field.PAYEE, !isRefund() && payee.isEmpty(),
                        Field.PAYMENT_ID, isRefund() && known(payments).isEmpty(),
                        Field.CONFIRMATION,
                                (only(kinds).isPresent() && known(kinds).isEmpty())
                                        || (payee.isPresent() && known(payees).isEmpty()))
                .forEach((field, lacking) -> missing.addAll(lacking ? Set.of(field) : Set.of()));
        return missing;
    }

    /** The currency, if every amount is in the same one. */
    Optional<Currency> currency() {
        Set<Currency> all = statedCurrencies();
        if (offered(amounts).isEmpty()
                || offered(amounts).stream().anyMatch(amount -> amount.value().currency() == null)) {
            Optional<Currency> unnamed = isRefund()
                    ? known(payments).map(payment -> payment.value().currency())
                    : known(currencies).map(Option::value);
            if (unnamed.isEmpty()) {
                return Optional.empty();
            }
            all.add(unnamed.get());
        }
        return all.size() == 1 ? all.stream().findFirst() : Optional.empty();
    }

    private Set<Currency> statedCurrencies() {
        return offered(amounts).stream()
                .map(amount -> amount.value().currency())
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** The likeliest first. */
    List<Offer> offers() {
        return kinds.stream()
                .flatMap(kind -> kind.value() == PaymentKind.CHARGE
                        ? payees.stream().flatMap(payee -> charges(kind, payee))
                        : payments.stream().flatMap(payment -> refunds(kind, payment)))
                .toList();
    }

    private Stream<Offer> charges(Option<PaymentKind> kind, Option<Optional<Payee>> payee) {
        return amounts.stream().flatMap(amount -> {
            Currency named = amount.value().currency();
            return (named == null ? currencies : Option.certain(named, ""))
                    .stream()
                            .flatMap(currency -> money(amount.value().value(), currency.value()).stream()
                                    .map(money -> new Offer(
                                            new Intent.Charge(
                                                    money, payee.value().orElse(null)),
                                            amount.words(),
                                            weakest(kind, payee, amount, currency),
                                            false,
                                            null)));
        });
    }

    private Stream<Offer> refunds(Option<PaymentKind> kind, Option<PaymentSummary> charge) {
        PaymentSummary payment = charge.value();
        List<Offer> offers = new ArrayList<>();
        BiConsumer<Money, Option<?>> add = (money, part) -> offers.add(new Offer(
                new Intent.Refund(money, payment.id()),
                part.words().isEmpty() ? payment.id() : part.words(),
                weakest(kind, charge, part),
                part.value().equals(Optional.empty()),
                charge));
        amounts.stream()
                .filter(amount -> amount.value().currencyOr(payment.currency()).equals(payment.currency()))
                .forEach(amount -> money(amount.value().value(), payment.currency())
                        .ifPresent(money -> add.accept(money, amount)));
        shares.forEach(share -> (share.value().isEmpty()
                        ? Optional.of(payment.refundable())
                        : money(share.value().get().of(payment.amount()), payment.currency()))
                .ifPresent(money -> add.accept(money, share)));
        return offers.stream();
    }

    /** Empty if the amount cannot be paid, for example because it would have to be rounded. */
    static Optional<Money> money(BigDecimal amount, Currency currency) {
        try {
            return amount.signum() > 0 ? Optional.of(new Money(amount, currency)) : Optional.empty();
        } catch (InvalidInputException unpayable) {
            return Optional.empty();
        }
    }

    private static Support weakest(Option<?>... parts) {
        return Stream.of(parts)
                .map(Option::support)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }
}
