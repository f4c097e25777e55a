package dev.paymentagent.decision;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.decision.Alternatives.Option;
import dev.paymentagent.decision.Alternatives.Support;
import dev.paymentagent.decision.Findings.Doubt;
import dev.paymentagent.decision.Findings.Reach;
import dev.paymentagent.decision.Question.Field;
import dev.paymentagent.language.Amount;
import dev.paymentagent.language.Analysis;
import dev.paymentagent.language.Analysis.Trait;
import dev.paymentagent.language.AnswerReader;
import dev.paymentagent.language.Calculations;
import dev.paymentagent.language.CurrencyMarks;
import dev.paymentagent.language.Reading;
import dev.paymentagent.language.ReasonToAsk;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentSummary;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lays what an answer says over what its conversation already knows. An answer that is not read whole, or that changes a known
 * field, must be confirmed. No model is asked, and the texts of the turns are never joined.
 */
final class AnswerFindings {
    private final RunContext run;
    private final String answer;
    private final Question asked;
    private final Draft draft;

    private List<Option<PaymentKind>> kinds;
    private List<Option<Amount>> amounts;
    private List<Option<Currency>> currencies;
    private List<Option<Optional<Payee>>> payees;
    private List<Option<PaymentSummary>> payments = List.of();
    private List<Option<Optional<Calculations.Share>>> shares;
    private @Nullable List<ZonedDateTime> times;
    private boolean confirm;
    private boolean namesUnknownPayment;
    private @Nullable Doubt doubt;

    /** Starts from the earlier turn's draft. */
    AnswerFindings(RunContext run, AgentRequest.Answer reply) {
        this.run = run;
        this.answer = AnswerReader.withoutOpening(reply.text());
        this.asked = reply.question();
        this.draft = asked.draft();
        confirm = lacks(Field.CONFIRMATION) || !answer.equals(reply.text());
        kinds = draft.kind() != null
                ? Option.certain(draft.kind(), "")
                : Option.possible(List.of(PaymentKind.CHARGE, PaymentKind.REFUND));
        amounts = draft.amount() != null
                ? Option.certain(new Amount(draft.amount(), draft.currency()), sourceOf(Field.AMOUNT))
                : draft.amounts().stream()
                        .map(one -> new Option<>(
                                new Amount(one.amount(), one.currency()), Support.POSSIBLE, one.evidence()))
                        .toList();
        currencies = draft.currency() != null
                ? Option.certain(draft.currency(), "")
                : Option.possible(shown().map(order -> order.money().currency())
                        .distinct()
                        .toList());
        payees = lacks(Field.PAYEE)
                ? Option.possible(shown().filter(order -> order.kind() == PaymentKind.CHARGE)
                        .map(order -> Optional.ofNullable(order.payee()))
                        .distinct()
                        .toList())
                : Option.certain(Optional.ofNullable(asked.payee()), sourceOf(Field.PAYEE));
        shares = draft.amount() == null && !lacks(Field.AMOUNT) ? Option.certain(Optional.empty(), "") : List.of();
    }

    Findings find() {
        Optional<PaymentKind> direction = AnswerReader.directionIn(answer);
        List<Currency> currency = lacks(Field.CURRENCY)
                ? CurrencyMarks.namedBy(
                        answer.replaceAll("(?i)^in |[.!]$", ""), run.policy().defaultCurrency())
                : List.of();
        Optional<Choice> pointedTo = AnswerReader.placeIn(
                        answer, asked.choices().size())
                .map(place -> asked.choices().get(place.index()))
                .or(() -> asked.choices().stream()
                        .findFirst()
                        .filter(any -> asked.choices().size() == 1 && AnswerReader.saysYes(answer)));
        if (pointedTo.isPresent()) {
            // The answer may mean this choice, so the choice is spelled out first.
            return new Findings(
                    RequestFindings.of(run, pointedTo.get().intent()).parts(),
                    new Doubt("", Reach.WHOLE_ORDER),
                    timesOf(Stream.ofNullable(pointedTo.get().payAt())),
                    draft);
        } else if (direction.isPresent()) {
            setKind(direction.get());
        } else if (currency.size() == 1) {
            currencies = Option.certain(currency.get(0), answer);
            amounts = amounts.stream()
                    .filter(one -> one.value().currencyOr(currency.get(0)).equals(currency.get(0)))
                    .toList();
        } else if (AnswerReader.saysEverything(answer) && draft.kind() == PaymentKind.REFUND) {
            setAmount(List.of(), Option.certain(Optional.empty(), ""));
        } else if (AnswerReader.saysMerchant(answer) && lacks(Field.PAYEE) && run.document() == null) {
            payees = Option.certain(Optional.empty(), answer);
        } else if (AnswerReader.saysNow(answer)) {
            times = List.of();
        } else if (!AnswerReader.namesPlace(answer)) {
            readAsOrder();
        }
        return findings();
    }

