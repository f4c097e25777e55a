package dev.paymentagent.replay;

import dev.paymentagent.run.Lookups;
import dev.paymentagent.run.ModelCall;
import dev.paymentagent.run.ModelReply;
import dev.paymentagent.run.Outside;
import dev.paymentagent.run.Question;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The outside of a replayed pass: the tape, the changed tool switches, and the live model if there is one. */
final class Playback implements Outside {
    private final Tape tape;
    private final Changes changes;
    private final @Nullable LiveModel live;
    private final Clock clock;
    private Duration elapsed = Duration.ZERO;
    private ModelReply.@Nullable Failure outage;

    Playback(Tape tape, Changes changes, @Nullable LiveModel live, Clock clock) {
        this.tape = tape;
        this.changes = changes;
        this.live = live;
        this.clock = clock;
    }

    @Override
    public <A> A ask(Question<A> question) {
        return question.answerType().cast(answerTo(question));
    }

    @Override
    public Duration elapsed() {
        return elapsed;
    }

    /** Why the live model's latest call got no answer, if it got none. */
    ModelReply.@Nullable Failure outage() {
        return outage;
    }

    private Object answerTo(Question<?> question) {
        if (live != null && question instanceof ModelCall call) {
            long startedAt = clock.millis();
            ModelReply reply = live.client().apply(call);
            elapsed = elapsed.plusMillis(Math.max(0, clock.millis() - startedAt));
            outage = LiveModel.outageIn(reply);
            return reply;
        }
        if (live != null && question instanceof Lookups.Circuit circuit && live.serves(circuit.name())) {
            return LiveModel.closed(circuit.name());
        }
        Pass.Answer answer = tape.answerTo(question);
        elapsed = elapsed.plus(answer.took());
        return answer.value() instanceof Lookups.ToolStates tools ? changes.applyTo(tools) : answer.value();
    }
}
