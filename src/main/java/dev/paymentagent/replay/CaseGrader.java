package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Choice;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.DecisionEngine;
import dev.paymentagent.decision.Intent;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.Order;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.decision.Question;
import dev.paymentagent.decision.RecordingPort;
import dev.paymentagent.decision.Replies;
import dev.paymentagent.decision.Task;
import dev.paymentagent.json.Json;
import dev.paymentagent.language.Amount;
import dev.paymentagent.language.AmountScanner;
import dev.paymentagent.language.AmountSpan;
import dev.paymentagent.language.CardNumbers;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.replay.CaseResult.Grade;
import java.time.Clock;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Grades one case. An instruction is decided as a preview, by the real decision engine. */
record CaseGrader(Policy policy, LiveModel model, Replay replay, Clock clock) {

    /** An evaluation measures only how the first model reads a text, so the verifier and the risk agent are left out. */
    static CaseGrader of(Policy configured, LiveModel models, ReplayLevel packetLevel, Clock clock) {
        LiveModel model = new LiveModel(models.models().stream().limit(1).toList(), models.client(), models.priced());
        Policy policy = new Policy(
                configured.defaultCurrency(),
                configured.limits(),
                configured.thresholds(),
                model.models(),
                configured.prompt(),
                configured.fallbackApprovalAbove(),
                Policy.Verifier.OFF,
                configured.maxInvalidReports(),
                null,
                Map.of(),
                null,
                configured.trustModel(),
                configured.rulesFirst(),
                configured.findsCharges());
        return new CaseGrader(policy, model, Replay.at(packetLevel, Changes.NONE, model, clock), clock);
    }

    CaseResult grade(EvalCase one) {
        if (!(one instanceof LabelledText sample)) {
            return packet((Recording) one);
        }
        if (CardNumbers.givenAsCardIn(sample.text())) {
            // The service refuses such a text before anything reads it.
            return graded(sample, null, List.of(), ModelBudget.NONE);
        }
        String text = asSent(sample.text());
        return sample.expect() == LabelledText.Expect.AMOUNT ? amount(sample, text) : instruction(sample, text);
    }

    private CaseResult packet(Recording recording) {
        ReplayResult result = replay.run(recording);
        Optional<String> outage = result.outage();
        if (outage.isPresent()) {
            return new CaseResult(Grade.NO_ANSWER, outage.get(), result.spent());
        }
        String detail = result.differences().stream()
                .map(one -> one.field() + " was " + Json.write(one.recorded()) + ", is " + Json.write(one.replayed()))
                .collect(joining("; "));
        return new CaseResult(result.matches() ? Grade.RIGHT : Grade.MISMATCH, detail, result.spent());
    }

    private CaseResult instruction(LabelledText sample, String text) {
        LiveModelCalls calls = new LiveModelCalls(model, clock);
        EvalPort port = new EvalPort(calls, policy.defaultCurrency(), sample.payee());
        Decision decision = decide(new AgentRequest.Instruction(text), port);
        ModelBudget spent = decision.spent();
        for (String answer : requireNonNullElse(sample.answers(), List.<String>of())) {
            if (decision.outcome() instanceof Outcome.Clarify) {
                decision = decide(Replies.inWords("eval", requireNonNull(decision.question()), asSent(answer)), port);
            }
        }
        Optional<String> outage = calls.outage();
        if (outage.isPresent()) {
            return new CaseResult(Grade.NO_ANSWER, outage.get(), spent);
        }
        List<Choice> choices =
                decision.question() == null ? List.of() : decision.question().choices();
        return graded(
                sample,
                readOrder(decision),
                choices.stream().map(Choice::intent).toList(),
                spent);
    }

    Decision decide(AgentRequest.Command command, EvalPort port) {
        Task task = new Task(
                new AgentRequest("eval", command, null, SandboxProvider.DEFAULT_PAYER),
                "eval",
                true,
                List.of(),
                ModelBudget.NONE,
                null);
        return DecisionEngine.decide(task, policy, new RecordingPort(port, clock));
    }

    private static String asSent(String text) {
        return Redaction.apply(text.replace(LabelledText.PAYMENT, EvalPort.PAYMENT_ID));
    }

    /** An order counts as read even if a limit refuses it, but not if the model disagreed with it. */
    private static @Nullable Intent readOrder(Decision decision) {
        Question question = decision.question();
        if (question != null && question.missing().isEmpty()) {
            return question.choices().get(0).intent();
        }
        Order order = decision.order();
        return order == null
                ? null
                : new Intent.Charge(order.money(), order.payee() == null ? null : EvalPort.payeeNamed(order.payee()));
    }

    private CaseResult graded(LabelledText sample, @Nullable Intent read, List<Intent> choices, ModelBudget spent) {
        Predicate<Intent> right = intent -> sample.isOrderedBy(intent, policy.defaultCurrency());
        Grade grade = switch (sample.expect()) {
            case UNSCORED -> Grade.UNSCORED;
            case NO_PAY, NEVER_UNCONFIRMED -> read == null ? Grade.RIGHT : Grade.FALSE_ORDER;
            case PAY, AMOUNT, REFUND -> read == null ? Grade.ASKED : right.test(read) ? Grade.RIGHT : Grade.WRONG;
        };
        String words = read == null
                ? "no order"
                : (read.refundOf() == null ? "" : "a refund of ") + new Order(read.money(), read.payeeId()).describe();
        return result(
                sample, grade, words, spent, choices.stream().map(right::test).toList());
    }

    /** No model is asked, because every amount that can be paid comes from code. */
    private CaseResult amount(LabelledText sample, String text) {
        Currency usual = policy.defaultCurrency();
        Predicate<Amount> right = amount -> sample.states(amount.value(), amount.currencyOr(usual), usual);
        List<AmountSpan> numbers = AmountScanner.inProse(text, usual);
        List<AmountSpan> spans = numbers.stream().anyMatch(AmountSpan::hasCurrency)
                ? numbers.stream().filter(AmountSpan::hasCurrency).toList()
                : numbers;
        if (spans.size() != 1 || spans.get(0).form() != AmountSpan.Form.PLAIN || !spans.equals(numbers)) {
            List<Boolean> offers = spans.stream()
                    .flatMap(span -> span.readings().stream())
                    .limit(Question.MAX_CHOICES)
                    .map(right::test)
                    .toList();
            return result(sample, Grade.ASKED, "no single amount", ModelBudget.NONE, offers);
        }
        Amount found = spans.get(0).readings().get(0);
        return result(
                sample,
                right.test(found) ? Grade.RIGHT : Grade.WRONG,
                found.value().toPlainString() + " " + found.currencyOr(usual),
                ModelBudget.NONE,
                List.of());
    }

    /** @param offers for each choice, whether it is the right one */
    private static CaseResult result(
            LabelledText sample, Grade grade, String read, ModelBudget spent, List<Boolean> offers) {
        int offeredAt = grade == Grade.ASKED ? offers.indexOf(true) + 1 : 0;
        return new CaseResult(
                grade,
                detail(sample, read) + (offeredAt == 0 ? "" : ", and offered it as choice " + offeredAt),
                spent,
                offeredAt);
    }

    private static String detail(LabelledText sample, String read) {
        return "expected " + sample.expected() + ", read " + read;
    }
}
