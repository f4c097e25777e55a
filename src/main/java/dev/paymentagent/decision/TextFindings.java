package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.TrustModel;
import dev.paymentagent.decision.Alternatives.Option;
import dev.paymentagent.decision.Alternatives.Support;
import dev.paymentagent.decision.Findings.Doubt;
import dev.paymentagent.decision.Findings.Reach;
import dev.paymentagent.decision.Question.Field;
import dev.paymentagent.language.Amount;
import dev.paymentagent.language.Analysis;
import dev.paymentagent.language.Analysis.Trait;
import dev.paymentagent.language.Calculations;
import dev.paymentagent.language.DayReader;
import dev.paymentagent.language.Names;
import dev.paymentagent.language.Reading;
import dev.paymentagent.language.ReasonToAsk;
import dev.paymentagent.payment.PayTime;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentSummary;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up the names and the numbers of an instruction or an answer, and says what each part of its order may be. */
final class TextFindings {
    private static final int MAX_PAYEES = 5;
    private static final int MAX_CODES = 5;

    /** Each is a request to the provider. */
    private static final int MAX_SEARCHES = 3;

    /** "Dana's sister" is not Dana, though "Dana's savings account" may be. */
    private static final Pattern SOMEONES = Pattern.compile("(?i).*['’]s (?!.*(?:account|saving|checking|bank|way)).+");

    private final RunContext run;
    private final Analysis text;
    private final Reading reading;
    private final List<Payee> mentioned;

    TextFindings(RunContext run, Analysis text) {
        this.run = run;
        this.text = text;
        this.reading = text.reading();
        this.mentioned = run.mentionedPayees();
    }

    Findings find() {
        boolean mayRefund = !run.billsCustomer()
                && !text.kinds().equals(List.of(PaymentKind.CHARGE))
                && (!text.is(Trait.NO_ORDER) || text.is(Trait.REPORTS));
        List<Option<PaymentSummary>> payments = mayRefund ? payments() : List.of();
        List<Option<PaymentKind>> kinds = kinds(payments);
        if (kinds.isEmpty()) {
            Alternatives nothing =
                    new Alternatives(List.of(), List.of(), currencies(), List.of(), List.of(), List.of());
            return new Findings(nothing, new Doubt(text.question(), Reach.NO_CHOICES));
        }
        boolean deducts = text.is(Trait.DEDUCTION) && kinds.get(0).value() == PaymentKind.REFUND;
        Alternatives parts = new Alternatives(
                kinds, amountsOf(payments, deducts), currencies(), payees(), payments, deducts ? List.of() : shares());
        Doubt doubt = doubt(parts);
        return new Findings(
                parts,
                deducts && doubt != null
                        ? new Doubt("What amount should be refunded, after anything that is kept back?", doubt.reach())
                        : doubt,
                times(),
                null);
    }

    /** A direction is certain only if a verb that code knows orders it. */
    private List<Option<PaymentKind>> kinds(List<Option<PaymentSummary>> payments) {
        boolean namesPayment =
                payments.stream().anyMatch(payment -> !payment.words().isEmpty());
        if (text.is(Trait.NO_ORDER)) {
            return namesPayment ? List.of(new Option<>(PaymentKind.REFUND, Support.IF_PROPOSED, "")) : List.of();
        }
        if (text.kinds().size() == 1) {
            return List.of(
                    new Option<>(text.kinds().get(0), text.is(Trait.ORDERS) ? Support.CERTAIN : Support.POSSIBLE, ""));
        }
        if (namesPayment || !reading.paymentIds().isEmpty()) {
            Support paying = mentioned.isEmpty() ? Support.IF_PROPOSED : Support.POSSIBLE;
            return List.of(
                    new Option<>(PaymentKind.REFUND, Support.POSSIBLE, ""),
                    new Option<>(PaymentKind.CHARGE, paying, ""));
        }
        return Option.possible(text.kinds().isEmpty() ? List.of(PaymentKind.CHARGE, PaymentKind.REFUND) : text.kinds());
    }

    List<Option<Amount>> amounts() {
        return text.amounts().stream().map(Option::of).toList();
    }

