package dev.paymentagent.decision;

import dev.paymentagent.decision.Question.Field;
import dev.paymentagent.language.AnswerReader;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Payee;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the command for the next turn of a conversation, and says when there can be none. */
public final class Replies {
    public static final Outcome PAYEE_CHANGED = Outcome.refuse(
            ErrorCode.WRONG_STATE,
            "The payee or its account has changed since this order was shown. No money moved. Send the request again.");

    private Replies() {}

    public static Optional<AgentRequest.Reply> choosing(String runId, Question question, String choiceId) {
        return question.choices().stream()
                .filter(choice -> choice.id().equals(choiceId))
                .findFirst()
                .map(choice -> new AgentRequest.Confirmation(runId, choice));
    }

    /** "Yes" takes the choice if there is only one, and nothing else was asked. The text must be redacted. */
    public static AgentRequest.Reply inWords(String runId, Question question, String text) {
        List<Choice> choices = question.choices();
        boolean onlyConfirmation = question.missing().stream().allMatch(Field.CONFIRMATION::equals);
        boolean oneOrder = choices.stream().map(Choice::intent).distinct().count() == 1;
        // An invoice's due date is offered after the same order with no time.
        boolean offersDueDate = oneOrder
                && choices.size() == 2
                && choices.get(0).payAt() == null
                && choices.get(1).payAt() != null;
        if (onlyConfirmation && (question.times() != null || offersDueDate) && AnswerReader.saysNow(text) && oneOrder) {
            Choice dated = choices.get(0);
            return new AgentRequest.Confirmation(runId, dated.at(null));
        }
        if (onlyConfirmation && (choices.size() == 1 || offersDueDate) && AnswerReader.saysYes(text)) {
            return new AgentRequest.Confirmation(runId, choices.get(0));
        }
        String id = AnswerReader.placeIn(text, choices.size())
                .filter(place -> place.certain() || !question.missing().contains(Field.AMOUNT))
                .map(place -> choices.get(place.index()).id())
                .or(() -> choiceOfCustomer(choices, text))
                .orElse(text);
        return choosing(runId, question, id).orElseGet(() -> new AgentRequest.Answer(runId, text, question));
    }

    /** A customer's id selects a choice if it is that customer's only one. */
    private static Optional<String> choiceOfCustomer(List<Choice> choices, String text) {
        List<Choice> theirs = choices.stream()
                .filter(choice -> choice.payer() != null && text.equals(choice.customer()))
                .toList();
        return theirs.size() == 1 ? Optional.of(theirs.get(0).id()) : Optional.empty();
    }

    /** Empty unless the request is an answer that says no. */
    public static Optional<Outcome> ending(AgentRequest request) {
        return request.command() instanceof AgentRequest.Answer answer && AnswerReader.saysNo(answer.text())
                ? Optional.of(Outcome.refuse(
                        ErrorCode.NOT_PAID, "The answer was no, so this conversation has ended. No money moved."))
                : Optional.empty();
    }

    /** Whether a payee that the caller was shown has been removed or renamed since, or has another account. */
    static boolean payeeHasChanged(RunContext run) {
        Stream<Payee> shown = Stream.empty();
        if (run.request().command() instanceof AgentRequest.Confirmation confirmation) {
            shown = Stream.ofNullable(confirmation.choice().intent().payee());
        } else if (run.request().command() instanceof AgentRequest.Answer answer) {
            shown = payeesShownBy(answer.question());
        }
        return shown.anyMatch(then -> run.payeeWithId(then.id())
                .filter(now -> now.hasAccountsOf(then) && now.name().equals(then.name()))
                .isEmpty());
    }

    static Stream<Payee> payeesShownBy(Question question) {
        return Stream.concat(
                Stream.ofNullable(question.payee()),
                question.choices().stream()
                        .flatMap(choice -> Stream.ofNullable(choice.intent().payee())));
    }
}
