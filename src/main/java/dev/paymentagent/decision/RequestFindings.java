package dev.paymentagent.decision;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.decision.Alternatives.Offer;
import dev.paymentagent.decision.Alternatives.Option;
import dev.paymentagent.decision.Alternatives.Support;
import dev.paymentagent.decision.Findings.Doubt;
import dev.paymentagent.language.Amount;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentSummary;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The findings of exact fields, and of a choice that the caller confirms. No words are read. */
final class RequestFindings {

    /** It is the same for a charge that the caller may not see. */
    static final Outcome NO_SUCH_CHARGE = Outcome.refuse(
            ErrorCode.NOT_FOUND,
            "There is no such paid charge that this key may refund. One that was made elsewhere needs the power checkout_refunds, and must be new enough for it.");

    private RequestFindings() {}

    static Findings of(RunContext run, Order order) {
        String name = order.payee();
        if (name == null) {
            return new Findings(charge(order.money(), Option.certain(Optional.empty(), "")), null);
        }
        List<Payee> matches = payeesNamed(run, name);
        return new Findings(charge(order.money(), options(matches, name)), doubtAbout(name, matches));
    }

    /** A refund in fields that has no amount is of all that is left. */
    static Findings ofRefund(RunContext run, String paymentId, @Nullable BigDecimal amount) {
        List<PaymentSummary> matches = paymentId.startsWith("pay_")
                ? run.payments(new Lookups.Payments(paymentId, null, null, null, null, 1))
                : run.chargesNamed(paymentId);
        Alternatives parts = new Alternatives(
                Option.certain(PaymentKind.REFUND, ""),
                amount == null ? List.of() : Option.certain(new Amount(amount, null), amount.toPlainString()),
                List.of(),
                List.of(),
                matches.size() == 1 ? Option.certain(matches.get(0), paymentId) : Option.possible(matches),
                amount == null ? Option.certain(Optional.empty(), "") : List.of());
        return new Findings(parts, matches.size() == 1 ? null : doubtAboutPayments(matches.size()));
    }

    /** The payee is read again, for its present fee and identifiers. */
    static Findings of(RunContext run, Intent shown) {
        if (shown instanceof Intent.Refund refund) {
            return ofRefund(run, refund.paymentId(), refund.money().amount());
        }
        Optional<Payee> payee = Optional.ofNullable(shown.payeeId())
                .map(id -> run.payeeWithId(id).orElseThrow());
        return new Findings(
                charge(
                        shown.money(),
                        Option.certain(payee, payee.map(Payee::name).orElse(""))),
                null);
    }

    static Alternatives partsOf(Offer offer) {
        Intent intent = offer.intent();
        return new Alternatives(
                Option.certain(intent.kind(), ""),
                Option.certain(
                        new Amount(intent.money().amount(), intent.money().currency()), offer.evidence()),
                List.of(),
                Option.certain(
                        Optional.ofNullable(intent.payee()),
                        intent.payee() == null ? "" : intent.payee().name()),
                offer.charge() == null ? List.of() : List.of(offer.charge()),
                List.of());
    }

    /** An older directory may have ids that differ only in case. An exact id selects one of them. */
    static List<Payee> payeesNamed(RunContext run, String name) {
        List<Payee> matches = run.payeesNamed(name);
        List<Payee> exact =
                matches.stream().filter(payee -> payee.id().equals(name)).toList();
        return !exact.isEmpty() && matches.stream().allMatch(payee -> payee.id().equalsIgnoreCase(name))
                ? exact
                : matches;
    }

    static List<Option<Optional<Payee>>> options(List<Payee> matches, String words) {
        Support support = matches.size() == 1 ? Support.CERTAIN : Support.POSSIBLE;
        return matches.stream()
                .map(payee -> new Option<>(Optional.of(payee), support, words))
                .toList();
    }

    /** Null if the name has exactly one match. */
    static @Nullable Doubt doubtAbout(String name, List<Payee> matches) {
        String question = matches.isEmpty()
                ? "is not in the payee directory. Who should be paid?"
                : "could be " + describe(matches) + ". Which should be paid?";
        return matches.size() == 1 ? null : Doubt.aboutMatches(matches.size(), "\"" + name + "\" " + question);
    }

    static Doubt doubtAboutPayments(int matches) {
        return Doubt.aboutMatches(
                matches,
                (matches == 0 ? "No payment matches." : "Several payments match.")
                        + " What is the id of the payment to refund?");
    }

    static String describe(List<Payee> payees) {
        return payees.stream().limit(5).map(Payee::describe).collect(joining(" or "));
    }

    private static Alternatives charge(Money money, List<Option<Optional<Payee>>> payees) {
        return new Alternatives(
                Option.certain(PaymentKind.CHARGE, ""),
                Option.certain(new Amount(money.amount(), money.currency()), money.toString()),
                List.of(),
                payees,
                List.of(),
                List.of());
    }
}
