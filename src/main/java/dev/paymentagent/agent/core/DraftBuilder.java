package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.Candidate;
import dev.paymentagent.agent.api.Choice;
import dev.paymentagent.agent.api.Draft;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Question;
import dev.paymentagent.agent.api.Question.Field;
import dev.paymentagent.agent.core.Alternatives.Offer;
import dev.paymentagent.agent.language.AmountCandidate;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects what one turn of a conversation knows and lacks, and makes the question from it. */
final class DraftBuilder {

    private final int turn;
    private final Set<Field> missing = EnumSet.noneOf(Field.class);
    private final Map<Field, Draft.FieldSource> sources = new EnumMap<>(Field.class);
    private @Nullable PaymentKind kind;
    private @Nullable BigDecimal amount;
    private @Nullable Currency currency;
    private @Nullable Payee payee;
    private @Nullable String paymentId;
    private List<Candidate> amounts = List.of();

    DraftBuilder() {
        turn = 1;
    }

    /** Starts the turn after a question. */
    DraftBuilder(Question asked) {
        Draft draft = asked.draft();
        turn = draft.turn() + 1;
        missing.addAll(asked.missing());
        draft.sources().forEach(source -> sources.put(source.field(), source));
        kind = draft.kind();
        amount = draft.amount();
        currency = draft.currency();
        payee = asked.payee();
        paymentId = draft.paymentId();
        amounts = draft.amounts();
    }

    /** The question of a preview that found one order. */
    static Question confirming(Intent intent, String words) {
        DraftBuilder draft = new DraftBuilder();
        draft.set(intent, words);
        return new Question(List.of(), draft.draft(), List.of(Choice.of(intent, words)), intent.payee());
    }

    void set(Intent intent, String words) {
        setKind(intent.kind());
        setAmount(intent.money().amount(), words);
        setCurrency(intent.money().currency());
        Optional.ofNullable(intent.payee()).ifPresent(to -> setPayee(to, words));
        Optional.ofNullable(intent.refundOf()).ifPresent(this::setPaymentId);
    }

    void setKind(PaymentKind value) {
        settle(Field.KIND, kind != null && kind != value);
        kind = value;
    }

    void setAmount(BigDecimal value, String words) {
        settle(Field.AMOUNT, amount != null && amount.compareTo(value) != 0);
        amount = value;
        amounts = List.of();
        sources.put(Field.AMOUNT, new Draft.FieldSource(Field.AMOUNT, turn, words));
    }

    void setCurrency(Currency value) {
        settle(Field.CURRENCY, currency != null && amount != null && !currency.equals(value));
        currency = value;
    }

    void setPayee(Payee value, String words) {
        settle(Field.PAYEE, payee != null && !payee.id().equals(value.id()));
        payee = value;
        sources.put(Field.PAYEE, new Draft.FieldSource(Field.PAYEE, turn, words));
    }

    void setPaymentId(String id) {
        settle(Field.PAYMENT_ID, paymentId != null && !paymentId.equals(id));
        paymentId = id;
        sources.put(Field.PAYMENT_ID, new Draft.FieldSource(Field.PAYMENT_ID, turn, id));
    }

    /** The amount is not known. Its currency is, if all of the candidates have the same one. */
    void offerAmounts(List<AmountCandidate> candidates, Currency ifUnnamed) {
        lack(Field.AMOUNT);
        amounts = candidates.stream()
                .filter(one -> Alternatives.money(one, ifUnnamed).isPresent())
                .limit(Question.MAX_CHOICES)
                .map(one -> new Candidate(
                        new BigDecimal(one.amount().value().toPlainString()),
                        one.amount().currency(),
                        one.evidence()))
                .toList();
        List<Currency> currencies = candidates.stream()
                .map(one -> one.amount().currencyOr(ifUnnamed))
                .distinct()
                .toList();
        if (currencies.size() > 1) {
            lack(Field.CURRENCY);
        } else {
            setCurrency(currencies.isEmpty() ? ifUnnamed : currencies.get(0));
        }
    }

    void refundInFull() {
        missing.remove(Field.AMOUNT);
        missing.remove(Field.CURRENCY);
        amounts = List.of();
    }

    /** Marks a field as missing, and forgets its value. */
    void lack(Field field) {
        missing.add(field);
        sources.remove(field);
        kind = field == Field.KIND ? null : kind;
        amount = field == Field.AMOUNT ? null : amount;
        currency = field == Field.CURRENCY ? null : currency;
        payee = field == Field.PAYEE ? null : payee;
        paymentId = field == Field.PAYMENT_ID ? null : paymentId;
    }

    /** The field is known, or the order does not need it. */
    void dismiss(Field field) {
        missing.remove(field);
    }

    @Nullable
    Payee payee() {
        return payee;
    }

    Set<Field> missing() {
        return missing;
    }

    Draft draft() {
        BigDecimal shown = amount == null || currency == null
                ? amount
                : Alternatives.money(amount, currency).map(Money::amount).orElse(amount);
        return new Draft(
                kind,
                shown,
                currency,
                payee == null ? null : payee.id(),
                paymentId,
                amounts,
                turn,
                List.copyOf(sources.values()));
    }

    Question question(List<Offer> offers) {
        List<Choice> choices = offers.stream()
                .limit(Question.MAX_CHOICES)
                .map(offer -> Choice.of(offer.intent(), offer.evidence()))
                .toList();
        return new Question(
                missing.isEmpty() ? List.of(Field.CONFIRMATION) : List.copyOf(missing), draft(), choices, payee);
    }

    /** An answer that changes what was already known is shown to the caller before it is paid. */
    private void settle(Field field, boolean changed) {
        missing.remove(field);
        if (changed) {
            missing.add(Field.CONFIRMATION);
        }
    }
}
