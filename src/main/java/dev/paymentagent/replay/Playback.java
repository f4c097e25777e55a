package dev.paymentagent.replay;

import dev.paymentagent.run.Lookups;
import dev.paymentagent.run.ModelCall;
import dev.paymentagent.run.Outside;
import dev.paymentagent.run.Question;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The outside of a replayed pass: the tape, the changed tool switches, and the live model if there is one. */
final class Playback implements Outside {
    private final Tape tape;
    private final Changes changes;
    private final @Nullable LiveAnswers live;
    private Duration recordedTime = Duration.ZERO;

    Playback(Tape tape, Changes changes, @Nullable LiveAnswers live) {
        this.tape = tape;
        this.changes = changes;
        this.live = live;
    }

    @Override
    public <A> A ask(Question<A> question) {
        return question.answerType().cast(answerTo(question));
    }

    @Override
    public Duration elapsed() {
        return live == null ? recordedTime : recordedTime.plus(live.elapsed());
    }

    private Object answerTo(Question<?> question) {
        if (live != null && question instanceof ModelCall call) {
            return live.ask(call);
        }
        if (live != null && question instanceof Lookups.Circuit circuit && live.serves(circuit.name())) {
            return LiveAnswers.closed(circuit.name());
        }
        Pass.Answer answer = tape.answerTo(question);
        recordedTime = recordedTime.plus(answer.took());
        return answer.value() instanceof Lookups.ToolStates tools ? changes.applyTo(tools) : answer.value();
    }
}
