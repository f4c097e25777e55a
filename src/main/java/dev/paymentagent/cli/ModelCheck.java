package dev.paymentagent.cli;

import dev.paymentagent.agent.ChatModelClient;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.remote.Finding;
import dev.paymentagent.replay.Evaluation;
import dev.paymentagent.replay.LiveModel;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Has a model read one order through the real agent loop, with the configured prompt and limits. Nothing can be paid. */
final class ModelCheck {

    private static final String ORDER = "Process payment of 50 %s";

    private final ChatModelClient chat;
    private final Policy policy;

    ModelCheck(ChatModelClient chat, Policy policy) {
        this.chat = chat;
        this.policy = policy.withModelFirst();
    }

    Finding run(Policy.Model model) {
        String subject = "model " + model.name();
        List<ModelReply> replies = new ArrayList<>();
        LiveModel recorded = new LiveModel(
                List.of(model),
                call -> {
                    replies.add(chat.ask(call));
                    return replies.get(replies.size() - 1);
                },
                (circuit, name) -> model);
        long startedAt = System.nanoTime();
        Decision decision =
                Evaluation.decide(ORDER.formatted(policy.defaultCurrency()), policy, recorded, Clock.systemUTC());
        String took = String.format(Locale.ROOT, "%.1f s", (System.nanoTime() - startedAt) / 1e9);
        if (replies.isEmpty()) {
            return Finding.fail(
                    subject, "The budget does not cover one call. Raise payments.agent.max-cost-usd and .max-tokens.");
        }
        ModelReply last = replies.get(replies.size() - 1);
        ModelReply.Failure failure = last.failure();
        if (failure != null) {
            return Finding.fail(subject, failure.detail() + remedyFor(failure, model));
        }
        boolean agreed = decision.order() != null
                && last.calls().stream().anyMatch(call -> call.name().equals(Tool.PROCESS_PAYMENT.toolName()));
        if (replies.stream().anyMatch(ModelReply::truncated)) {
            String remedy = "Raise payments.agent.max-output-tokens, or turn the model's thinking off.";
            return agreed
                    ? Finding.warn(
                            subject, "It called process_payment only after it had once run out of tokens. " + remedy)
                    : Finding.fail(subject, "It ran out of tokens. " + remedy);
        }
        if (agreed) {
            return Finding.ok(subject, "It called process_payment correctly in " + took + ".");
        }
        return last.calls().isEmpty()
                ? Finding.fail(
                        subject,
                        "It called no tool. Turn on tool calling in the server, or choose a model that has it.")
                : Finding.fail(
                        subject,
                        "It calls tools, but did not propose a plain order as it was written. Choose a stronger model.");
    }

    private static String remedyFor(ModelReply.Failure failure, Policy.Model model) {
        String address = model.circuit().equals(CircuitSnapshot.CHAT_MODEL)
                ? "spring.ai.openai.base-url"
                : "payments.agent.fallback-model.base-url";
        return switch (failure.cause()) {
            case TIMEOUT -> " For a slow or thinking model, raise payments.agent.model-timeout and .max-duration.";
            case UNREACHABLE, MALFORMED, SERVER_ERROR -> " Check the server at " + address + ".";
            case RATE_LIMITED -> " Try again shortly, or raise the account's limit.";
            default -> "";
        };
    }
}
