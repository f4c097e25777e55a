package dev.paymentagent.workflow;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.processing.Documents;
import dev.paymentagent.processing.ErrorDetail;
import dev.paymentagent.processing.PaymentMessages;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.support.ErrorCode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The JSON shapes of workflows. What they say about money is read from the ledger each time. */
@Component
public class WorkflowDocuments {

    private final WorkflowRepository workflows;
    private final StepRepository stepRows;
    private final WorkflowEventRepository history;
    private final RunRepository runs;
    private final PaymentRepository payments;
    private final PaymentMessages messages;
    private final Documents documents;

    WorkflowDocuments(
            WorkflowRepository workflows,
            StepRepository stepRows,
            WorkflowEventRepository history,
            RunRepository runs,
            PaymentRepository payments,
            PaymentMessages messages,
            Documents documents) {
        this.workflows = workflows;
        this.stepRows = stepRows;
        this.history = history;
        this.runs = runs;
        this.payments = payments;
        this.messages = messages;
        this.documents = documents;
    }

    public Map<String, @Nullable Object> of(Workflow workflow) {
        List<Step> steps = stepRows.of(workflow.id());
        List<Map<String, @Nullable Object>> stepDocuments =
                steps.stream().map(this::step).toList();
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("id", workflow.id());
        document.put("caller", workflow.caller());
        document.put("status", status(workflow, steps));
        document.put("created_at", workflow.createdAt());
        document.put("charged", charged(stepDocuments));
        document.put("final", workflow.ended());
        document.put(
                "paused_until", workflow.pausedSince() != null && workflow.claim() == null ? workflow.dueAt() : null);
        document.put("budget", workflow.budget());
        document.put("spent", workflows.spent(workflow.id()));
        document.put("breakers", trips(steps));
        document.put("steps", stepDocuments);
        document.put("events", history.of(workflow.id()));
        return document;
    }

    public PaymentResult wrongState(Workflow workflow, String detail) {
        Charged charged =
                charged(stepRows.of(workflow.id()).stream().map(this::step).toList());
        return new PaymentResult.RequestProblem(
                ErrorDetail.of(ErrorCode.WRONG_STATE, detail), charged, workflow.ended());
    }

    Map<String, @Nullable Object> ofRollback(Workflow workflow, List<RollbackService.Result> results) {
        Map<String, @Nullable Object> document = of(workflow);
        Set<RollbackService.Status> done = Set.of(RollbackService.Status.REFUNDED, RollbackService.Status.NOTHING_LEFT);
        document.put(
                "final",
                workflow.ended()
                        && results.stream().noneMatch(result -> result.status() == RollbackService.Status.UNSETTLED));
        document.put("rolled_back", results.stream().allMatch(result -> done.contains(result.status())));
        document.put("rollback", results.stream().map(this::result).toList());
        return document;
    }

    private Map<String, @Nullable Object> result(RollbackService.Result result) {
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("step", result.step());
        document.put("payment_id", result.paymentId());
        document.put("status", result.status());
        document.put("refund", result.refund() == null ? null : documents.reply(result.refund()));
        return document;
    }

    private Map<String, @Nullable Object> step(Step step) {
        Optional<Run> run = Optional.ofNullable(step.runId()).flatMap(runs::find);
        Optional<Payment> payment = run.map(Run::paymentId).map(payments::get);
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("id", step.id());
        document.put("after", step.after());
        document.put(
                "goal", step.parsed() == null ? null : step.parsed().request().goal());
        document.put("status", step.status());
        document.put("outcome", run.map(Run::outcome).orElse(null));
        document.put("charged", payment.map(made -> made.status().charged()).orElse(Charged.NO));
        document.put("run_id", step.runId());
        document.put("payment_id", payment.map(Payment::id).orElse(null));
        document.put("refunded", payment.map(made -> made.refunded().amount()).orElse(null));
        document.put(
                "message",
                payment.map(messages::messageOf)
                        .or(() -> Optional.ofNullable(step.message()))
                        .or(() -> run.map(Run::decision)
                                .map(decision -> decision.outcome().message()))
                        .orElse(null));
        document.put("skipped_because", step.skippedBecause());
        return document;
    }

    private static Charged charged(List<Map<String, @Nullable Object>> steps) {
        return Stream.of(Charged.YES, Charged.UNKNOWN)
                .filter(charged -> steps.stream().anyMatch(step -> charged.equals(step.get("charged"))))
                .findFirst()
                .orElse(Charged.NO);
    }

    private static String status(Workflow workflow, List<Step> steps) {
        if (workflow.cancelled()) {
            return "cancelled";
        }
        if (!workflow.ended()) {
            return workflow.pausedSince() == null ? "running" : "paused";
        }
        return steps.stream().allMatch(step -> step.status() == Step.Status.SUCCEEDED) ? "succeeded" : "failed";
    }

    private static List<BrakeTrip> trips(List<Step> steps) {
        List<BrakeTrip> trips = new ArrayList<>();
        List<Step> ordered = new StepGraph(steps).inOrder();
        for (Step cause : steps) {
            List<Step> skipped = ordered.stream()
                    .filter(step -> cause.id().equals(step.skippedBecause()))
                    .toList();
            if (!skipped.isEmpty()) {
                trips.add(StepGraph.trip(cause, skipped));
            }
        }
        return trips;
    }
}
