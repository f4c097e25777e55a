package dev.paymentagent.decision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.decision.ModelReply.Cause;
import dev.paymentagent.rules.BrakeTrip;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Makes the run's model calls and accounts for what they cost. A model that has failed is not tried again in the run. */
final class ModelCaller {

    /** Real text has about four characters to a token. Three overestimates the cost, which is safer for a budget. */
    private static final int CHARACTERS_PER_TOKEN = 3;

    private static final int MIN_ESTIMATED_OUTPUT_TOKENS = 256;

    record Answer(ModelReply reply, ModelBudget spent, long outputTokens, boolean estimated) {}

    private final RunContext run;
    private int position;
    private boolean cutOffWhileThinking;

    ModelCaller(RunContext run) {
        this.run = run;
    }

    /** Returns false if there is no next model. */
    boolean switchToNextModel() {
        if (position + 1 == run.policy().models().size()) {
            return false;
        }
        position++;
        return true;
    }

    ModelCall nextTurn(String user, List<Tool> tools) {
        List<Exchange> history = run.turns().stream().map(Turn::exchange).toList();
        ModelCall call = call(Prompts.system(run.policy()), user, history, tools);
        return cutOffWhileThinking ? call.withMaxOutputTokens(thinkingLimit(call)) : call;
    }

    /** A larger token limit for a thinking model, as far as the run's budget can pay for it. */
    private int thinkingLimit(ModelCall call) {
        ModelBudget left = run.budget().minus(run.spent()).minus(model().priceOf(estimatedInput(call), 0));
        long wanted = requireNonNullElse(run.thresholds().maxThinkingTokens(), 0);
        return (int) Math.max(call.maxOutputTokens(), Math.min(wanted, model().outputTokensWithin(left)));
    }

    /** The most that the call could cost. */
    ModelBudget worstCase(ModelCall call) {
        return model().priceOf(estimatedInput(call), call.maxOutputTokens());
    }

    Answer ask(ModelCall call) {
        ModelReply reply = send(call);
        Duration wait = reply.failure() == null ? null : reply.failure().retryAfter();
        // There is one retry, if the server asked for a wait that is less than half of the time that the call has.
        if (wait != null && wait.multipliedBy(2).compareTo(run.atMostTimeLeft(call.timeout())) < 0) {
            reply = send(call.delayed(wait, timeout()));
        }
        cutOffWhileThinking |= reply.cutOffWhileThinking();
        Answer answer = price(call, reply);
        run.spend(answer.spent());
        run.record("model_usage", new ModelUsage(call.model(), answer.spent(), answer.estimated()));
        return answer;
    }

    /** Makes one call with no tools and no history. It returns nothing if time or budget is short, or the call fails. */
    Optional<String> askForText(String system, String input, BrakeTrip.Action ifOverBudget) {
        return askOnce(call(system, input, List.of(), List.of()), ifOverBudget).map(ModelReply::text);
    }

    /** Makes one call with no tools, to each model until one answers. The document's text is added as the call is sent. */
    Optional<ModelReply> askAboutDocument(String system, String input, ModelCall.Attachment document) {
        Optional<ModelReply> reply =
                askOnce(call(system, input, List.of(), List.of()).with(document), BrakeTrip.Action.CONTINUE);
        if (reply.isPresent() || !switchToNextModel()) {
            return reply;
        }
        run.fallBack(Fallbacks.secondModel("model_unavailable"));
        return askAboutDocument(system, input, document);
    }

    private Optional<ModelReply> askOnce(ModelCall call, BrakeTrip.Action ifOverBudget) {
        List<BrakeTrip> overBudget = new Brakes(run, List.of(), worstCase(call)).budget();
        overBudget.forEach(trip -> run.trip(trip.with(ifOverBudget)));
        if (run.outOfTime() || !overBudget.isEmpty()) {
            return Optional.empty();
        }
        ModelReply reply = ask(call).reply();
        return reply.failure() == null ? Optional.of(reply) : Optional.empty();
    }

    private ModelReply send(ModelCall call) {
        return Preflight.mayCall(run, call.circuit()) ? run.ask(call) : ModelReply.CIRCUIT_OPEN;
    }

    private Answer price(ModelCall call, ModelReply reply) {
        ModelReply.Usage usage = reply.usage();
        if (usage != null && usage.inputTokens() > 0 && usage.outputTokens() > 0) {
            ModelBudget spent = model().priceOf(usage.inputTokens(), usage.outputTokens());
            return new Answer(reply, spent, usage.outputTokens(), false);
        }
        // A server that rejected the call bills nothing. One that timed out or sent a malformed reply may have billed.
        if (reply.failure() != null && !reply.failedWith(Cause.TIMEOUT) && !reply.failedWith(Cause.MALFORMED)) {
            return new Answer(reply, ModelBudget.NONE, 0, false);
        }
        long output =
                Math.max(MIN_ESTIMATED_OUTPUT_TOKENS, lengthOf(reply.text(), reply.calls()) / CHARACTERS_PER_TOKEN);
        return new Answer(reply, model().priceOf(estimatedInput(call), output), output, true);
    }

    private ModelCall call(String system, String user, List<Exchange> history, List<Tool> tools) {
        return new ModelCall(
                model().circuit(),
                model().name(),
                Prompts.versionOf(system),
                system,
                user,
                history,
                tools,
                run.thresholds().maxOutputTokens(),
                Duration.ZERO,
                timeout());
    }

    private Duration timeout() {
        return run.atMostTimeLeft(run.thresholds().modelTimeout());
    }

    private Policy.Model model() {
        return run.policy().models().get(position);
    }

    private static long estimatedInput(ModelCall call) {
        long characters = (long) call.system().length() + call.user().getBytes(UTF_8).length;
        characters += call.attachment() == null ? 0 : call.attachment().length();
        for (Tool tool : call.tools()) {
            characters += tool.description().length() + tool.schema().length();
        }
        for (Exchange exchange : call.history()) {
            characters += lengthOf(exchange.text() + requireNonNullElse(exchange.reasoning(), ""), exchange.calls());
            characters += exchange.results().stream().mapToLong(String::length).sum();
        }
        return characters / CHARACTERS_PER_TOKEN;
    }

    private static long lengthOf(String text, List<ToolCall> calls) {
        return text.length()
                + calls.stream().mapToLong(call -> call.arguments().length()).sum();
    }
}
