package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Choice;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Question;
import dev.paymentagent.agent.language.AnswerReader;
import dev.paymentagent.agent.language.DayReader;
import dev.paymentagent.agent.language.OrderReader;
import dev.paymentagent.agent.language.ReasonToAsk;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Puts a time on a question's choices. A day that is read from words is always shown to the caller before it is scheduled. */
final class PaymentTimes {

    /** A text names only a day, and its payment is sent at the start of business. */
    private static final LocalTime SEND_AT = LocalTime.of(9, 0);

    private static final DateTimeFormatter IN_WORDS =
            DateTimeFormatter.ofPattern("EEEE, d MMMM uuuu, 'at' HH:mm VV", Locale.ENGLISH);

    private PaymentTimes() {}

    /** Returns the proposal as it is, unless the conversation's words name a day. */
    static Outcome apply(RunContext run, Outcome proposal) {
        if (!(proposal instanceof Outcome.Payable || proposal instanceof Outcome.Clarify)
                || !run.policy().readsDays()) {
            return proposal;
        }
        Instant given = run.request().payAt();
        if (given != null) {
            run.question().ifPresent(asked -> run.setQuestion(withTimes(asked, List.of(given), null)));
            return proposal;
        }
        List<Instant> times = timesInWords(run);
        if (times.isEmpty()) {
            return proposal;
        }
        Question undated = proposal instanceof Outcome.Payable payable
                ? DraftBuilder.confirming(payable.intent(), run.text())
                : run.question().orElseThrow();
        Question question = withTimes(undated, times, times);
        run.setQuestion(question);
        return Outcome.clarify(inWords(run, question, proposal));
    }

    private static List<Instant> timesInWords(RunContext run) {
        if (run.request().command() instanceof AgentRequest.Answer answer) {
            if (DayReader.isOnlyADay(answer.text())
                    || (DayReader.namesDay(answer.text()) && isAboutLater(run, answer.text()))) {
                return read(run);
            }
            return AnswerReader.mentionsNow(answer.text())
                    ? List.of()
                    : requireNonNullElse(answer.question().times(), List.of());
        }
        return run.hasText() && run.reading().reasonToAsk() == ReasonToAsk.FUTURE && DayReader.namesDay(run.text())
                ? read(run)
                : List.of();
    }

    /** "For Friday dinner" names a day too, but not the one to pay on. */
    private static boolean isAboutLater(RunContext run, String answer) {
        return OrderReader.read(answer, run.policy().defaultCurrency()).reasonToAsk() == ReasonToAsk.FUTURE;
    }

    private static List<Instant> read(RunContext run) {
        Lookups.LocalDay today = run.ask(new Lookups.Today());
        return DayReader.comingDaysIn(run.text(), today.date()).stream()
                .limit(Question.MAX_CHOICES)
                .map(day -> day.atTime(SEND_AT).atZone(ZoneId.of(today.zone())).toInstant())
                .toList();
    }

    private static Question withTimes(Question asked, List<Instant> times, @Nullable List<Instant> fromWords) {
        List<Choice> choices = asked.choices().stream()
                .flatMap(choice -> times.stream().map(choice::at))
                .limit(Question.MAX_CHOICES)
                .toList();
        List<Question.Field> missing =
                asked.missing().isEmpty() && fromWords != null ? List.of(Question.Field.CONFIRMATION) : asked.missing();
        return new Question(missing, asked.draft(), choices, asked.payee(), fromWords);
    }

    private static String inWords(RunContext run, Question question, Outcome proposal) {
        if (question.missing().get(0) != Question.Field.CONFIRMATION) {
            return AnswerResolver.inWords(question);
        }
        if (question.choices().size() != 1) {
            return question.choices().isEmpty()
                    ? proposal.message()
                    : "The text names a later day. Which of these should be scheduled?";
        }
        Choice only = question.choices().get(0);
        ZoneId zone = ZoneId.of(run.ask(new Lookups.Today()).zone());
        return "Is the order to " + only.intent().describe() + " on "
                + IN_WORDS.format(requireNonNull(only.payAt()).atZone(zone)) + "?";
    }
}