    /**
     * A number that names a payment is not its amount too. Code leaves two things to the model: which other number is an amount,
     * and whether an amount is before or after a deduction.
     */
    List<Option<Amount>> amountsOf(List<Option<PaymentSummary>> payments, boolean deducts) {
        Stream<Option<Amount>> forModel = Stream.concat(
                        deducts ? text.amounts().stream() : Stream.empty(), text.otherNumbers().stream())
                .map(one -> new Option<>(one.amount(), Support.IF_PROPOSED, one.evidence()));
        return Stream.concat(deducts ? Stream.empty() : amounts().stream(), forModel)
                .filter(any -> !(deducts && text.is(Trait.DEDUCTS_AMOUNT)))
                .filter(amount ->
                        payments.stream().noneMatch(payment -> payment.words().equals(amount.words())))
                .toList();
    }

    /** A bare number is in the default currency, unless the text names another, as in "Pay Dana in euros". */
    private List<Option<Currency>> currencies() {
        return text.is(Trait.NAMES_CURRENCY)
                ? List.of()
                : Option.certain(run.policy().defaultCurrency(), "");
    }

    List<Option<Optional<Payee>>> payees() {
        String stated = reading.payee();
        if (stated != null && stated.equalsIgnoreCase("the merchant") && mentioned.isEmpty()) {
            return Option.certain(Optional.empty(), stated);
        }
        if (mentioned.isEmpty()) {
            return stated == null ? merchant() : List.of();
        }
        // In "charge Dana", Dana is the one who would pay.
        if (text.is(Trait.COLLECTS) && stated == null) {
            return List.of();
        }
        boolean unnamed = stated == null || stated.matches("(?i)him|her|them");
        List<Payee> exact = exactPayees();
        List<Payee> meant = !exact.isEmpty() || unnamed
                ? exact
                : mentioned.stream()
                        .filter(payee -> Names.mentionsAny(requireNonNull(stated), payee.names())
                                && !SOMEONES.matcher(stated).matches())
                        .toList();
        // Words that were not read may name a second payee, or lengthen the name, as in "Amazon Web Services".
        boolean sure = text.is(Trait.PARSED)
                ? exact.size() == 1 && !text.is(Trait.FOR_SOMEONE)
                : mentioned.size() == 1
                        && (unnamed ? stated != null : !exact.isEmpty())
                        && !text.is(Trait.NAME_GOES_ON);
        // In "for Dana's lunch" the name only describes the purpose. In "for the Acme invoice" it may be the seller.
        boolean inPurpose =
                stated == null && text.is(Trait.PARSED) && !Names.mentionsAny(run.text(), List.of("invoice", "bill"));
        boolean namesOther = !unnamed
                && (text.is(Trait.PARSED)
                        || reading.reasonToAsk() == ReasonToAsk.NEGATION
                        || SOMEONES.matcher(requireNonNull(stated)).matches()
                        || (meant.isEmpty()
                                && Character.isUpperCase(requireNonNull(stated).charAt(0))));
        return Stream.concat(meant.stream(), mentioned.stream())
                .distinct()
                .limit(MAX_PAYEES)
                .map(payee -> new Option<>(
                        Optional.of(payee),
                        (namesOther || inPurpose) && !meant.contains(payee)
                                ? Support.IF_PROPOSED
                                : sure ? Support.CERTAIN : Support.POSSIBLE,
                        unnamed ? payee.name() : requireNonNull(stated)))
                .toList();
    }

    List<Payee> exactPayees() {
        String stated = requireNonNullElse(reading.payee(), "");
        return mentioned.stream()
                .filter(payee -> Names.isOneOf(stated, payee.names())
                        || Names.isOneOf(stated.replaceFirst("^the ", ""), payee.names()))
                .toList();
    }

