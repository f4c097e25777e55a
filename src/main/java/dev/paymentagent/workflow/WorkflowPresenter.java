package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.processing.EventResponse;
import dev.paymentagent.processing.PaymentMessages;
import dev.paymentagent.processing.ResponseFactory;
import dev.paymentagent.run.Run;
import dev.paymentagent.workflow.WorkflowResponse.StepResponse;
import dev.paymentagent.workflow.WorkflowResponse.StepRollback;
import dev.paymentagent.workflow.WorkflowResponse.WaitingFor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Builds the API's view of a workflow. Everything that it says about money is read from the ledger. */
@Component
class WorkflowPresenter {

    private final WorkflowRepository workflows;
    private final WorkflowEventRepository events;
    private final StepPayments payments;
    private final PaymentMessages messages;
    private final ResponseFactory responses;
    private final RollbackService rollbacks;

    WorkflowPresenter(
            WorkflowRepository workflows,
            WorkflowEventRepository events,
            StepPayments payments,
            PaymentMessages messages,
            ResponseFactory responses,
            RollbackService rollbacks) {
        this.workflows = workflows;
        this.events = events;
        this.payments = payments;
        this.messages = messages;
        this.responses = responses;
        this.rollbacks = rollbacks;
    }

    WorkflowResponse present(Workflow workflow) {
        return present(workflow, workflow.rollbackRequested() ? rollbacks.progressOf(workflow) : null);
    }

    WorkflowResponse present(Rollback rollback) {
        return present(rollback.workflow(), rollback);
    }

    private WorkflowResponse present(Workflow workflow, @Nullable Rollback rollback) {
        List<StepResponse> steps = new ArrayList<>();
        List<Payment> made = new ArrayList<>();
        for (Step step : workflow.steps().all()) {
            Optional<Run> run = payments.runOf(step);
            Optional<Payment> payment = run.flatMap(payments::paymentOf);
            payment.ifPresent(made::add);
            steps.add(step(step, run, payment));
        }
        return new WorkflowResponse(
                workflow.id(),
                workflow.caller(),
                workflow.status(),
                workflow.createdAt(),
                charged(steps),
                rollback == null ? workflow.ended() : rollback.isFinal(),
                workflow.pausedUntil(),
                waitingFor(workflow, steps),
                workflow.budget(),
                workflows.spent(workflow.id()),
                workflow.steps().trips(),
                steps,
                events.of(workflow.id()).stream().map(EventResponse::of).toList(),
                RollbackService.tokenOf(workflow, made),
                rollback == null ? null : rollback.isComplete(),
                rollback == null
                        ? null
                        : rollback.entries().stream().map(this::entry).toList());
    }

    private StepResponse step(Step step, Optional<Run> run, Optional<Payment> payment) {
        Optional<String> message = payment.map(messages::messageOf)
                .or(() -> Optional.ofNullable(step.message()))
                .or(() -> run.map(Run::decision)
                        .map(decision -> decision.outcome().message()));
        return new StepResponse(
                step.id(),
                step.after(),
                step.checkedRequest() == null
                        ? null
                        : step.checkedRequest().request().goal(),
                step.status(),
                run.map(Run::outcome).orElse(null),
                payment.map(made -> made.status().charged()).orElse(Charged.NO),
                step.runId(),
                payment.map(Payment::id).orElse(null),
                payment.map(made -> made.refunds().total().amount()).orElse(null),
                payment.map(made -> made.summary().refundable().amount()).orElse(null),
                payment.map(made -> made.terms().money().currency()).orElse(null),
                message.orElse(null),
                step.skippedBecause(),
                payment.map(WorkflowPresenter::waitingFor)
                        .orElse(run.filter(Run::paused).isPresent() ? WaitingFor.PERSON : null));
    }

    private static @Nullable WaitingFor waitingFor(Payment payment) {
        return switch (payment.status()) {
            case AWAITING_APPROVAL -> WaitingFor.PERSON;
            case PENDING -> payment.tracking().flagged() ? WaitingFor.PERSON : WaitingFor.PROVIDER;
            case SCHEDULED ->
                requireNonNull(payment.schedule()).waitsForItsTime() ? WaitingFor.TIME : WaitingFor.PROVIDER;
            case SUCCEEDED, DECLINED, FAILED, CANCELLED -> null;
        };
    }

    private static @Nullable WaitingFor waitingFor(Workflow workflow, List<StepResponse> steps) {
        return Stream.concat(
                        steps.stream().map(StepResponse::waitingFor),
                        Stream.of(
                                workflow.status() == Workflow.Status.PAUSED ? WaitingFor.PROVIDER : null,
                                workflow.needsApproval()
                                                && workflow.steps().all().stream()
                                                        .anyMatch(Step::uncommitted)
                                        ? WaitingFor.PERSON
                                        : null))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private StepRollback entry(Rollback.Entry entry) {
        return new StepRollback(
                entry.step().id(),
                entry.charge().id(),
                entry.status(),
                entry.refund() == null ? null : responses.result(entry.refund()));
    }

    private static Charged charged(List<StepResponse> steps) {
        List<Charged> each = steps.stream().map(StepResponse::charged).toList();
        if (each.contains(Charged.YES)) {
            return Charged.YES;
        }
        return each.contains(Charged.UNKNOWN) ? Charged.UNKNOWN : Charged.NO;
    }
}
