package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.TrustModel;
import dev.paymentagent.decision.Alternatives.Offer;
import dev.paymentagent.decision.Alternatives.Option;
import dev.paymentagent.decision.Alternatives.Support;
import dev.paymentagent.decision.Findings.Doubt;
import dev.paymentagent.decision.Findings.Reach;
import dev.paymentagent.decision.Question.Field;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.language.Amount;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentSummary;
import dev.paymentagent.payment.Rail;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.rules.LimitRules;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Currency;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether to pay, to ask or to hold. It is a pure function of what code found, what the model read, and how far the
 * caller trusts the model. Nothing that is missing is filled in.
 *
 * @param document the request's document, as both readers have read it
 * @param dueAt the document's due date, if it is still ahead
 */
record Resolver(
        Findings findings,
        ModelReading model,
        Policy policy,
        AgentRequest request,
        @Nullable Document document,
        @Nullable Instant dueAt) {
    private static final DateTimeFormatter IN_WORDS =
            DateTimeFormatter.ofPattern("EEEE, d MMMM uuuu, 'at' HH:mm VV", Locale.ENGLISH);

    Resolution resolve() {
        Doubt doubt = findings.doubt();
        Set<Field> missing = findings.parts().missing();
        List<Offer> offers = findings.parts().offers();
        List<Offer> own = offers.stream()
                .filter(offer -> offer.support() != Support.IF_PROPOSED)
                .toList();
        List<Offer> proposed = offers.stream().filter(model::proposes).toList();
        boolean modelIsSure = model.question() == null && model.proposals().size() <= 1;
        if (missing.isEmpty() && own.isEmpty()) {
            return ask(
                    "That amount cannot be paid or refunded as it is, and nothing is rounded or converted. What is the amount?",
                    EnumSet.of(Field.AMOUNT),
                    List.of(),
                    null);
        }
        if (missing.isEmpty() && doubt == null && findings.times().isEmpty()) {
            Optional<Field> disputed = model.differenceFrom(own.get(0));
            return modelIsSure && disputed.isEmpty()
                    ? pay(own.get(0))
                    : askAboutModel(
                            disputed,
                            Stream.concat(own.stream(), proposed.stream()).toList());
        }
        if (modelIsSure && proposed.size() == 1 && isTrusted(proposed.get(0), missing.isEmpty())) {
            return pay(proposed.get(0));
        }
        if (doubt != null && doubt.reach() != Reach.MISSING_FIELDS) {
            missing.add(Field.CONFIRMATION);
        }
        Stream<Offer> others = doubt != null && doubt.reach() == Reach.NO_CHOICES
                ? Stream.empty()
                : own.stream()
                        .sorted(Comparator.comparing(offer -> document == null
                                && policy.limitsFor(offer.intent().money().currency())
                                        .isEmpty()));
        String question = requireNonNullElse(model.question(), doubt == null ? "" : doubt.question());
        return ask(question, missing, Stream.concat(proposed.stream(), others).toList(), tripOf(doubt, question));
    }

    /** Whether this caller lets the order be paid on the model's word. */
    private boolean isTrusted(Offer offer, boolean onlyOne) {
        TrustModel least = findings.doubt() == null
                ? TrustModel.SUPPORTED
                : findings.doubt().settledBy();
        Money money = offer.intent().money();
        if (least == null
                || !findings.times().isEmpty()
                || offer.support() != Support.CERTAIN
                || model.differenceFrom(offer).isPresent()) {
            return false;
        }
        return (least == TrustModel.UNOPPOSED && onlyOne && policy.trust() != TrustModel.NONE)
                || (policy.trust() == TrustModel.SUPPORTED
                        && offer.fits()
                        && policy.limitsFor(money.currency())
                                .filter(limits -> !money.exceeds(limits.holdAbove()))
                                .isPresent());
    }

    private Resolution pay(Offer offer) {
        Intent intent = offer.intent();
        if (!offer.fits()) {
            return new Resolution.Deny(LimitRules.overRefundable(
                    intent.money(), requireNonNull(offer.charge()).value().refundable()));
        }
        if (intent.kind() == PaymentKind.CHARGE && !request.possiblePayers().isEmpty()) {
            return ask("", EnumSet.of(Field.CUSTOMER), List.of(offer), null);
        }
        Question shown = new Question(
                List.of(),
                draft(RequestFindings.partsOf(offer), Set.of()),
                choicesOf(offer).toList(),
                intent.payee());
        List<BrakeTrip> doubts = document == null
                ? List.of()
                : DocumentFindings.doubtsAbout(document, intent.payee(), request.railOf(intent));
        return doubts.isEmpty() ? new Resolution.Pay(intent, shown) : new Resolution.Hold(intent, shown, doubts);
    }

    /** Code has read a whole order, and the model has not. It gets no second try, since it would then agree even if it was right. */
    private Resolution askAboutModel(Optional<Field> disputed, List<Offer> offers) {
        if (model.question() != null || model.proposals().size() > 1) {
            return ask(
                    requireNonNullElse(model.question(), ""), EnumSet.of(Field.CONFIRMATION), offers, tripOf(null, ""));
        }
        Field field = disputed.orElseThrow();
        String question = "Code and the model read this differently. " + questionAbout(field);
        return ask(
                question,
                EnumSet.of(field),
                offers,
                Brake.READINGS_DIFFER.trip(EnumNames.of(field), "agreement", question));
    }

    private @Nullable BrakeTrip tripOf(@Nullable Doubt doubt, String question) {
        if (model.proposals().size() > 1) {
            return Brake.CONFLICTING_CALLS.trip(
                    model.proposals().size(), 1, "The model proposed several different payments.");
        }
        if (doubt == null || doubt.trip() != null || model.proposals().isEmpty()) {
            return doubt == null ? null : doubt.trip();
        }
        return Brake.TEXT_FORBIDS_PAYMENT.trip(
                "doubt", "order", question.isEmpty() ? "The text is not one plain order." : question);
    }

    private Resolution ask(String question, Set<Field> missing, List<Offer> offers, @Nullable BrakeTrip trip) {
        Map<String, Choice> choices = new LinkedHashMap<>();
        offers.stream()
                .filter(offer -> offer.fits()
                        && !policy.withholds(Tool.moving(offer.intent().kind())))
                .flatMap(this::choicesOf)
                .flatMap(this::withDueDate)
                .forEach(choice -> choices.putIfAbsent(choice.id(), choice));
        Question asked = new Question(
                missing.isEmpty() ? List.of(Field.CONFIRMATION) : List.copyOf(missing),
                draft(findings.parts(), missing),
                choices.values().stream().limit(Question.MAX_CHOICES).toList(),
                payee(findings.parts(), missing)
                        .map(Option::value)
                        .flatMap(payee -> payee)
                        .orElse(null),
                findings.times().isEmpty()
                        ? null
                        : findings.times().stream()
                                .map(ZonedDateTime::toInstant)
                                .toList());
        return new Resolution.Ask(question.isEmpty() ? inWords(asked) : question, asked, trip);
    }

    private Stream<Choice> choicesOf(Offer offer) {
        Choice plain = Choice.of(
                offer.intent(),
                offer.evidence(),
                request.payer() == null || request.railOf(offer.intent()) == Rail.BANK
                        ? null
                        : request.payer().customer());
        if (offer.charge() != null) {
            return timed(plain.about(offer.charge().value()));
        }
        List<Payer> payers = request.payer() != null && request.payer().customerName() != null
                ? List.of(request.payer())
                : request.possiblePayers();
        return payers.isEmpty()
                ? timed(plain)
                : payers.stream().map(plain::from).flatMap(this::timed);
    }

    /** A bank payment of what the document asks for may also wait until it is due. */
    private Stream<Choice> withDueDate(Choice now) {
        boolean offered = dueAt != null
                && now.payAt() == null
                && request.railOf(now.intent()) == Rail.BANK
                && document != null
                && document.amountDue() != null
                && document.amountDue().compareTo(now.intent().money().amount()) == 0;
        return offered ? Stream.of(now, now.at(dueAt)) : Stream.of(now);
    }

    /** A time in the request's fields comes before one in its words. */
    private Stream<Choice> timed(Choice now) {
        if (request.payAt() != null) {
            return Stream.of(now.at(request.payAt()));
        }
        return findings.times().isEmpty()
                ? Stream.of(now)
                : findings.times().stream().map(time -> now.at(time.toInstant()));
    }

    private Draft draft(Alternatives parts, Set<Field> missing) {
        Draft earlier = findings.earlier();
        int turn = earlier == null ? 1 : earlier.turn() + 1;
        Optional<Option<Amount>> amount =
                Alternatives.known(parts.amounts()).filter(any -> !missing.contains(Field.AMOUNT));
        Optional<Currency> currency = parts.currency().filter(any -> !missing.contains(Field.CURRENCY));
        Optional<Option<Optional<Payee>>> payee = payee(parts, missing);
        Optional<Option<PaymentSummary>> payment = Alternatives.known(parts.payments())
                .filter(any -> parts.isRefund() && !missing.contains(Field.PAYMENT_ID));
        List<Draft.FieldSource> sources = new ArrayList<>();
        BiConsumer<Field, String> addSource = (field, words) -> sources.add(Optional.ofNullable(earlier)
                .flatMap(draft -> draft.sourceOf(field))
                .filter(source -> source.words().equals(words))
                .orElse(new Draft.FieldSource(field, turn, words)));
        amount.ifPresent(one -> addSource.accept(Field.AMOUNT, one.words()));
        payee.ifPresent(one -> addSource.accept(Field.PAYEE, one.words()));
        payment.ifPresent(one -> addSource.accept(Field.PAYMENT_ID, one.words()));
        return new Draft(
                Alternatives.only(parts.kinds())
                        .filter(any -> !missing.contains(Field.KIND))
                        .map(Option::value)
                        .orElse(null),
                amount.map(one -> currency.flatMap(
                                        in -> Alternatives.money(one.value().value(), in))
                                .map(Money::amount)
                                .orElse(one.value().value()))
                        .orElse(null),
                currency.orElse(null),
                payee.flatMap(Option::value).map(Payee::id).orElse(null),
                payment.map(one -> one.value().id()).orElse(null),
                amount.isPresent()
                        ? List.of()
                        : Alternatives.offered(parts.amounts()).stream()
                                .map(one -> new Candidate(
                                        one.value().value(), one.value().currency(), one.words()))
                                .toList(),
                turn,
                sources);
    }

    private static Optional<Option<Optional<Payee>>> payee(Alternatives parts, Set<Field> missing) {
        return (parts.isRefund() ? Alternatives.known(parts.payees()) : Alternatives.only(parts.payees()))
                .filter(one -> one.value().isPresent() && !missing.contains(Field.PAYEE));
    }

    private String inWords(Question asked) {
        if (asked.missing().get(0) != Field.CONFIRMATION || asked.choices().size() != 1) {
            return asked.missing().get(0) == Field.CONFIRMATION
                            && !asked.choices().isEmpty()
                    ? "Which of these is meant?"
                    : questionAbout(asked.missing().get(0));
        }
        return "Is the order to " + asked.choices().get(0).intent().describe()
                + (findings.times().isEmpty()
                        ? (request.payAt() == null ? " now" : "")
                        : " on " + IN_WORDS.format(findings.times().get(0)))
                + "?";
    }

    private static String questionAbout(Field field) {
        return switch (field) {
            case KIND -> "Is it \"pay\" or \"refund\"?";
            case AMOUNT -> "What is the exact amount, written like 1234.50 USD?";
            case CURRENCY -> "Which currency is it in?";
            case PAYEE -> "Who should be paid? Name a payee, or say \"the merchant\" for your own account.";
            case PAYMENT_ID -> "What is the id or the order number of the payment to refund?";
            case CUSTOMER -> "Several customers have this address. Which one should be charged?";
            case CONFIRMATION -> "What is the whole order?";
        };
    }
}
