package dev.paymentagent.agent.core;

import static dev.paymentagent.agent.core.Alternatives.possible;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Candidate;
import dev.paymentagent.agent.api.Document;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Question.Field;
import dev.paymentagent.agent.language.AmountCandidate;
import dev.paymentagent.agent.language.AmountCandidates;
import dev.paymentagent.agent.language.Reading;
import dev.paymentagent.agent.language.ReasonToAsk;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides a request that comes with a document. The document gives no orders: it can only agree with the caller, or be offered. */
final class DocumentOrder {

    static final Outcome NOT_A_REFUND =
            Outcome.clarify("A document can only be paid. Should it be paid? Send a refund or a question without it.");

    /** The grammar takes "the attached invoice" for a payee. */
    private static final Pattern THE_DOCUMENT = Pattern.compile(
            "(?i)(?:(?:the|this|that|my|our|attached|enclosed|following|invoice|bill|receipt|document|pdf|seller|supplier|vendor) ?)+");

    private final RunContext run;
    private final @Nullable Reading reading;
    private final List<AmountCandidate> stated;
    private final @Nullable String statedPayee;
    private Document document;

    private DocumentOrder(RunContext run, Document document) {
        this.run = run;
        this.document = document;
        if (run.request().command() instanceof Order order) {
            reading = null;
            stated = List.of(new AmountCandidate(
                    new Amount(order.money().amount(), order.money().currency()),
                    order.money().toString(),
                    true));
            statedPayee = order.payee();
        } else {
            reading = run.reading();
            stated =
                    AmountCandidates.in(run.text(), run.analysis(), run.policy().defaultCurrency());
            statedPayee = reading.payee() == null
                            || THE_DOCUMENT.matcher(reading.payee()).matches()
                    ? null
                    : reading.payee();
        }
    }

    static Outcome propose(RunContext run, Document document) {
        return new DocumentOrder(run, document).propose();
    }

    /** This holds for every turn of the conversation. */
    static Optional<Outcome> unlessPayable(RunContext run) {
        Document document = run.document();
        if (document == null || document.payable()) {
            return Optional.empty();
        }
        DraftBuilder draft = new DraftBuilder();
        draft.lack(Field.AMOUNT);
        run.setQuestion(draft.question(List.of()));
        return Optional.of(
                Outcome.clarify(
                        "This document is a credit note, or has nothing due, so it cannot be paid. Is there another one to pay?"));
    }

    /** The money would go to the account on file in any case. A different one suggests that the invoice is forged. */
    static Outcome holdIfAccountDiffers(RunContext run, Outcome.Payable proposal) {
        Document document = run.document();
        Payee payee = proposal.intent().payee();
        if (document == null || payee == null) {
            return proposal;
        }
        List<String> onFile = Stream.concat(
                        payee.identifiers().stream(),
                        Stream.of(payee.account()).filter(account -> !account.contains("_")))
                .map(BankAccounts::compact)
                .toList();
        List<String> unknown = document.bankAccounts().stream()
                // An IBAN ends in the number that the account has at home.
                .filter(account -> onFile.stream()
                        .noneMatch(
                                known -> known.equals(account) || (account.length() >= 6 && known.endsWith(account))))
                .toList();
        if (unknown.isEmpty() || onFile.stream().noneMatch(BankAccounts::looksLikeIban)) {
            return proposal;
        }
        String ending = unknown.get(0).substring(Math.max(0, unknown.get(0).length() - 4));
        String reason = "The invoice gives a bank account ending in " + ending
                + ", which differs from the one on file for " + payee.describe() + ".";
        run.trip(BrakeTrip.of(
                "policy:bank_account",
                "account_differs",
                ending,
                "the account on file",
                BrakeTrip.Action.ESCALATE,
                reason));
        return proposal.held(reason);
    }

