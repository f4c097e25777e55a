package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.ToolArguments;
import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentSummary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Handles one reply of the model. The reply either ends the run, or is answered so that the model can take another turn. */
final class ReplyHandler {

    private static final Pattern CLAIMS_PAYMENT = Pattern.compile(
            "(?i)\\b(?:(?:i|we)(?:'ve| have)?(?: \\w+ly| just| already)?|ha(?:s|ve) been|was|were|is|successfully)"
                    + " (?:paid|sent|charged|processed|transferred|refunded|completed?)\\b"
                    + "|\\b(?:payment|transfer|refund)\\b[^.?!]{0,60}\\b(?:done|succe\\w+|completed?|processed)\\b"
                    + "|^\\W*(?:done|paid|sent)\\b");

    private final RunContext run;
    private final Findings findings;
    private final ModelCall request;
    private final ModelCaller.Answer answer;
    private final List<ToolCall> calls;
    private final PaymentSearch search;

    ReplyHandler(RunContext run, Findings findings, ModelCall request, ModelCaller.Answer answer) {
        this.findings = findings;
        this.run = run;
        this.request = request;
        this.answer = answer;
        this.calls = answer.reply().calls();
        this.search = new PaymentSearch(run);
    }

    /** Returns nothing if the model should take another turn. */
    Optional<Outcome> handle() {
        if (answer.reply().truncated() || (!answer.estimated() && answer.outputTokens() == request.maxOutputTokens())) {
            return reject(Brake.INVALID_OUTPUT, "it used the whole token limit, so it may be cut short");
        }
        if (calls.isEmpty()) {
            return withoutToolCall();
        }
        if (!calls.stream().allMatch(this::isAvailable)) {
            String reason = "The model asked for a tool that is not available, and was denied.";
            run.trip(Brake.TOOL_NOT_OFFERED.trip("not offered", "offered", reason));
            return addTurn(forEachCall("Denied: a tool that you called is not available, so none was run."), null);
        }
        try {
            return withToolCalls();
        } catch (InvalidInputException invalid) {
            return reject(Brake.INVALID_OUTPUT, requireNonNull(invalid.getMessage()));
        }
    }

    /** A look-up may have been switched off while the model was answering. The commit checks the tools that move money. */
    private boolean isAvailable(ToolCall call) {
        return request.tools().stream()
                .filter(call::is)
                .anyMatch(tool -> call.movesMoney()
                        || tool == Tool.ASK_USER
                        || !run.disabledTools().contains(tool));
    }

    /** If the model called several tools, a question comes before a payment, and a payment before a look-up. */
    private Optional<Outcome> withToolCalls() {
        for (ToolCall call : calls) {
            if (call.is(Tool.ASK_USER)) {
                String question = ToolArguments.bind(call, Tool.AskUser.class).question();
                return claimsPayment(question) ? rejectClaim() : resolve(List.of(), question);
            }
        }
        List<Tool.Proposal> proposals = calls.stream()
                .filter(ToolCall::movesMoney)
                .map(ReplyHandler::proposal)
                .distinct()
                .toList();
        if (proposals.isEmpty()) {
            return addTurn(calls.stream().map(search::run).toList(), null);
        }
        return resolve(proposals, null);
    }

    private Optional<Outcome> resolve(List<Tool.Proposal> proposals, @Nullable String question) {
        List<ToolCall> earlier = run.toolCalls().filter(ToolCall::movesMoney).toList();
        List<PaymentSummary> searched = RunSummary.lastFound(run).orElse(List.of()).stream()
                .filter(charge -> charge.details() != null)
                .toList();
        return end(run.resolve(findings.orAmong(searched), new ModelReading(proposals, earlier, question)));
    }

    private static Tool.Proposal proposal(ToolCall call) {
        return call.is(Tool.PROCESS_PAYMENT)
                ? ToolArguments.bind(call, Tool.ProcessPayment.class)
                : ToolArguments.bind(call, Tool.RefundPayment.class);
    }

    /** The model's text is never acted on or shown. At most, it signals that the model has finished. */
    private Optional<Outcome> withoutToolCall() {
        boolean noOrder = run.reading().reasonToAsk() != null
                && run.kind() == PaymentKind.CHARGE
                && run.analysis().amounts().isEmpty();
        if (run.riskClass() == RiskClass.READS || (RunSummary.lastFound(run).isPresent() && noOrder)) {
            return end(PaymentAnswers.afterModel(run));
        }
        if (claimsPayment(answer.reply().text())) {
            return rejectClaim();
        }
        boolean asksAnyway =
                findings.doubt() != null || !findings.parts().missing().isEmpty();
        return asksAnyway ? resolve(List.of(), null) : reject(Brake.INVALID_OUTPUT, "it called no tool");
    }

    private Optional<Outcome> rejectClaim() {
        return reject(Brake.UNGROUNDED_OUTPUT, "it claims a payment that was not made");
    }

    private Optional<Outcome> reject(Brake brake, String problem) {
        String correction = "Rejected, and nothing was paid: " + problem + ". Call one tool correctly, or ask_user.";
        return addTurn(
                calls.isEmpty() ? List.of(correction) : forEachCall(correction),
                new Turn.Flaw(brake.recordedName, problem));
    }

    private Optional<Outcome> end(Outcome outcome) {
        addTurn(forEachCall("Taken as: " + EnumNames.of(outcome.kind())), null);
        return Optional.of(outcome);
    }

    /** Records the turn with the results that the model will be shown, and returns no outcome. */
    private Optional<Outcome> addTurn(List<String> results, Turn.@Nullable Flaw flaw) {
        List<ToolCall> history = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            ToolCall call = calls.get(i);
            run.record(
                    "tool_call", Map.of("tool", call.name(), "arguments", call.arguments(), "result", results.get(i)));
            // Some servers refuse a history that holds broken arguments.
            boolean broken = ToolArguments.parse(call).isEmpty();
            history.add(broken ? new ToolCall(call.id(), call.name(), "{}", call.opaque()) : call);
        }
        ModelReply reply = answer.reply();
        // Unfinished reasoning is dropped. It would not help the next turn, and it would use up the budget.
        Exchange exchange = reply.cutOffWhileThinking()
                ? new Exchange("", history, results, null)
                : new Exchange(reply.text(), history, results, reply.reasoning());
        run.addTurn(search.turn(exchange, answer, flaw));
        return Optional.empty();
    }

    private List<String> forEachCall(String result) {
        return Collections.nCopies(calls.size(), result);
    }

    private static boolean claimsPayment(String text) {
        return CLAIMS_PAYMENT.matcher(text).find();
    }
}