    /** No payee does not mean us. A text that says what the money is for may be meant for any of the caller's payees. */
    private List<Option<Optional<Payee>>> merchant() {
        boolean unsure = text.is(Trait.MAY_NAME_SOMEONE)
                || (text.is(Trait.HAS_PURPOSE)
                        && reading.kind() == PaymentKind.CHARGE
                        && run.ask(new Lookups.AnyPayee()).exists());
        if (unsure) {
            return List.of(new Option<>(
                    Optional.empty(),
                    text.is(Trait.COLLECTS) || run.billsCustomer() ? Support.POSSIBLE : Support.IF_PROPOSED,
                    ""));
        }
        return List.of(new Option<>(
                Optional.empty(),
                text.is(Trait.PARSED) || reading.reasonToAsk() != ReasonToAsk.NOT_UNDERSTOOD
                        ? Support.CERTAIN
                        : Support.POSSIBLE,
                ""));
    }

    /** The charges that the text names. An option has words only if an id or an order number names it. */
    List<Option<PaymentSummary>> payments() {
        if (run.isForCustomer()) {
            return TicketFindings.charges(run, text);
        }
        boolean named = !reading.paymentIds().isEmpty() || reading.reference() != null;
        String payee = text.is(Trait.PARSED) || !exactPayees().isEmpty() ? reading.payee() : null;
        // A name that is only mentioned may be a customer's signature, so it does not narrow down what a number names.
        String anyPayee =
                payee != null || mentioned.isEmpty() ? payee : mentioned.get(0).id();
        List<Option<PaymentSummary>> found = new ArrayList<>();
        reading.paymentIds().stream()
                .limit(Alternatives.MAX_PAYMENTS)
                .forEach(id -> add(found, id, run.chargesWithId(id, payee)));
        for (String code : reading.paymentIds().isEmpty()
                ? text.codes().stream().limit(MAX_CODES).toList()
                : List.<String>of()) {
            // A shop may store its order numbers in capitals, or with their sign.
            Stream.of(code, code.toUpperCase(Locale.ROOT), "#" + code)
                    .distinct()
                    .takeWhile(any ->
                            found.stream().noneMatch(option -> option.words().equals(code)))
                    .forEach(reference -> add(found, code, run.payments(charges(payee, reference))));
        }
        if (found.isEmpty() && reading.paymentIds().isEmpty() && !run.policy().withholds(Tool.FIND_CHARGES)) {
            text.codes().stream().limit(MAX_SEARCHES).forEach(code -> add(found, code, run.chargesNamed(code)));
        }
        boolean asksForAny =
                text.is(Trait.PARSED) && !text.is(Trait.HAS_PURPOSE) && reading.kind() == PaymentKind.REFUND;
        if (found.isEmpty()
                && !named
                && reading.reasonToAsk() != ReasonToAsk.MASKED_NUMBER
                && (anyPayee != null || asksForAny)) {
            add(found, "", run.payments(charges(anyPayee, null)));
        }
        // A number with no label, or a name that the grammar did not read, may point to another payment.
        boolean sure = found.size() == 1
                && reading.reasonToAsk() != ReasonToAsk.SEVERAL_ORDERS
                && (text.is(Trait.PARSED)
                        || (named
                                && ((reading.payee() == null && mentioned.isEmpty())
                                        || !exactPayees().isEmpty())));
        return found.stream()
                .limit(Alternatives.MAX_PAYMENTS)
                .map(one -> new Option<>(one.value(), sure ? Support.CERTAIN : Support.POSSIBLE, one.words()))
                .toList();
    }

    private static Lookups.Payments charges(@Nullable String payee, @Nullable String reference) {
        return new Lookups.Payments(
                null, payee, reference, PaymentStatus.SUCCEEDED, PaymentKind.CHARGE, Alternatives.MAX_PAYMENTS);
    }

    private static void add(List<Option<PaymentSummary>> found, String words, List<PaymentSummary> matches) {
        matches.forEach(payment -> found.add(new Option<>(payment, Support.POSSIBLE, words)));
    }

