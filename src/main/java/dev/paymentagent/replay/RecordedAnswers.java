package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.AgentCall;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.ModelCall;
import dev.paymentagent.agent.api.ModelReply;
import dev.paymentagent.agent.api.Query;
import dev.paymentagent.support.Json;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The recorded answers that a pass can draw on. */
final class RecordedAnswers {
    /** The replay has left the recorded path, and nothing says what the outside would have answered. */
    static final class MissingException extends RuntimeException {
        MissingException(Query<?> question) {
            super(describe(question), null, false, false);
        }

        private static String describe(Query<?> question) {
            return question.eventType() + " "
                    + (question instanceof ModelCall call
                            ? "to " + call.circuit() + " on turn "
                                    + (call.history().size() + 1)
                            : Json.write(question));
        }
    }

    private final Map<Object, Deque<Pass.Answer>> unused = new HashMap<>();
    private final Map<Object, Pass.Answer> latest = new HashMap<>();

    /** Later passes hold what the run went on to learn, which a pass that no longer pauses needs. */
    RecordedAnswers(List<Pass> passes) {
        passes.stream()
                .flatMap(pass -> pass.answers().stream())
                .forEach(answer -> unused.computeIfAbsent(keyOf(answer.question()), key -> new ArrayDeque<>())
                        .add(answer));
    }

    /** Equal questions get their answers in the recorded order. A look-up made once more gets its last answer again. */
    Pass.Answer answerTo(Query<?> question) {
        Object key = keyOf(question);
        Pass.Answer next = unused.getOrDefault(key, new ArrayDeque<>()).poll();
        if (next != null) {
            latest.put(key, next);
            return question instanceof ModelCall call ? within(call, next) : next;
        }
        Pass.Answer last = latest.get(key);
        if (last == null || !(question instanceof Lookups.Lookup)) {
            throw new MissingException(question);
        }
        return new Pass.Answer(question, last.value(), Duration.ZERO);
    }

    /** Remote calls are matched without their wording and their timeouts, which today's code may have changed. */
    private static Object keyOf(Query<?> question) {
        if (question instanceof ModelCall call) {
            return List.of(call.circuit(), call.history().size(), call.tools().isEmpty());
        }
        return question instanceof AgentCall call
                ? Arrays.asList(call.agent(), call.kind(), call.money(), call.payee())
                : question;
    }

    /** What the recorded answer would have been under this call's timeout and token limit. */
    private static Pass.Answer within(ModelCall call, Pass.Answer recorded) {
        ModelCall then = (ModelCall) recorded.question();
        ModelReply reply = (ModelReply) recorded.value();
        Duration allowed = call.timeout().plus(call.delay());
        int patience = call.timeout().compareTo(then.timeout());
        if (patience < 0 && recorded.took().compareTo(allowed) > 0) {
            return new Pass.Answer(call, ModelReply.failed(ModelReply.Cause.TIMEOUT, "It took too long."), allowed);
        }
        long output = reply.usage() == null ? 0 : reply.usage().outputTokens();
        boolean timedOut = reply.failure() != null && reply.failure().cause() == ModelReply.Cause.TIMEOUT;
        boolean cutShort = reply.truncated() || output == then.maxOutputTokens();
        if ((timedOut && patience > 0) || (cutShort && call.maxOutputTokens() > then.maxOutputTokens())) {
            throw new MissingException(call);
        }
        if (call.maxOutputTokens() < Math.min(output, then.maxOutputTokens())) {
            ModelReply.Usage usage =
                    new ModelReply.Usage(requireNonNull(reply.usage()).inputTokens(), call.maxOutputTokens());
            return new Pass.Answer(
                    call, new ModelReply(reply.text(), reply.calls(), usage, true, null), recorded.took());
        }
        return recorded;
    }
}