    private void readAsOrder() {
        // "$" means the dollar that the conversation is already in.
        Currency usual = requireNonNullElse(draft.currency(), run.policy().defaultCurrency());
        Analysis alone = run.analyse(answer, usual);
        boolean hasVerb = !alone.kinds().isEmpty() || alone.is(Trait.NO_ORDER);
        boolean refund = draft.kind() == PaymentKind.REFUND
                || !alone.reading().paymentIds().isEmpty();
        String code = refund
                        && answer.matches("(?i)(?=.*\\d)[\\w/-]{3,}")
                        && alone.reading().paymentIds().isEmpty()
                        && (lacks(Field.PAYMENT_ID)
                                || (Character.isLetter(answer.charAt(0))
                                        && alone.amounts().isEmpty()))
                ? "order "
                : "";
        Analysis text = hasVerb ? alone : run.analyse((refund ? "Refund " : "Pay ") + code + answer, usual);
        TextFindings words = new TextFindings(run, text);
        Reading reading = text.reading();
        if (reading.reasonToAsk() == ReasonToAsk.NEGATION) {
            // "Not Dana" names a value only to rule it out.
            confirm = true;
            doubt = new Doubt(text.question(), Reach.NO_CHOICES);
            return;
        }
        boolean whole = text.is(Trait.PARSED)
                && reading.source() == null
                && !text.is(Trait.LOOSE)
                && (reading.reasonToAsk() == null || reading.reasonToAsk() == ReasonToAsk.NO_AMOUNT);
        boolean namesPayment = !reading.paymentIds().isEmpty() || reading.reference() != null;
        boolean namesWho = reading.kind() == PaymentKind.REFUND
                ? namesPayment
                : reading.payee() != null || (asked.payee() == null && run.document() == null);
        // If the caller has stated the order afresh, earlier doubts about it are settled.
        confirm = !whole || (confirm && !(hasVerb && namesWho && reading.reasonToAsk() == null));
        if (!whole && reading.reasonToAsk() != ReasonToAsk.NOT_UNDERSTOOD) {
            doubt = words.doubtInWords();
        }
        if (text.kinds().size() == 1 && (hasVerb || refund)) {
            setKind(text.kinds().get(0));
        }
        if (text.day() != null || answer.matches("(?is).*\\b(?:now|today)\\b.*")) {
            times = words.times();
        }
        if (text.is(Trait.DEDUCTION) && reading.kind() == PaymentKind.REFUND) {
            setAmount(List.of(), List.of());
        } else if (!text.amounts().isEmpty() || !text.shares().isEmpty()) {
            setAmount(words.amounts(), text.shares().isEmpty() ? List.of() : words.shares());
        } else if (hasVerb && whole && reading.kind() == PaymentKind.REFUND && lacks(Field.AMOUNT)) {
            // It may now ask for everything, where the earlier turn spoke of a part.
            setAmount(List.of(), words.shares());
            confirm |= !text.is(Trait.IN_FULL);
        }
        if (reading.kind() == PaymentKind.REFUND) {
            payments = namesPayment ? words.payments() : List.of();
            namesUnknownPayment = namesPayment && payments.isEmpty();
            confirm |= reading.payee() != null
                    || (namesPayment
                            && draft.paymentId() != null
                            && !reading.paymentIds().equals(List.of(draft.paymentId())));
        } else if (reading.payee() != null || !run.mentionedPayees().isEmpty()) {
            setPayee(words, requireNonNullElse(reading.payee(), answer));
        }
    }