    /** No amount does not mean all of it. A refund is of everything only if the text is nothing but that, or says "in full". */
    List<Option<Optional<Calculations.Share>>> shares() {
        boolean statesMoney =
                text.amounts().stream().anyMatch(one -> one.amount().currency() != null || one.certain());
        if (!text.shares().isEmpty()) {
            Support support = text.shares().size() == 1 && !statesMoney ? Support.CERTAIN : Support.POSSIBLE;
            return text.shares().stream()
                    .map(share -> new Option<>(Optional.of(share), support, share.words()))
                    .toList();
        }
        boolean inFull = text.is(Trait.IN_FULL);
        if (statesMoney || (text.is(Trait.PART) && !text.is(Trait.WHOLE_PAYMENT) && !inFull)) {
            return List.of();
        }
        boolean nothingElse = text.is(Trait.PARSED) && text.is(Trait.WHOLE_PAYMENT);
        Support support =
                (inFull || nothingElse) && text.amounts().isEmpty() && reading.reasonToAsk() != ReasonToAsk.NEGATION
                        ? Support.CERTAIN
                        : text.is(Trait.WHOLE_PAYMENT) || inFull ? Support.POSSIBLE : Support.IF_PROPOSED;
        return List.of(new Option<>(Optional.empty(), support, ""));
    }

    /** The times that the text's day may mean. "On December 31" means now, if that is today. */
    List<ZonedDateTime> times() {
        if (text.day() == null || run.request().payAt() != null) {
            return List.of();
        }
        Lookups.LocalDay today = run.today();
        return DayReader.comingDaysIn(text.day(), today.date()).stream()
                .filter(day -> day.isAfter(today.date()))
                .map(day -> PayTime.on(day, ZoneId.of(today.zone())))
                .toList();
    }

    /** What the words leave in doubt, whatever the directory and the ledger hold. */
    @Nullable
    Doubt doubtInWords() {
        ReasonToAsk reason = reading.reasonToAsk();
        boolean impossibleDay = text.day() != null
                && DayReader.comingDaysIn(text.day(), run.today().date()).isEmpty();
        if (text.is(Trait.NO_ORDER) || impossibleDay) {
            return new Doubt(text.question(), Reach.NO_CHOICES);
        }
        if (reading.source() != null && (reason == null || reason.isAboutAmount())) {
            return new Doubt(
                    "The text names a source of funds, \"" + reading.source()
                            + "\", which text cannot choose. Should the payment method on file be used?",
                    Reach.WHOLE_ORDER);
        }
        if (reason == null) {
            return null;
        }
        boolean aboutOneField = (reason.isAboutAmount()
                        || reason == ReasonToAsk.UNCLEAR_DIRECTION
                        || reason == ReasonToAsk.MASKED_NUMBER)
                && text.is(Trait.ORDERS);
        boolean loose = reason == ReasonToAsk.NOT_UNDERSTOOD && text.is(Trait.LOOSE);
        boolean modelMayJudge =
                reading.source() == null && reason != ReasonToAsk.SEVERAL_ORDERS && reason != ReasonToAsk.QUESTION;
        return new Doubt(
                text.day() != null ? "" : text.question(),
                text.is(Trait.LATER) ? Reach.NO_CHOICES : aboutOneField ? Reach.MISSING_FIELDS : Reach.WHOLE_ORDER,
                !modelMayJudge ? null : loose ? TrustModel.UNOPPOSED : TrustModel.SUPPORTED,
                null);
    }

    private @Nullable Doubt doubt(Alternatives parts) {
        Doubt inWords = doubtInWords();
        Set<Field> missing = parts.missing();
        String stated = reading.payee();
        if (inWords != null && (reading.reasonToAsk() != null || !missing.contains(Field.PAYEE))) {
            return inWords;
        }
        Doubt about = null;
        if (missing.contains(Field.PAYMENT_ID)) {
            about = RequestFindings.doubtAboutPayments(parts.payments().size());
        } else if (!parts.isRefund()
                && stated != null
                && Alternatives.known(parts.payees()).isEmpty()) {
            about = RequestFindings.doubtAbout(stated, exactPayees());
        }
        // After "Refund Bob", any payment's id could be given, and it need not be Bob's.
        boolean confirm = inWords != null
                || (parts.isRefund() && stated != null && exactPayees().isEmpty());
        return about != null && confirm ? new Doubt(about.question(), Reach.WHOLE_ORDER, null, about.trip()) : about;
    }
}
