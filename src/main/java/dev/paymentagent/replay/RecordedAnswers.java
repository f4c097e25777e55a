package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.decision.AgentCall;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.Query;
import dev.paymentagent.json.Json;
import dev.paymentagent.replay.RecordedDecision.Answer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Answers the queries of a replay from the recording. */
final class RecordedAnswers {
    /** The replay asked something that the recorded run never asked. */
    static final class MissingException extends RuntimeException {
        MissingException(Query<?> query) {
            super(describe(query), null, false, false);
        }

        private static String describe(Query<?> query) {
            if (query instanceof ModelCall call) {
                return "model_call to %s on turn %d"
                        .formatted(call.circuit(), call.history().size() + 1);
            }
            return query.eventType() + " " + Json.write(query);
        }
    }

    private final Map<Object, Deque<Answer>> unused = new HashMap<>();
    private final Map<Object, Answer> latest = new HashMap<>();

    private RecordedAnswers() {}

    /** Takes the later decisions too, because a replay that no longer pauses needs the answers from after the pause. */
    static RecordedAnswers of(List<RecordedDecision> decisions) {
        RecordedAnswers answers = new RecordedAnswers();
        decisions.stream()
                .flatMap(decision -> decision.answers().stream())
                .forEach(answer -> answers.unused
                        .computeIfAbsent(keyOf(answer.query()), key -> new ArrayDeque<>())
                        .add(answer));
        return answers;
    }

    boolean has(Query<?> query) {
        Object key = keyOf(query);
        return !unused.getOrDefault(key, new ArrayDeque<>()).isEmpty()
                || (query instanceof Lookups.Lookup && latest.containsKey(key));
    }

    /** Equal queries get their answers in the recorded order. An extra look-up gets the last answer again. */
    Answer answerTo(Query<?> query) {
        Object key = keyOf(query);
        Answer next = unused.getOrDefault(key, new ArrayDeque<>()).poll();
        if (next != null) {
            latest.put(key, next);
            return query instanceof ModelCall call ? within(call, next) : next;
        }
        Answer last = latest.get(key);
        if (last == null || !(query instanceof Lookups.Lookup)) {
            throw new MissingException(query);
        }
        return new Answer(query, last.value(), Duration.ZERO);
    }

    /** Remote calls are matched without their prompts and timeouts, which may have changed since the recording. */
    private static Object keyOf(Query<?> query) {
        if (query instanceof ModelCall call) {
            return List.of(call.circuit(), call.history().size(), call.tools().isEmpty());
        }
        return query instanceof AgentCall call
                ? Arrays.asList(call.agent(), call.kind(), call.money(), call.payee())
                : query;
    }

    /** What the recorded answer would have been under this call's timeout and token limit. */
    private static Answer within(ModelCall call, Answer recorded) {
        ModelCall original = (ModelCall) recorded.query();
        ModelReply reply = (ModelReply) recorded.value();
        Duration allowed = call.timeout().plus(call.delay());
        int timeoutChange = call.timeout().compareTo(original.timeout());
        if (timeoutChange < 0 && recorded.took().compareTo(allowed) > 0) {
            return new Answer(call, ModelReply.failed(ModelReply.Cause.TIMEOUT, "It took too long."), allowed);
        }
        long output = reply.usage() == null ? 0 : reply.usage().outputTokens();
        boolean timedOut = reply.failedWith(ModelReply.Cause.TIMEOUT);
        boolean cutShort = reply.truncated() || output == original.maxOutputTokens();
        if ((timedOut && timeoutChange > 0) || (cutShort && call.maxOutputTokens() > original.maxOutputTokens())) {
            throw new MissingException(call);
        }
        if (call.maxOutputTokens() < Math.min(output, original.maxOutputTokens())) {
            ModelReply.Usage usage =
                    new ModelReply.Usage(requireNonNull(reply.usage()).inputTokens(), call.maxOutputTokens());
            return new Answer(call, new ModelReply(reply.text(), reply.calls(), usage, true, null), recorded.took());
        }
        return recorded;
    }
}