    private Outcome propose() {
        List<Payee> named = statedPayee == null ? List.of() : run.payeesNamed(statedPayee);
        List<Payee> sellers = document.payees().stream()
                .flatMap(id -> run.payeeWithId(id).stream())
                .toList();
        List<Payee> mentioned = reading == null || !named.isEmpty() ? List.of() : run.mentionedPayees();
        List<Payee> payees = named.size() == 1 && sellers.containsAll(named)
                ? named
                : Stream.of(named, mentioned, sellers)
                        .flatMap(List::stream)
                        .distinct()
                        .toList();
        boolean payeeKnown = payees.size() == 1 && (statedPayee != null ? !named.isEmpty() : document.payeeCertain());
        Optional<Money> agreed = agreedAmount();
        Optional<String> doubt = textDoubt();
        if (agreed.isPresent() && payeeKnown && doubt.isEmpty()) {
            run.setOrder(new Order(agreed.get(), payees.get(0).id()));
            return Outcome.pay(new Intent.Charge(agreed.get(), payees.get(0)));
        }
        if (agreed.isEmpty() && reading != null) {
            askModel();
        }
        List<AmountCandidate> amounts = agreed.isPresent()
                ? stated
                : Stream.concat(read(), stated.stream()).toList();
        DraftBuilder draft = new DraftBuilder();
        draft.setKind(PaymentKind.CHARGE);
        draft.offerAmounts(amounts, run.policy().defaultCurrency());
        agreed.ifPresent(money -> draft.setAmount(money.amount(), stated.get(0).evidence()));
        boolean onlyOne = agreed.isEmpty()
                && amounts.size() == 1
                && draft.draft().amounts().size() == 1;
        if (onlyOne) {
            draft.setAmount(amounts.get(0).amount().value(), amounts.get(0).evidence());
        }
        if (payees.size() == 1) {
            draft.setPayee(
                    payees.get(0), requireNonNullElse(statedPayee, payees.get(0).name()));
        } else {
            draft.lack(Field.PAYEE);
        }
        if (onlyOne || doubt.isPresent() || (payees.size() == 1 && !payeeKnown)) {
            draft.lack(Field.CONFIRMATION);
        }
        List<Optional<Payee>> options = payees.stream().map(Optional::of).toList();
        run.setQuestion(draft.question(new Alternatives(
                        possible(List.of(PaymentKind.CHARGE)), amounts, possible(options), List.of(), List.of())
                .offers(run.policy())));
        return Outcome.clarify(doubt.orElseGet(() -> question(payees, agreed.isPresent())));
    }

    /** The amount that is due, if the caller has stated the same. */
    private Optional<Money> agreedAmount() {
        if (stated.size() != 1 || !stated.get(0).certain() || document.amountDue() == null) {
            return Optional.empty();
        }
        Currency defaultCurrency = run.policy().defaultCurrency();
        Optional<Money> due =
                Alternatives.money(document.amountDue(), requireNonNullElse(document.currency(), defaultCurrency));
        return Alternatives.money(stated.get(0), defaultCurrency).filter(money -> due.equals(Optional.of(money)));
    }

    /** What the instruction leaves in doubt, apart from its amount. */
    private Optional<String> textDoubt() {
        if (reading == null) {
            return Optional.empty();
        }
        if (reading.kind() == PaymentKind.REFUND || reading.asksAboutPayments()) {
            return Optional.of(NOT_A_REFUND.message());
        }
        if (reading.reasonToAsk() == null || reading.reasonToAsk() == ReasonToAsk.NO_AMOUNT) {
            return RulesReader.askIfSourceIsNamed(run).map(Outcome::message);
        }
        return Optional.of(run.analysis().question());
    }

    private Stream<AmountCandidate> read() {
        return document.candidates().stream()
                .map(one -> new AmountCandidate(new Amount(one.amount(), one.currency()), one.evidence(), false));
    }

    /** The model sees only the candidates' lines, and can only change their order. */
    private void askModel() {
        if (document.exact()
                || document.candidates().size() < 2
                || run.policy().models().isEmpty()) {
            return;
        }
        String lines = document.candidates().stream()
                .map(Candidate::evidence)
                .distinct()
                .collect(joining("\n"));
        run.models()
                .askForProposal(Prompts.DOCUMENT, lines)
                .flatMap(proposal -> document.candidates().stream()
                        .filter(one -> one.amount().compareTo(proposal.amount()) == 0)
                        .findFirst())
                .ifPresent(best -> {
                    document = document.preferring(best);
                    run.setDocument(document);
                    run.setDecidedBy(DecidedBy.MODEL);
                });
    }

    private String question(List<Payee> payees, boolean amountAgreed) {
        if (payees.isEmpty()) {
            return (statedPayee != null ? "\"" + statedPayee + "\"" : "The document's seller")
                    + " is not in the payee directory. Who should be paid?";
        }
        if (payees.size() > 1 || amountAgreed) {
            return "The request and the document do not settle who the payee is. Who should be paid?";
        }
        if (document.amountDue() == null) {
            return "I found no amount in the document. What amount should be paid?";
        }
        return stated.isEmpty()
                ? "An amount that is read from a document is paid only once you confirm it. "
                        + (document.candidates().size() == 1 ? "Should it be paid?" : "Which is due?")
                : "The amount that you gave is not the one that I read as due in the document. Which should be paid?";
    }
}
