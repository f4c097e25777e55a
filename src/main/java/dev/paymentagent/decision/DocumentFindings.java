package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.decision.Alternatives.Option;
import dev.paymentagent.decision.Alternatives.Support;
import dev.paymentagent.decision.Findings.Doubt;
import dev.paymentagent.decision.Findings.Reach;
import dev.paymentagent.language.Amount;
import dev.paymentagent.language.Analysis;
import dev.paymentagent.language.Analysis.Trait;
import dev.paymentagent.language.CurrencyMarks;
import dev.paymentagent.language.Names;
import dev.paymentagent.language.ReasonToAsk;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.Rail;
import dev.paymentagent.rules.BrakeTrip;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a request with its document. The document gives no orders: it can only agree with the caller, or be offered. */
final class DocumentFindings {
    static final String NOT_A_REFUND =
            "A document can only be paid. Should it be paid? Send a refund or a question without it.";

    private final RunContext run;
    private final Document document;
    private final List<Option<Amount>> stated;
    private final @Nullable String statedPayee;
    private final @Nullable TextFindings words;

    DocumentFindings(RunContext run, Document document) {
        this.run = run;
        this.document = document;
        if (run.request().command() instanceof Order order) {
            Currency currency = Boolean.TRUE.equals(run.request().details().currencyAssumed())
                    ? null
                    : order.money().currency();
            words = null;
            stated = Option.certain(
                    new Amount(order.money().amount(), currency), order.money().toString());
            statedPayee = order.payee();
        } else {
            words = new TextFindings(run, run.analysis());
            stated = words.amounts();
            statedPayee = run.reading().payee();
        }
    }

    /** This holds for every turn of the conversation. */
    static Findings unpayable() {
        return new Findings(
                new Alternatives(
                        Option.certain(PaymentKind.CHARGE, ""), List.of(), List.of(), List.of(), List.of(), List.of()),
                new Doubt(
                        "This document is a credit note, or has nothing due, so it cannot be paid. Is there another one to pay?",
                        Reach.MISSING_FIELDS));
    }

    /** The reasons for which a person must approve. The money would go to the account on file in any case. */
    static List<BrakeTrip> doubtsAbout(Document document, @Nullable Payee payee, Rail rail) {
        List<BrakeTrip> doubts = new ArrayList<>();
        document.notes()
                .warnings()
                .forEach(warning -> doubts.add(Brake.DOUBTFUL_DOCUMENT.trip("doubt", "an open bill", warning)));
        if (payee != null
                && (rail == Rail.BANK
                        ? BankAccounts.allDiffer(document.bankAccounts(), requireNonNull(payee.bankAccount()))
                        : BankAccounts.allDiffer(document.bankAccounts(), payee))) {
            String account = document.bankAccounts().get(0);
            String ending = account.substring(Math.max(0, account.length() - 4));
            String reason = "The invoice gives a bank account ending in " + ending
                    + ", which differs from the one on file for " + payee.describe() + ".";
            doubts.add(Brake.ACCOUNT_DIFFERS.trip(ending, "the account on file", reason));
        }
        return doubts;
    }

    /** An amount that the document does not ask for is shown to the caller before it is paid. */
    static boolean isWhatIsDue(Alternatives parts, Document document) {
        return document.isOnlyPictures()
                || Alternatives.known(parts.amounts())
                        .map(amount -> document.amountDue() != null
                                && amount.value().value().compareTo(document.amountDue()) == 0
                                && parts.currency().filter(document::mayBeIn).isPresent())
                        .orElse(true);
    }

    Findings find() {
        List<Payee> named = statedPayee == null ? List.of() : RequestFindings.payeesNamed(run, statedPayee);
        List<Payee> sellers = document.payees().stream()
                .flatMap(id -> run.payeeWithId(id).stream())
                .toList();
        boolean sure = statedPayee == null
                ? document.payeeCertain() && (words == null || sellers.containsAll(run.mentionedPayees()))
                : named.size() == 1 && isSeller(named.get(0));
        List<Option<Optional<Payee>>> payees = Stream.of(
                        named, words == null || !named.isEmpty() ? List.<Payee>of() : run.mentionedPayees(), sellers)
                .flatMap(List::stream)
                .distinct()
                .limit(sure ? 1 : Question.MAX_CHOICES)
                .map(payee -> new Option<>(
                        Optional.of(payee),
                        sure ? Support.CERTAIN : Support.POSSIBLE,
                        requireNonNullElse(statedPayee, payee.name())))
                .toList();
        Optional<Amount> own = Alternatives.known(stated).map(Option::value);
        // The stated amount must be what both readers take as due.
        boolean agreed = own.filter(amount -> document.isOnlyPictures()
                        || Stream.of(
                                        document,
                                        requireNonNull(run.request().details().document()))
                                .allMatch(read -> read.amountDue() != null
                                        && amount.value().compareTo(read.amountDue()) == 0))
                .isPresent();
        // The invoice of one seller is no evidence of what is owed to another.
        boolean anothers = !sure && !named.isEmpty() && !stated.isEmpty() && !agreed;
        List<Option<Currency>> currencies = currencies(own);
        boolean sameCurrency = own.filter(amount -> document.isOnlyPictures()
                        || Alternatives.known(currencies)
                                .filter(known -> !known.value()
                                        .equals(amount.currencyOr(run.policy().defaultCurrency())))
                                .isEmpty())
                .isPresent();
        List<Option<Amount>> amounts = agreed && sameCurrency
                ? Option.certain(
                        new Amount(own.orElseThrow().value(), null),
                        stated.get(0).words())
                : Stream.concat(anothers ? Stream.empty() : candidates(), stated.stream())
                        .toList();
        boolean onlyOne = amounts.size() == 1 && !agreed;
        Alternatives parts = new Alternatives(
                Option.certain(PaymentKind.CHARGE, ""),
                onlyOne ? Option.certain(amounts.get(0).value(), amounts.get(0).words()) : amounts,
                currencies,
                payees,
                List.of(),
                List.of());
        String question = question(sure, named, agreed && sameCurrency, parts);
        Doubt doubt = doubtInWords()
                .orElse(
                        question.isEmpty()
                                ? null
                                : new Doubt(question, onlyOne ? Reach.WHOLE_ORDER : Reach.MISSING_FIELDS));
        return new Findings(parts, doubt, words == null ? List.of() : words.times(), null);
    }

