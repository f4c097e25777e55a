package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Question;
import dev.paymentagent.agent.api.Question.Field;
import dev.paymentagent.agent.core.Alternatives.Offer;
import dev.paymentagent.agent.core.Alternatives.Option;
import dev.paymentagent.agent.core.Alternatives.Support;
import dev.paymentagent.agent.language.AmountCandidate;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.agent.language.OrderReader;
import dev.paymentagent.agent.language.ReasonToAsk;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the draft and the choices for a request that ended in a question. */
final class FirstQuestion {

    private FirstQuestion() {}

    static Question about(RunContext run) {
        if (run.hasText()) {
            return aboutText(run);
        }
        DraftBuilder draft = new DraftBuilder();
        draft.setKind(run.kind());
        if (!(run.request().command() instanceof Order order)) {
            draft.lack(Field.PAYMENT_ID);
            Optional.ofNullable(((AgentRequest.Refund) run.request().command()).amount())
                    .ifPresent(amount -> draft.setAmount(amount, amount.toPlainString()));
            return draft.question(List.of());
        }
        draft.setAmount(order.money().amount(), order.money().toString());
        draft.setCurrency(order.money().currency());
        draft.lack(Field.PAYEE);
        return draft.question(run.payeesNamed(requireNonNull(order.payee())).stream()
                .map(payee ->
                        new Offer(new Intent.Charge(order.money(), payee), order.describe(), Support.POSSIBLE, false))
                .toList());
    }

    private static Question aboutText(RunContext run) {
        Alternatives alternatives = run.alternatives();
        DraftBuilder draft = new DraftBuilder();
        if (alternatives.kinds().size() == 1) {
            draft.setKind(alternatives.kinds().get(0).value());
        } else {
            draft.lack(Field.KIND);
        }
        describePayee(run, alternatives, draft);
        describePayment(alternatives, draft);
        describeAmount(run, alternatives, draft);
        if (needsConfirmation(run)) {
            draft.lack(Field.CONFIRMATION);
        }
        run.disputed().ifPresent(draft::lack);
        return draft.question(ranked(run, alternatives.offers(run.policy())));
    }

    /** The model's proposal comes first, unless code read the whole order by itself. */
    private static List<Offer> ranked(RunContext run, List<Offer> offers) {
        Stream<Offer> proposed =
                run.proposals().stream().flatMap(proposal -> ModelReading.supporting(run, proposal).stream());
        List<Offer> own = offers.stream()
                .filter(offer -> offer.support() != Support.IF_PROPOSED)
                .toList();
        boolean readWhole = run.reading().reasonToAsk() == null && own.size() == 1;
        return (readWhole ? Stream.concat(own.stream(), proposed) : Stream.concat(proposed, own.stream()))
                .distinct()
                .toList();
    }

    private static void describeAmount(RunContext run, Alternatives alternatives, DraftBuilder draft) {
        List<AmountCandidate> amounts = alternatives.amounts();
        boolean refund = draft.draft().kind() == PaymentKind.REFUND;
        Currency ifUnnamed = refund && !alternatives.payments().isEmpty()
                ? alternatives.payments().get(0).value().currency()
                : run.policy().defaultCurrency();
        ReasonToAsk reason = run.reading().reasonToAsk();
        boolean doubted = reason != null && reason.isAboutAmount();
        if (refund
                && amounts.isEmpty()
                && !doubted
                && alternatives.shares().stream().allMatch(part -> part.value().share() == null)) {
            return;
        }
        if (amounts.size() == 1
                && amounts.get(0).certain()
                && !doubted
                && Alternatives.money(amounts.get(0), ifUnnamed).isPresent()) {
            draft.setAmount(amounts.get(0).amount().value(), amounts.get(0).evidence());
            draft.setCurrency(amounts.get(0).amount().currencyOr(ifUnnamed));
            return;
        }
        draft.offerAmounts(amounts, ifUnnamed);
        // "Pay Dana in euros" names a currency, but no candidate has it.
        if (amounts.stream().allMatch(one -> one.amount().currency() == null)
                && OrderReader.namesCurrency(run.text())) {
            draft.lack(Field.CURRENCY);
        }
    }

    private static void describePayee(RunContext run, Alternatives alternatives, DraftBuilder draft) {
        List<Option<Optional<Payee>>> payees = alternatives.payees().stream()
                .filter(option -> option.support() != Support.IF_PROPOSED)
                .toList();
        if (payees.size() != 1) {
            if (draft.draft().kind() != PaymentKind.REFUND) {
                draft.lack(Field.PAYEE);
            } else if (run.reading().payee() != null || !payees.isEmpty()) {
                // After "Refund Bob", any payment's id could be given, and it need not be Bob's.
                draft.lack(Field.CONFIRMATION);
            }
            return;
        }
        payees.get(0).value().ifPresent(payee -> {
            String stated = run.reading().payee();
            draft.setPayee(payee, requireNonNullElse(stated, payee.name()));
            // "Dana's savings account" has Dana's name in it, but may not be the account on file.
            if (stated == null || !Names.isOneOf(stated, payee.names())) {
                draft.lack(Field.CONFIRMATION);
            }
        });
    }

    private static void describePayment(Alternatives alternatives, DraftBuilder draft) {
        if (draft.draft().kind() != PaymentKind.REFUND) {
            return;
        }
        if (alternatives.payments().size() == 1
                && alternatives.payments().get(0).support() == Support.CERTAIN) {
            draft.setPaymentId(alternatives.payments().get(0).value().id());
        } else {
            draft.lack(Field.PAYMENT_ID);
        }
    }

    /** Whether something would still be in doubt once the missing fields were given. */
    private static boolean needsConfirmation(RunContext run) {
        if (run.reading().source() != null) {
            return true;
        }
        ReasonToAsk reason = run.reading().reasonToAsk();
        if (reason == null) {
            return false;
        }
        boolean aboutOneField = reason.isAboutAmount() || reason == ReasonToAsk.MASKED_NUMBER;
        return reason != ReasonToAsk.UNCLEAR_DIRECTION
                && !(aboutOneField && run.analysis().clearApartFromAmount());
    }
}
