package dev.paymentagent.decision;

import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Rail;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a circuit before a call is made through it. Nothing is cached. */
final class Preflight {

    enum Criticality {
        /** The run cannot go on without the service. */
        CRITICAL,
        /** The run has a fallback for the service. */
        REPLACEABLE
    }

    enum Action {
        PROCEED,
        WAIT,
        FALLBACK
    }

    private record Check(String service, Criticality criticality, Action action) {}

    private Preflight() {}

    static boolean mayCall(RunContext run, String service) {
        return read(run, service, Criticality.REPLACEABLE).admitting();
    }

    static Optional<Outcome> paymentServiceRefusal(RunContext run) {
        CircuitSnapshot circuit = read(run, CircuitSnapshot.PAYMENT_SERVICE, Criticality.CRITICAL);
        return circuit.admitting() || holdsDuringOutage(run) || run.request().mayWait() || mayGoByBank(run)
                ? Optional.empty()
                : Optional.of(refuse(run, circuit));
    }

    /** The last check before a payment. Deciding may have taken a long time, so the circuit is read again. */
    static Outcome beforePaying(RunContext run, Outcome.Payable proposal) {
        if (proposal instanceof Outcome.Hold) {
            return proposal;
        }
        if (run.outOfTime()) {
            return RunSummary.outOfTime(run);
        }
        if (run.request().railOf(proposal.intent()) == Rail.BANK) {
            return proposal;
        }
        CircuitSnapshot circuit = read(run, CircuitSnapshot.PAYMENT_SERVICE, Criticality.CRITICAL);
        if (circuit.admitting()) {
            return ReportVerifier.verify(run, circuit, proposal);
        }
        if (run.request().mayWait()) {
            if (run.request().payAt() == null) {
                run.fallBack(Fallbacks.WAIT_FOR_PROVIDER);
            }
            return proposal;
        }
        if (!holdsDuringOutage(run)) {
            return refuse(run, circuit);
        }
        // A budget or a duplicate may still hold it, which only the commit can tell.
        run.fallBack(Fallbacks.APPROVAL_ONLY);
        return proposal;
    }

    /** A bank payment needs no provider. Only the whole reading can tell the rail, so this looks at who may be meant. */
    private static boolean mayGoByBank(RunContext run) {
        AgentRequest.Command command = run.request().command();
        if (!run.request().mayUseBank() || command instanceof AgentRequest.Refund) {
            return false;
        }
        if (command instanceof AgentRequest.Confirmation confirmation) {
            return run.request().railOf(confirmation.choice().intent()) == Rail.BANK;
        }
        Stream<Payee> named = command instanceof Order order
                ? Stream.ofNullable(order.payee()).flatMap(name -> run.payeesNamed(name).stream())
                : run.mentionedPayees().stream();
        Stream<Payee> known = command instanceof AgentRequest.Answer answer
                ? Replies.payeesShownBy(answer.question())
                : Stream.ofNullable(run.document())
                        .flatMap(document -> document.payees().stream())
                        .flatMap(id -> run.payeeWithId(id).stream());
        return Stream.concat(named, known).anyMatch(payee -> payee.bankAccount() != null);
    }

    private static boolean holdsDuringOutage(RunContext run) {
        return run.request().details().holdDuringOutage();
    }

    private static CircuitSnapshot read(RunContext run, String service, Criticality criticality) {
        CircuitSnapshot circuit = run.ask(new Lookups.Circuit(service));
        Action ifOpen = criticality == Criticality.CRITICAL ? Action.WAIT : Action.FALLBACK;
        run.record("preflight", new Check(service, criticality, circuit.admitting() ? Action.PROCEED : ifOpen));
        return circuit;
    }

    private static Outcome refuse(RunContext run, CircuitSnapshot circuit) {
        run.fallBack(Fallbacks.failClosed());
        return Outcome.circuitOpen(circuit.retryAfter());
    }
}
