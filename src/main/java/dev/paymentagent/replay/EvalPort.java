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

/** Answers the engine during an evaluation. There are no earlier payments, every circuit is closed, and every payee exists. */
final class EvalPort implements DecisionPort {
    private final LiveModelCalls model;
    private final List<Payee> payees = new ArrayList<>();

    EvalPort(LiveModelCalls model) {
        this.model = model;
    }

    @Override
    public Duration elapsed() {
        return model.elapsed();
    }

    @Override
    public Object answer(Query<?> query) {
        if (query instanceof Lookups.Tools) {
            return new Lookups.ToolStates(List.of());
        } else if (query instanceof Lookups.Payees lookup) {
            return new Lookups.PayeeMatches(lookup.anywhere() ? List.of() : List.of(payee(lookup.words())));
        } else if (query instanceof Lookups.Payments) {
            return new Lookups.PaymentMatches(List.of(), false);
        } else if (query instanceof Lookups.Allowance) {
            return new Lookups.Standing(BigDecimal.ZERO, null);
        } else if (query instanceof Lookups.Circuit circuit) {
            return LiveModelCalls.closed(circuit.name());
        }
        return model.ask((ModelCall) query);
    }

    /** An unknown payee would end the run in a question, before the model's choice of payee was checked. */
    private Payee payee(String name) {
        payees.add(new Payee(name, name, List.of(), "eval"));
        return payees.stream()
                .filter(known -> known.name().equals(name) || LabelledText.samePayee(known.name(), name))
                .findFirst()
                .orElseThrow();
    }
}