    private boolean isSeller(Payee named) {
        return document.isOnlyPictures()
                || (document.payees().contains(named.id())
                        && (document.payeeCertain()
                                || document.seller() == null
                                || Names.mentionsAny(document.seller(), named.names())));
    }

    /** A stated currency wins if the page allows it. The same shared sign, such as "$", says no more than the page does. */
    private List<Option<Currency>> currencies(Optional<Amount> own) {
        Currency usual = run.policy().defaultCurrency();
        if (document.isOnlyPictures()) {
            return Option.certain(own.map(amount -> amount.currencyOr(usual)).orElse(usual), "");
        }
        Optional<Currency> wins = own.map(Amount::currency)
                .filter(document::mayBeIn)
                .filter(any -> CurrencyMarks.in(stated.get(0).words()).stream()
                                .anyMatch(mark -> CurrencyMarks.sharing(mark).size() == 1)
                        || document.notes().currencyMark() == null);
        return wins.or(() -> Optional.ofNullable(document.currency()))
                .map(currency -> Option.certain(currency, ""))
                .orElseGet(() -> Option.possible(document.notes().likelyCurrencies()));
    }

    /** Those in the page's own currency are left without one, so that a stated currency can replace it. */
    private Stream<Option<Amount>> candidates() {
        return document.candidates().stream()
                .filter(one -> one.amount().signum() > 0)
                .map(one -> new Option<>(
                        new Amount(
                                one.amount(),
                                Objects.equals(one.currency(), document.currency()) ? null : one.currency()),
                        Support.POSSIBLE,
                        one.evidence()));
    }

    private Optional<Doubt> doubtInWords() {
        if (words == null) {
            return Optional.empty();
        }
        Analysis text = run.analysis();
        if (!text.is(Trait.NO_ORDER)
                && (text.reading().kind() == PaymentKind.REFUND
                        || text.reading().asksAboutPayments())) {
            return Optional.of(new Doubt(NOT_A_REFUND, Reach.WHOLE_ORDER));
        }
        return Optional.ofNullable(words.doubtInWords())
                .filter(any -> text.reading().reasonToAsk() != ReasonToAsk.NO_AMOUNT
                        || text.reading().source() != null)
                .map(doubt -> new Doubt(
                        doubt.question(), doubt.reach() == Reach.NO_CHOICES ? Reach.NO_CHOICES : Reach.WHOLE_ORDER));
    }

    /** Empty if there is nothing to ask. */
    private String question(boolean payeeIsSure, List<Payee> named, boolean amountAgreed, Alternatives parts) {
        String seller = document.seller() == null
                ? "I found no seller in the document"
                : "The document's seller is \"" + document.seller() + "\"";
        if (named.size() > 1) {
            return seller + ". The payee could be " + RequestFindings.describe(named) + ". Which should be paid?";
        }
        if (!payeeIsSure) {
            return statedPayee == null
                    ? seller + (parts.payees().isEmpty() ? ", and no payee in the directory matches." : ".")
                            + " Who should be paid?"
                    : seller + ", but the request names "
                            + (named.isEmpty()
                                    ? "\"" + statedPayee + "\", who is not in the payee directory"
                                    : RequestFindings.describe(named))
                            + ". Who should be paid?";
        }
        if (parts.amounts().isEmpty()) {
            return "I found no amount in the document. What amount should be paid?";
        }
        if (Alternatives.known(parts.currencies()).isEmpty()) {
            return "The document does not fix its currency. Which currency is it in?";
        }
        if (amountAgreed) {
            return "";
        }
        return stated.isEmpty()
                ? "An amount that is read from a document is paid only once you confirm it. "
                        + (parts.amounts().size() == 1 ? "Should it be paid?" : "Which is due?")
                : "The amount or the currency that you gave is not plainly what the document asks for. Which should be paid?";
    }
}
