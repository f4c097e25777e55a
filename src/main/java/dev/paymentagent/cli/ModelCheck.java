package dev.paymentagent.cli;

import dev.paymentagent.agent.ChatModelClient;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.remote.Finding;
import dev.paymentagent.replay.Evaluation;
import dev.paymentagent.replay.LiveModel;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Has a model read one order through the real agent loop, with the configured prompt and limits. Nothing can be paid. */
final class ModelCheck {

    private static final String ORDER = "Process payment of 50 %s";

    /** The smallest limit that the Responses API takes. */
    private static final int SMALL_LIMIT = 16;

    /** A text of this length cannot fit the small limit. It stands in for a server that reports no usage. */
    private static final int OVERLONG_TEXT = 10 * SMALL_LIMIT;

    private final ChatModelClient chat;
    private final Policy policy;

    ModelCheck(ChatModelClient chat, Policy policy) {
        this.chat = chat;
        this.policy = policy.withModelFirst();
    }

    Finding run(Policy.Model model) {
        String subject = "model " + model.name();
        // This comes first, because a model with no limit may never finish the order.
        ModelReply limited = askForTooMuch(model);
        if (exceedsSmallLimit(limited)) {
            return Finding.fail(
                    subject,
                    "The server ignores the limit on output tokens, so no budget holds. Use chat completions, and set "
                            + (isFirst(model) ? "payments.agent" : "payments.agent.fallback-model")
                            + ".token-limit-field to the name that it reads: max_tokens or max_completion_tokens.");
        }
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
        if (agreed && limited.failure() != null) {
            return Finding.warn(
                    subject,
                    "It called process_payment correctly, but its token limit could not be tested. "
                            + limited.failure().detail());
        }
        if (agreed) {
            return Finding.ok(subject, "It called process_payment correctly in " + took + ".");
        }
        if (replies.stream().anyMatch(ModelCheck::hasCallAsText)) {
            return Finding.fail(
                    subject,
                    "The server returns tool calls as text, which is never run. Give the server a chat template or a tool parser that fits the model.");
        }
        return last.calls().isEmpty()
                ? Finding.fail(
                        subject,
                        "It called no tool. Turn on tool calling in the server, or choose a model that has it.")
                : Finding.fail(
                        subject,
                        "It calls tools, but did not propose a plain order as it was written. Choose a stronger model.");
    }

    private static boolean hasCallAsText(ModelReply reply) {
        return reply.calls().isEmpty()
                && reply.text().contains(Tool.PROCESS_PAYMENT.toolName())
                && reply.text().contains("amount");
    }

    /** Asks for a longer answer than a small limit allows. */
    private ModelReply askForTooMuch(Policy.Model model) {
        return chat.ask(new ModelCall(
                model.circuit(),
                model.name(),
                "check",
                "You count.",
                "Write the numbers from one to thirty in words, separated by commas.",
                List.of(),
                List.of(),
                SMALL_LIMIT,
                Duration.ZERO,
                policy.longestRun()));
    }

    private static boolean exceedsSmallLimit(ModelReply reply) {
        return reply.usage() == null
                ? reply.text().length() > OVERLONG_TEXT
                : reply.usage().outputTokens() > 2 * SMALL_LIMIT;
    }

    private static boolean isFirst(Policy.Model model) {
        return model.circuit().equals(CircuitSnapshot.CHAT_MODEL);
    }

    private static String remedyFor(ModelReply.Failure failure, Policy.Model model) {
        String address = isFirst(model) ? "spring.ai.openai.base-url" : "payments.agent.fallback-model.base-url";
        return switch (failure.cause()) {
            case TIMEOUT -> " For a slow or thinking model, raise payments.agent.model-timeout and .max-duration.";
            case UNREACHABLE, MALFORMED, SERVER_ERROR -> " Check the server at " + address + ".";
            case RATE_LIMITED -> " Try again shortly, or raise the account's limit.";
            default -> "";
        };
    }
}
