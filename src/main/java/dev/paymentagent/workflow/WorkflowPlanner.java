package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.processing.CheckedRequest;
import dev.paymentagent.processing.CustomerService;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.rules.AuthorityRules;
import dev.paymentagent.web.RequestReader;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Checks every step of a new workflow, and the dependencies between them, before anything is stored. */
@Component
class WorkflowPlanner {

    private final SubmissionFactory submissions;
    private final RequestReader reader;
    private final WorkflowSettings settings;
    private final CustomerService customers;

    WorkflowPlanner(
            SubmissionFactory submissions, RequestReader reader, WorkflowSettings settings, CustomerService customers) {
        this.submissions = submissions;
        this.reader = reader;
        this.settings = settings;
        this.customers = customers;
    }

    WorkflowPlan plan(Caller caller, @Nullable String key, WorkflowRequest request) {
        String keyHash = submissions.keyHash(caller, key);
        List<Step> steps =
                request.steps().stream().map(step -> check(caller, step)).toList();
        new StepGraph(steps).requireValid();
        ModelBudget budget = new ModelBudget(
                requireNonNullElse(request.maxCostUsd(), settings.maxCostUsd()),
                requireNonNullElse(request.maxTokens(), settings.maxTokens()));
        return new WorkflowPlan(caller.name(), keyHash, fingerprint(steps, request), budget, steps);
    }

    private Step check(Caller caller, StepRequest step) {
        String prefix = "step '" + step.id() + "': ";
        try {
            CheckedRequest checked = submissions.check(caller, reader.validated(step.payment()));
            AgentRequest request = customers.resolve(checked.request());
            if (request.payer() == null && !request.mayUseBank()) {
                throw new InvalidInputException(
                        request.scope() == null
                                ? AuthorityRules.NO_PAYER
                                : request.possiblePayers().isEmpty()
                                        ? AuthorityRules.NO_DEFAULT_METHOD
                                        : "several customers have this address. Name one of them by id");
            }
            return Step.waiting(step.id(), step.dependencies(), new CheckedRequest(request, checked.fingerprint()));
        } catch (InvalidInputException invalid) {
            throw new InvalidInputException(prefix + invalid.getMessage());
        } catch (RefusedException refused) {
            throw new RefusedException(refused.code(), prefix + refused.getMessage());
        }
    }

    /** Stored workflows and their steps' keys hold this hash, so what goes into it must never change. */
    private static String fingerprint(List<Step> steps, WorkflowRequest request) {
        List<?> identity = steps.stream()
                .map(step -> List.of(
                        step.id(),
                        new TreeSet<>(step.after()),
                        requireNonNull(step.checkedRequest()).fingerprint()))
                .toList();
        return Sha256.of(Json.write(Arrays.asList(identity, request.maxCostUsd(), request.maxTokens())));
    }
}
