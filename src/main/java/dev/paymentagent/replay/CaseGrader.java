package dev.paymentagent.replay;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.RecordingPort;
import dev.paymentagent.agent.api.Task;
import dev.paymentagent.agent.core.DecisionEngine;
import dev.paymentagent.agent.language.Amount;
import dev.paymentagent.agent.language.CardNumbers;
import dev.paymentagent.agent.language.OrderReader;
import dev.paymentagent.agent.language.Redaction;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.replay.CaseResult.Grade;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Json;
import java.time.Clock;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
                configured.rulesVersion());
        return new CaseGrader(policy, model, Replay.at(packetLevel, Changes.NONE, model, clock), clock);
    }

    CaseResult grade(EvalCase one) {
        if (!(one instanceof LabelledText sample)) {
            return packet((Recording) one);
        }
        if (CardNumbers.givenAsCardIn(sample.text())) {
            // The service refuses such a text before anything reads it.
            return order(sample, null, Budget.NONE);
        }
        String text = Redaction.apply(sample.text());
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
        LiveModelCalls answers = new LiveModelCalls(model, clock);
        Decision decision = decide(text, answers);
        return answers.outage()
                .map(why -> new CaseResult(Grade.NO_ANSWER, why, decision.spent()))
                .orElseGet(() -> order(sample, agreedOrder(decision), decision.spent()));
    }

    Decision decide(String text, LiveModelCalls answers) {
        Task task = new Task(
                new AgentRequest("eval", new AgentRequest.Instruction(text), null, SandboxProvider.DEFAULT_PAYER),
                "eval",
                true,
                List.of(),
                Budget.NONE,
                null);
        return DecisionEngine.decide(task, policy, new RecordingPort(new EvalPort(answers), clock));
    }

    /** A decision holds the grammar's order even if the model disagreed with it. Such an order does not count as read. */
    private static @Nullable Order agreedOrder(Decision decision) {
        Outcome outcome = decision.outcome();
        boolean disputed =
                decision.trips().stream().anyMatch(trip -> trip.name().equals("output:grounding"));
        boolean reachedPolicy = outcome instanceof Outcome.Payable || outcome.code() == ErrorCode.POLICY_DENIED;
        return disputed && !reachedPolicy ? null : decision.order();
    }

    private CaseResult order(LabelledText sample, @Nullable Order order, Budget spent) {
        Grade grade = switch (sample.expect()) {
            case UNSCORED -> Grade.UNSCORED;
            case NO_PAY -> order == null ? Grade.RIGHT : Grade.FALSE_ORDER;
            case PAY, AMOUNT -> order == null ? Grade.ASKED : agrees(sample, order) ? Grade.RIGHT : Grade.WRONG;
        };
        return new CaseResult(grade, detail(sample, order == null ? "no order" : order.describe()), spent);
    }

    private boolean agrees(LabelledText sample, Order order) {
        return sample.states(order.money().amount(), order.money().currency(), policy.defaultCurrency())
                && sample.names(order.payee());
    }

    /** No model is asked, because the amount of a payment always comes from the grammar. */
    private CaseResult amount(LabelledText sample, String text) {
        Amount found = OrderReader.read(text, policy.defaultCurrency()).amount();
        if (found == null) {
            return new CaseResult(Grade.ASKED, detail(sample, "no single amount"), Budget.NONE);
        }
        Currency currency = found.currencyOr(policy.defaultCurrency());
        return new CaseResult(
                sample.states(found.value(), currency, policy.defaultCurrency()) ? Grade.RIGHT : Grade.WRONG,
                detail(sample, found.value().toPlainString() + " " + currency),
                Budget.NONE);
    }

    private static String detail(LabelledText sample, String read) {
        return "expected " + sample.expected() + ", read " + read;
    }
}
