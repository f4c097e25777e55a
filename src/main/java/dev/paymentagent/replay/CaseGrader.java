package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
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
import tools.jackson.databind.node.MissingNode;

/** Marks one case. An instruction is decided as a preview is, by the real decider. */
final class CaseGrader {
    private final Policy policy;
    private final LiveModel model;
    private final Replay replay;
    private final Clock clock;

    CaseGrader(Policy configured, LiveModel model, Level packetLevel, Clock clock) {
        this.model = model.firstOnly();
        this.replay = Replay.at(packetLevel, MissingNode.getInstance(), this.model, clock);
        this.clock = clock;
        // The verifier and the risk agent judge an order once it is read, and reading is what is measured.
        this.policy = new Policy(
                configured.defaultCurrency(),
                configured.limits(),
                configured.thresholds(),
                this.model.models(),
                configured.prompt(),
                configured.fallbackApprovalAbove(),
                Policy.Verifier.OFF,
                configured.maxInvalidReports(),
                null,
                Map.of(),
                configured.rulesVersion());
    }

    CaseResult mark(EvalFile.Case one) {
        if (one.recording() != null) {
            return packet(one.recording());
        }
        EvalCase sample = requireNonNull(one.sample());
        if (CardNumbers.givenAsCardIn(sample.text())) {
            // The service refuses such a text before anything reads it.
            return order(sample, null, Budget.NONE);
        }
        String text = Redaction.apply(sample.text());
        return sample.expect() == EvalCase.Expect.AMOUNT ? amount(sample, text) : instruction(sample, text);
    }

    private CaseResult packet(Recording recording) {
        ReplayResult result = replay.run(recording);
        Optional<String> outage = result.outage();
        if (outage.isPresent()) {
            return new CaseResult(Grade.NO_ANSWER, outage.get(), result.spent());
        }
        String detail = result.differences().stream()
                .map(one -> one.field() + " was " + Json.MAPPER.writeValueAsString(one.recorded()) + ", is "
                        + Json.MAPPER.writeValueAsString(one.replayed()))
                .collect(joining("; "));
        return new CaseResult(result.matches() ? Grade.RIGHT : Grade.MISMATCH, detail, result.spent());
    }

    private CaseResult instruction(EvalCase sample, String text) {
        LiveAnswers answers = new LiveAnswers(model, clock);
        Decision decision = decide(text, answers);
        return answers.outage()
                .map(why -> new CaseResult(Grade.NO_ANSWER, why, decision.spent()))
                .orElseGet(() -> order(sample, agreedOrder(decision), decision.spent()));
    }

    Decision decide(String text, LiveAnswers answers) {
        Task task = new Task(
                new AgentRequest("eval", new AgentRequest.Instruction(text), null, SandboxProvider.DEFAULT_PAYER),
                "eval",
                true,
                List.of(),
                Budget.NONE,
                null);
        return DecisionEngine.decide(task, policy, new RecordingPort(new EvalPort(answers), clock));
    }

    /** The grammar's order stays in a decision even when the model named another payee, and never put that right. */
    private static @Nullable Order agreedOrder(Decision decision) {
        Outcome ruling = decision.outcome();
        boolean disputed =
                decision.trips().stream().anyMatch(trip -> trip.name().equals("output:grounding"));
        boolean reachedPolicy = ruling instanceof Outcome.Payable || ruling.code() == ErrorCode.POLICY_DENIED;
        return disputed && !reachedPolicy ? null : decision.order();
    }

    private CaseResult order(EvalCase sample, @Nullable Order order, Budget spent) {
        Grade grade = switch (sample.expect()) {
            case UNSCORED -> Grade.UNSCORED;
            case NO_PAY -> order == null ? Grade.RIGHT : Grade.FALSE_ORDER;
            case PAY, AMOUNT -> order == null ? Grade.ASKED : agrees(sample, order) ? Grade.RIGHT : Grade.WRONG;
        };
        return new CaseResult(
                grade, detail(sample, order == null ? "no order" : DecisionSummary.describe(order)), spent);
    }

    private boolean agrees(EvalCase sample, Order order) {
        return sample.states(order.money().amount(), order.money().currency(), policy.defaultCurrency())
                && sample.names(order.payee());
    }

    /** No model is asked: whoever proposes a payment, its amount is the one that the grammar finds. */
    private CaseResult amount(EvalCase sample, String text) {
        Amount found = OrderReader.read(text, policy.defaultCurrency()).amount();
        if (found == null) {
            return new CaseResult(Grade.ASKED, detail(sample, "no single amount"), Budget.NONE);
        }
        Currency currency = requireNonNullElse(found.currency(), policy.defaultCurrency());
        return new CaseResult(
                sample.states(found.value(), currency, policy.defaultCurrency()) ? Grade.RIGHT : Grade.WRONG,
                detail(sample, found.value().toPlainString() + " " + currency),
                Budget.NONE);
    }

    private static String detail(EvalCase sample, String read) {
        return "expected " + sample.expected() + ", read " + read;
    }
}
