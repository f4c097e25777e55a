package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.core.PolicyRules;
import dev.paymentagent.agent.language.CardNumbers;
import dev.paymentagent.agent.language.NoCardNumber;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.processing.CheckedRequest;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.processing.api.PaymentRequest;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.Sha256;
import dev.paymentagent.support.web.RequestReader;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the body of a new workflow. Every step is checked before any is stored. */
@Component
class WorkflowParser {

    private static final int MAX_STEPS = 100;
    private static final int MAX_ID = 64;

    private final SubmissionFactory submissions;
    private final RequestReader reader;
    private final WorkflowSettings settings;

    WorkflowParser(SubmissionFactory submissions, RequestReader reader, WorkflowSettings settings) {
        this.reader = reader;
        this.submissions = submissions;
        this.settings = settings;
    }

    WorkflowPlan parse(Caller caller, @Nullable String key, JsonNode body) {
        String keyHash = submissions.keyHash(caller, key);
        JsonFields fields = JsonFields.of(body, "steps", "max_cost_usd", "max_tokens");
        JsonNode given = fields.node("steps");
        if (!given.isArray() || given.isEmpty() || given.size() > MAX_STEPS) {
            throw new InvalidInputException("steps must be an array of 1 to " + MAX_STEPS + " steps");
        }
        List<Step> steps = IntStream.range(0, given.size())
                .mapToObj(index -> step(caller, index, given.get(index)))
                .toList();
        new StepGraph(steps).inOrder();
        BigDecimal cost = fields.positive("max_cost_usd");
        Long tokens = fields.whole("max_tokens");
        Budget budget = new Budget(
                requireNonNullElse(cost, settings.maxCostUsd()), requireNonNullElse(tokens, settings.maxTokens()));
        List<?> identity = steps.stream()
                .map(step -> List.of(
                        step.id(),
                        new TreeSet<>(step.after()),
                        requireNonNull(step.parsed()).fingerprint()))
                .toList();
        return new WorkflowPlan(
                caller.name(), keyHash, Sha256.of(Json.write(Arrays.asList(identity, cost, tokens))), budget, steps);
    }

    private Step step(Caller caller, int index, JsonNode given) {
        String name = "steps[" + index + "]";
        try {
            if (!(given instanceof ObjectNode object)) {
                throw new InvalidInputException("expected a JSON object with id, after and the fields of a payment");
            }
            JsonFields own = JsonFields.of(object.deepCopy().retain("id", "after"), "id", "after");
            String id = stepId("id", own.requiredText("id"));
            name = "step '" + id + "'";
            List<String> after = own.texts("after", MAX_STEPS).stream()
                    .map(other -> stepId("after", other))
                    .distinct()
                    .toList();
            CheckedRequest parsed = submissions.check(
                    caller, reader.read(object.deepCopy().remove(List.of("id", "after")), PaymentRequest.class));
            if (parsed.request().payer() == null) {
                throw new InvalidInputException(PolicyRules.NO_PAYER);
            }
            return Step.waiting(id, after, parsed);
        } catch (InvalidInputException invalid) {
            throw new InvalidInputException(name + ": " + invalid.getMessage());
        } catch (RefusedException refused) {
            throw new RefusedException(refused.code(), name + ": " + refused.getMessage());
        }
    }

    private static String stepId(String field, String id) {
        if (!id.matches("\\P{C}{1," + MAX_ID + "}")) {
            throw new InvalidInputException(field + " must be at most " + MAX_ID + " printable characters");
        }
        if (CardNumbers.writtenAsCardIn(id)) {
            throw new InvalidInputException(field + " " + NoCardNumber.RULE);
        }
        return id;
    }
}
