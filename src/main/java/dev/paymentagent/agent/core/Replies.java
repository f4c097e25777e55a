package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Choice;
import dev.paymentagent.agent.api.Question;
import dev.paymentagent.agent.language.AnswerReader;
import java.util.Optional;

/** Makes the command for the next turn of a conversation. */
public final class Replies {

    private Replies() {}

    public static Optional<AgentRequest.Reply> choosing(String runId, Question question, String choiceId) {
        return question.choices().stream()
                .filter(choice -> choice.id().equals(choiceId))
                .findFirst()
                .map(choice -> new AgentRequest.Confirmation(runId, choice));
    }

    /** "Yes" takes the choice if there is only one, and nothing else was asked. The text must be redacted. */
    public static AgentRequest.Reply inWords(String runId, Question question, String text) {
        boolean onlyConfirmation = question.missing().stream().allMatch(Question.Field.CONFIRMATION::equals);
        if (onlyConfirmation
                && question.times() != null
                && AnswerReader.saysNow(text)
                && question.choices().stream().map(Choice::intent).distinct().count() == 1) {
            Choice dated = question.choices().get(0);
            return new AgentRequest.Confirmation(runId, Choice.of(dated.intent(), dated.evidence()));
        }
        if (onlyConfirmation && question.choices().size() == 1 && AnswerReader.saysYes(text)) {
            return new AgentRequest.Confirmation(runId, question.choices().get(0));
        }
        return choosing(runId, question, text).orElseGet(() -> new AgentRequest.Answer(runId, text, question));
    }
}
