package dev.paymentagent.replay;

import dev.paymentagent.decision.DecisionPort;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.Query;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Answers the engine during a replay: from the live model if there is one, and otherwise from the recording. */
final class ReplayPort implements DecisionPort {
    private final RecordedAnswers recordedAnswers;
    private final Changes changes;
    private final @Nullable LiveModelCalls live;
    private final Assumptions assumptions;
    private Duration recordedTime = Duration.ZERO;

    ReplayPort(
            RecordedAnswers recordedAnswers, Changes changes, @Nullable LiveModelCalls live, Assumptions assumptions) {
        this.assumptions = assumptions;
        this.recordedAnswers = recordedAnswers;
        this.changes = changes;
        this.live = live;
    }

    @Override
    public Duration elapsed() {
        return live == null ? recordedTime : recordedTime.plus(live.elapsed());
    }

    @Override
    public Object answer(Query<?> query) {
        // A document's text is not recorded, so no model can read it again.
        if (live != null && query instanceof ModelCall call && call.attachment() == null) {
            return live.ask(call);
        }
        if (live != null && query instanceof Lookups.Circuit circuit && live.serves(circuit.name())) {
            return LiveModelCalls.closed(circuit.name());
        }
        // What a model or an agent would have said under other settings cannot be assumed.
        boolean mayAssume = live != null || query instanceof Lookups.Lookup || changes.equals(Changes.NONE);
        RecordedDecision.Answer answer = !mayAssume || recordedAnswers.has(query)
                ? recordedAnswers.answerTo(query)
                : new RecordedDecision.Answer(query, assumptions.answer(query), Duration.ZERO);
        recordedTime = recordedTime.plus(answer.took());
        return answer.value() instanceof Lookups.ToolStates tools ? changes.applyTo(tools) : answer.value();
    }
}
