package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Exchange;
import dev.paymentagent.agent.api.ModelCall;
import dev.paymentagent.agent.api.ModelReply;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.PaymentSummary;
import dev.paymentagent.agent.api.RiskClass;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.api.ToolCall;
import dev.paymentagent.agent.api.Turn;
import dev.paymentagent.agent.language.ReasonToAsk;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.support.EnumNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes one answer of the model: it ends the run with a ruling, or becomes a turn that the model is answered on. */
final class ToolTurn {

    private static final String SCHEMA = "output:schema";
    private static final String GROUNDING = "output:grounding";
    private static final Pattern CLAIMS_PAYMENT = Pattern.compile(
            "(?i)\\b(?:(?:i|we)(?:'ve| have)?(?: \\w+ly| just| already)?|ha(?:s|ve) been|was|were|is|successfully)"
                    + " (?:paid|sent|charged|processed|transferred|refunded|completed?)\\b"
                    + "|\\b(?:payment|transfer|refund)\\b[^.?!]{0,60}\\b(?:done|succe\\w+|completed?|processed)\\b"
                    + "|^\\W*(?:done|paid|sent)\\b");

    private final RunContext run;
    private final ModelCall call;
    private final ModelCaller.Answer answer;
    private final List<ToolCall> calls;

    ToolTurn(RunContext run, ModelCall call, ModelCaller.Answer answer) {
        this.run = run;
        this.call = call;
        this.answer = answer;
        this.calls = answer.reply().calls();
    }

    Optional<Outcome> take() {
        if (answer.reply().truncated() || (!answer.estimated() && answer.outputTokens() == call.maxOutputTokens())) {
            return reject(SCHEMA, "it used the whole token limit, so it may be cut short");
        }
        if (calls.isEmpty()) {
            return prose();
        }
        if (!calls.stream().allMatch(this::offered)) {
            return deny();
        }
        try {
            Optional<ToolCall> question = calls.stream()
                    .filter(made -> made.name().equals(Tool.ASK_USER.toolName()))
                    .findFirst();
            if (question.isPresent()) {
                return ask(question.get());
            }
            List<Proposal> proposals = calls.stream()
                    .filter(Proposal::movesMoney)
                    .map(Proposal::of)
                    .distinct()
                    .toList();
            return proposals.isEmpty() ? lookUp() : propose(proposals);
        } catch (InvalidInputException invalid) {
            return reject(SCHEMA, requireNonNull(invalid.getMessage()));
        }
    }

    private Optional<Outcome> propose(List<Proposal> proposals) {
        if (proposals.size() > 1) {
            String question = "The model proposed several different payments. Which one should be made?";
            run.trip(BrakeTrip.of(
                    SCHEMA, "conflicting_calls", proposals.size(), 1, BrakeTrip.Action.ESCALATE, question));
            return end(Outcome.clarify(question));
        }
        Grounding.Result result = Grounding.check(run, proposals.get(0));
        if (result instanceof Grounding.Settled settled) {
            return end(settled.ruling());
        }
        return run.policy().followsFirstRules()
                ? reject(GROUNDING, "the text does not support it")
                : end(((Grounding.Disagreement) result).ask(run));
    }

    private Optional<Outcome> ask(ToolCall made) {
        String question = Proposal.arguments(made, "question").text("question", 1000);
        if (question == null) {
            return reject(SCHEMA, "question is required");
        }
        return claimsPayment(question) ? rejectClaim() : end(Outcome.clarify(question));
    }

    /** Prose is never executed and never shown. At most it says that the model has finished. */
    private Optional<Outcome> prose() {
        if (run.riskClass() == RiskClass.READS) {
            return end(PaymentQuestions.afterTheModel(run));
        }
        ReasonToAsk doubt = run.reading().reasonToAsk();
        Optional<List<PaymentSummary>> found = RunSummary.lastFound(run);
        if (found.isPresent()
                && doubt != null
                && run.kind() == PaymentKind.CHARGE
                && run.reading().amount() == null) {
            return end(PaymentQuestions.afterTheModel(run));
        }
        if (claimsPayment(answer.reply().text())) {
            return rejectClaim();
        }
        if (doubt != null && doubt.forbidsPayment()) {
            return end(Outcome.clarify(doubt.question()));
        }
        if (found.isPresent() && found.get().size() != 1 && run.kind() == PaymentKind.REFUND) {
            return end(RetrievalBrake.ask(run, found.get(), "What is the id of the payment to refund?"));
        }
        return reject(SCHEMA, "it called no tool");
    }

    private Optional<Outcome> lookUp() {
        PaymentSearch search = new PaymentSearch(run);
        List<String> results = calls.stream().map(search::run).toList();
        return goOn(results, search.failures(), null, search);
    }

    private Optional<Outcome> deny() {
        String denial = "Denied: a tool that you called is not available, so none was run.";
        run.trip(BrakeTrip.of(
                "policy:tool_not_offered",
                "denied",
                "not offered",
                "offered",
                BrakeTrip.Action.CONTINUE,
                "The model asked for a tool that is not available, and was denied."));
        return goOn(Collections.nCopies(calls.size(), denial), List.of(), null, null);
    }

    private Optional<Outcome> rejectClaim() {
        return reject(GROUNDING, "it claims a payment that was not made");
    }

    private Optional<Outcome> reject(String brake, String problem) {
        String correction = "Rejected, and nothing was paid: " + problem + ". Call one tool correctly, or ask_user.";
        List<String> results = Collections.nCopies(Math.max(1, calls.size()), correction);
        return goOn(results, List.of(), new Turn.Flaw(brake, problem), null);
    }

    private Optional<Outcome> end(Outcome ruling) {
        goOn(Collections.nCopies(calls.size(), "Taken as: " + EnumNames.of(ruling.outcome())), List.of(), null, null);
        return Optional.of(ruling);
    }

    private Optional<Outcome> goOn(
            List<String> results, List<Tool> failed, Turn.@Nullable Flaw flaw, @Nullable PaymentSearch search) {
        List<ToolCall> shown = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            ToolCall made = calls.get(i);
            run.note("tool_call", Map.of("tool", made.name(), "arguments", made.arguments(), "result", results.get(i)));
            // Some servers refuse a history that holds broken arguments.
            shown.add(
                    Proposal.parse(made).isPresent()
                            ? made
                            : new ToolCall(made.id(), made.name(), "{}", made.opaque()));
        }
        ModelReply reply = answer.reply();
        // Half a thought is of no use to the next turn, and would take its budget.
        Exchange exchange = reply.cutOffWhileThinking()
                ? new Exchange("", shown, results)
                : new Exchange(reply.text(), shown, results, reply.reasoning());
        run.took(new Turn(
                exchange,
                answer.outputTokens(),
                answer.estimated(),
                failed,
                flaw,
                search == null ? null : search.found(),
                search != null && search.foundByTheText()));
        return Optional.empty();
    }

    private boolean offered(ToolCall made) {
        return Tool.named(made.name()).filter(call.tools()::contains).isPresent();
    }

    private static boolean claimsPayment(String text) {
        return CLAIMS_PAYMENT.matcher(text).find();
    }
}