    private void setKind(PaymentKind kind) {
        confirm |= draft.kind() != null && draft.kind() != kind;
        kinds = Option.certain(kind, "");
        // A refund that becomes a charge has named no payee, which does not mean the merchant.
        payees = draft.kind() == PaymentKind.REFUND && asked.payee() == null ? List.of() : payees;
    }

    private void setAmount(List<Option<Amount>> stated, List<Option<Optional<Calculations.Share>>> parts) {
        Optional<Amount> amount = Alternatives.known(stated).map(Option::value);
        Currency before = draft.currency();
        boolean otherCurrency = before != null
                && amount.filter(one -> !one.currencyOr(before).equals(before)).isPresent();
        confirm |= otherCurrency
                && (draft.amount() != null || !run.policy().defaultCurrency().equals(before));
        confirm |= draft.amount() != null
                && amount.filter(one -> one.value().compareTo(draft.amount()) == 0)
                        .isEmpty();
        amounts = stated;
        shares = parts;
    }

    private void setPayee(TextFindings words, String stated) {
        payees = words.payees();
        Optional<String> id = Alternatives.only(payees).flatMap(Option::value).map(Payee::id);
        confirm |= !lacks(Field.PAYEE) && !id.equals(Optional.ofNullable(draft.payee()));
        if (Alternatives.offered(payees).isEmpty() && doubt == null) {
            doubt = RequestFindings.doubtAbout(stated, List.of());
        }
    }

    private Findings findings() {
        if (!namesUnknownPayment && kinds.stream().anyMatch(kind -> kind.value() == PaymentKind.REFUND)) {
            findPayments();
        }
        Alternatives parts = new Alternatives(kinds, amounts, currencies, payees, payments, shares);
        confirm |= run.document() != null && !DocumentFindings.isWhatIsDue(parts, run.document());
        Reach reach = doubt != null && doubt.reach() == Reach.NO_CHOICES
                ? Reach.NO_CHOICES
                : confirm ? Reach.WHOLE_ORDER : Reach.MISSING_FIELDS;
        return new Findings(
                parts,
                confirm || doubt != null ? new Doubt(doubt == null ? "" : doubt.question(), reach) : null,
                times != null ? times : timesOf(requireNonNullElse(asked.times(), List.<Instant>of()).stream()),
                draft);
    }

    /** The payment that this answer or an earlier turn named, or else those that were offered. It must be the named payee's. */
    private void findPayments() {
        boolean named = !payments.isEmpty() || draft.paymentId() != null;
        Stream<String> ids = !payments.isEmpty()
                ? payments.stream().map(payment -> payment.value().id())
                : named
                        ? Stream.ofNullable(draft.paymentId())
                        : shown().map(Intent::refundOf).filter(Objects::nonNull);
        List<PaymentSummary> found = ids.distinct()
                .flatMap(id -> run.chargesWithId(id, draft.payee()).stream())
                .toList();
        payments = named && found.size() == 1
                ? Option.certain(found.get(0), found.get(0).id())
                : Option.possible(found);
        // The draft does not keep a share such as "half", but its choices do.
        if (amounts.isEmpty() && shares.isEmpty() && found.size() == 1 && doubt == null) {
            amounts = shown().filter(order -> found.get(0).id().equals(order.refundOf()))
                    .map(order -> new Option<>(
                            new Amount(order.money().amount(), order.money().currency()), Support.POSSIBLE, ""))
                    .toList();
        }
    }

    private List<ZonedDateTime> timesOf(Stream<Instant> instants) {
        return run.request().payAt() != null
                ? List.of()
                : instants.map(time -> time.atZone(run.zone())).toList();
    }

    private Stream<Intent> shown() {
        return asked.choices().stream().map(Choice::intent);
    }

    private boolean lacks(Field field) {
        return asked.missing().contains(field);
    }

    private String sourceOf(Field field) {
        return draft.sourceOf(field).map(Draft.FieldSource::words).orElse("");
    }
}
