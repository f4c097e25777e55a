package dev.paymentagent.replay;

import dev.paymentagent.agent.api.DecisionPort;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.ModelCall;
import dev.paymentagent.agent.api.Query;
import dev.paymentagent.payment.Payee;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The outside of an instruction under evaluation: no payments, closed circuits, any payee, and the live model. */
final class EvalPort implements DecisionPort {
    private final LiveAnswers model;
    private final List<Payee> payees = new ArrayList<>();

    EvalPort(LiveAnswers model) {
        this.model = model;
    }

    @Override
    public <A> A ask(Query<A> question) {
        return question.answerType().cast(answerTo(question));
    }

    @Override
    public Duration elapsed() {
        return model.elapsed();
    }

    private Object answerTo(Query<?> question) {
        if (question instanceof Lookups.Tools) {
            return new Lookups.ToolStates(List.of());
        } else if (question instanceof Lookups.Payees lookup) {
            return new Lookups.PayeeMatches(lookup.anywhere() ? List.of() : List.of(payee(lookup.words())));
        } else if (question instanceof Lookups.Payments) {
            return new Lookups.PaymentMatches(List.of(), false);
        } else if (question instanceof Lookups.Allowance) {
            return new Lookups.Standing(BigDecimal.ZERO, null);
        } else if (question instanceof Lookups.Circuit circuit) {
            return LiveAnswers.closed(circuit.name());
        }
        return model.ask((ModelCall) question);
    }

    /** An unknown payee would end the run in a question, before the model's choice of payee was checked. */
    private Payee payee(String name) {
        payees.add(new Payee(name, name, List.of(), "eval"));
        return payees.stream()
                .filter(known -> known.name().equals(name) || EvalCase.samePayee(known.name(), name))
                .findFirst()
                .orElseThrow();
    }
}
