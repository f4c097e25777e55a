package dev.paymentagent.replay;

import dev.paymentagent.agent.api.DecisionPort;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.ModelCall;
import dev.paymentagent.agent.api.Query;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The outside of a replayed pass: the tape, the changed tool switches, and the live model if there is one. */
final class ReplayPort implements DecisionPort {
    private final RecordedAnswers recordedAnswers;
    private final Changes changes;
    private final @Nullable LiveAnswers live;
    private Duration recordedTime = Duration.ZERO;

    ReplayPort(RecordedAnswers recordedAnswers, Changes changes, @Nullable LiveAnswers live) {
        this.recordedAnswers = recordedAnswers;
        this.changes = changes;
        this.live = live;
    }

    @Override
    public <A> A ask(Query<A> question) {
        return question.answerType().cast(answerTo(question));
    }

    @Override
    public Duration elapsed() {
        return live == null ? recordedTime : recordedTime.plus(live.elapsed());
    }

    private Object answerTo(Query<?> question) {
        if (live != null && question instanceof ModelCall call) {
            return live.ask(call);
        }
        if (live != null && question instanceof Lookups.Circuit circuit && live.serves(circuit.name())) {
            return LiveAnswers.closed(circuit.name());
        }
        Pass.Answer answer = recordedAnswers.answerTo(question);
        recordedTime = recordedTime.plus(answer.took());
        return answer.value() instanceof Lookups.ToolStates tools ? changes.applyTo(tools) : answer.value();
    }
}
