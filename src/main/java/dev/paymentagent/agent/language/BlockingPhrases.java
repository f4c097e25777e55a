package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;
import dev.paymentagent.payment.PaymentKind;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Finds words that rule out paying now, such as "not", "tomorrow" and "if", even in a text that parses as an order. */
final class BlockingPhrases {

    private static final String DAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday|weekend|payday";
    private static final String MONTHS = "january|february|march|april|may|june|july|august|september|october|november"
            + "|december|jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec";
    private static final String PERIODS = "second|seconds|minute|minutes|min|mins|hour|hours|day|days|week|weeks"
            + "|fortnight|month|months|quarter|year|years";

    private static final Phrases NEGATION = new Phrases("""
            not|never|nope|nah|nothing|nobody|neither|nor|none|cannot|dont|doesnt|didnt|cant|wont|shouldnt|mustnt|isnt
            cancel|cancelled|canceled|stop|abort|halt|void|block|withhold|refuse|decline|reject|deny|avoid|skip|refrain
            ignore|disregard|forget|nevermind|kidding|joking|jk|instead|rather|except|pretend|hypothetically|simulate
            scratch that, hold off|on|the|it|that, on hold, dry run, <stop> wait
            nicht|kein|keine|niemals|nie|pas|jamais|non|nao|nunca|niet|geen|не
            """);
    private static final Phrases WITHDRAWAL = new Phrases("""
            nevermind|kidding|joking|jk|ignore|disregard|pretend|hypothetically|simulate|abort, never mind, not yet|now|to|<amount>, refuse|decline to
            cancel|scratch|forget|stop it|that|this, hold off, on hold, dry run
            """);
    private static final Phrases WISH =
            new Phrases("want|need|wish|have? to pay|send|refund|transfer, be paid|sent|refunded");
    private static final Phrases COMPLAINT = new Phrases("""
            overcharged|unauthorized|unauthorised|fraud|fraudulent|scam|stole|stolen|dispute|wrong|wrongly|incorrect
            too much|high, mistake|error|duplicate|complain|complaint|declined|failed|remove|removed, double charged|charge
            """);
    private static final Phrases REQUEST_FOR_MONEY = new Phrases("""
            request|requests|requesting|requested|collect|demand|borrow|receive|withdraw|withdrawal|owes, owe me|us
            pay|send|give|wire|transfer|lend|loan|refund|reimburse|get me|us|myself, to me|us|myself, ask|asking|remind, my way
            need|want|get|expect|expecting <amount> from|back, reminder
            send|issue|create|raise the|this? invoice|bill <code>|<number>|for|of|to|#
            """);
    private static final Phrases OBLIGED = new Phrases("""
            must|should|shall|will|can pay|send|transfer|wire|settle, needs|need|has|have|is|are|ought to pay|send|transfer|wire|settle
            pays|sends|transfers|wires|settles <amount>|me|us
            """);
    private static final Phrases SPEAKER =
            new Phrases("i|we|you|u|also|just|now|really|still|please|and|<edge>|<stop>");
    private static final Phrases MADE_TO_PAY = new Phrases("have|make|get|tell <word> to? pay");
    private static final Phrases A_BILL = new Phrases("an invoice, a bill");
    private static final Phrases BILLING = new Phrases("bill|invoice <word>");
    private static final Phrases PAST_VERB = new Phrases("""
            paid|payed|sent|transferred|transfered|charged|wired|moved|gave|made|spent|received|withdrew|took|got
            processed|debited|deposited|settled|tried|wanted|asked|said|told|already
            """);
    private static final Phrases PAST_TIME =
            new Phrases("was|were|did|had|yesterday|ago|earlier|previously, last night|" + PERIODS + "|" + DAYS);
    private static final Phrases PAST_REFUND = new Phrases("refunded|reversed|reimbursed|returned");
    private static final Phrases NOT_A_TENSE = new Phrases("please|to|be");
    private static final Phrases FUTURE = new Phrases("""
            tomorrow|tmrw|tomorow|tonight|later|soon|eventually|someday|sometime|schedule|scheduled|delay|postpone|defer
            i'll|we'll|he'll|she'll|they'll|gonna|noon|midnight|o'clock|eod|eom|until|till|morgen|manana|demain|domani
            i|we|he|she|they will|shall|plan|intend, will pay|send|transfer|refund, going|planning|about to
            next|this|coming morning|afternoon|evening|%1$s|%2$s|%3$s, on|by|before %1$s, on|by|before|in %2$s
            in|within a|an|<number> few|couple? of? %3$s, end|start|beginning of the? %3$s|%2$s, in the? morning|evening|future
            in a bit|moment|while
            at|by <number>, on|by|before the <number>|<code>|first|last, on|by|before <code> of? %2$s|<edge>|<stop>
            on|by <number> %2$s, <number> am|pm, due date, starting|beginning|effective, at|on|by christmas|easter
            """.formatted(DAYS, MONTHS, PERIODS));
    private static final Phrases DATE =
            new Phrases("<time>|%1$s, %2$s the? <number>|<code>, <number>|<code> of? %2$s".formatted(DAYS, MONTHS));
    private static final Phrases CONDITIONAL = new Phrases("""
            if|unless|when|whenever|after|before|provided|providing|assuming|suppose|supposing|depending|pending|upon
            maybe|perhaps|might|possibly|probably|otherwise|whether|wenn|falls|cuando|quand
            once <word>|<code>, as soon|long as, so long as, in case, in the event, subject to, contingent|conditional
            on|at delivery|receipt|arrival|completion|approval|condition|confirmation, thinking|considering
            i|we would|could|can|should|may pay|send|transfer, imagine, should he|she|they|it
            """);
    private static final Phrases RECURRING = new Phrases("""
            every|daily|weekly|biweekly|bi-weekly|fortnightly|monthly|quarterly|yearly|annually|hourly|nightly|regularly
            recurring|repeat|repeating|repeatedly|autopay|auto-pay|twice|thrice|installments|instalments|always|usually
            mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays|monatlich|jeden|cada|chaque
            per|each|/ mo|yr|wk|%1$s|%2$s, <amount>|once a|an %1$s, <number>|several|multiple more? times, standing order
            from now on, going forward, <number>|<amount> payments|transfers|charges, x2|x3|x4|x5|2x|3x|4x|5x
            for|over the? next|coming|following <number>|few|several|two|three|four|five|six|twelve %1$s
            """.formatted(PERIODS, DAYS));
    private static final Phrases INEXACT = new Phrases("""
            half|halves|percent|%|~|≈|split|divide|approximately|approx|roughly|remainder|everything|ish|apiece
            about|around|circa|nearly|almost|under|over|above|below|than|between|least|most|max|maximum|minimum <amount>
            up|close to <amount>, <amount> or so|more|less|thereabouts, <amount> -? ish, <amount> max|maximum|minimum|tops
            <amount> at most|least, <amount> -|to|or|/ <amount>, <amount> -|or <number>, <number> -|or|to <amount>
            <amount> plus|minus|less|times|x|+|*|×|/|per, x|*|×|times|double|triple|<|> <amount>, plus|minus the? tax|vat|tip|fees|interest
            refund just|only? the? shipping|tax|tip|fee|fees|difference|balance, for shipping|tax only
            the rest, a|one|two third|thirds|quarter|fifth|tenth of, share|part|portion|some of the? <amount>|<id>
            """);
    private static final Phrases SEVERAL = new Phrases("""
            each|both|everyone|everybody|respectively, all my|the|of? my|the? payments|charges|invoices|transactions
            """);
    private static final Phrases CORRECTION = new Phrases("actually|mean|meant|sorry <number>, make it|that <number>");

    private BlockingPhrases() {}

    /** A reason to ask, and the words that gave it. */
    record Doubt(ReasonToAsk reason, String words) {}

    static Optional<Doubt> find(Tokens tokens, PaymentKind kind, ParsedOrder order) {
        // A refund is about a past payment, and is often asked for with a complaint.
        boolean charge = kind == PaymentKind.CHARGE;
        return first(tokens, ReasonToAsk.NEGATION, NEGATION, i -> isNegation(tokens, i))
                .or(() -> Optional.of(new Doubt(ReasonToAsk.QUESTION, ""))
                        .filter(any -> QuestionDetector.isQuestion(tokens)))
                .or(() -> first(
                        tokens,
                        ReasonToAsk.REQUEST_FOR_MONEY,
                        REQUEST_FOR_MONEY,
                        i -> isBilling(tokens, i) || someoneElsePays(tokens, i)))
                .or(() -> charge ? first(tokens, ReasonToAsk.COMPLAINT, COMPLAINT) : Optional.empty())
                .or(() -> charge
                        ? first(tokens, ReasonToAsk.PAST, i -> isPast(tokens, i, order) ? 1 : 0)
                        : first(tokens, ReasonToAsk.PAST, PAST_REFUND))
                .or(() -> first(tokens, ReasonToAsk.RECURRING, RECURRING))
                .or(() -> first(tokens, ReasonToAsk.CONDITIONAL, CONDITIONAL))
                .or(() -> first(tokens, ReasonToAsk.FUTURE, FUTURE, i -> isDate(tokens, i, order)))
                .or(() -> first(tokens, ReasonToAsk.INEXACT_AMOUNT, INEXACT))
                .or(() -> first(tokens, ReasonToAsk.SEVERAL_AMOUNTS, CORRECTION))
                .or(() -> first(tokens, ReasonToAsk.SEVERAL_ORDERS, SEVERAL));
    }

    static boolean ordersSeveral(Tokens tokens) {
        return SEVERAL.in(tokens);
    }

    /** "Do not pay" and "never mind" can only be about the order. The "no" of "no rush" need not be. */
    static boolean withdrawsOrder(Tokens tokens) {
        return WITHDRAWAL.in(tokens)
                || IntStream.range(0, tokens.size())
                        .anyMatch(i -> (NEGATION.at(tokens, i) || isNegation(tokens, i))
                                && (Lexicon.VERB.at(tokens, i + 1)
                                        || Lexicon.VERB_BEFORE_NOUN.at(tokens, i + 1)
                                        || WISH.at(tokens, i + 1)
                                        || Lexicon.PAYING.at(tokens, i - 1)));
    }

    private static Optional<Doubt> first(Tokens tokens, ReasonToAsk reason, Phrases phrases) {
        return first(tokens, reason, phrases, i -> false);
    }

    private static Optional<Doubt> first(Tokens tokens, ReasonToAsk reason, Phrases phrases, IntPredicate orWord) {
        return first(tokens, reason, i -> Math.max(phrases.lengthAt(tokens, i), orWord.test(i) ? 1 : 0));
    }

    private static Optional<Doubt> first(Tokens tokens, ReasonToAsk reason, IntUnaryOperator lengthAt) {
        for (int i = 0; i < tokens.size(); i++) {
            int length = lengthAt.applyAsInt(i);
            if (length > 0) {
                return Optional.of(new Doubt(reason, tokens.text(i, i + length)));
            }
        }
        return Optional.empty();
    }

    private static boolean isNegation(Tokens tokens, int index) {
        Token token = tokens.at(index);
        if (token.is("no")) {
            boolean meansNumber = Lexicon.DOCUMENT.at(tokens, index - 1) || Lexicon.ACCOUNT.at(tokens, index - 1);
            Token next = tokens.at(tokens.at(index + 1).is(Kind.STOP) ? index + 2 : index + 1);
            return !(meansNumber && (next.is(Kind.NUMBER) || next.is(Kind.CODE)));
        }
        return token.word().endsWith("n't");
    }

    /** "Dana must pay $50" and "have Dana pay $50", but not "I must pay". */
    private static boolean someoneElsePays(Tokens tokens, int index) {
        return (OBLIGED.at(tokens, index) && !SPEAKER.at(tokens, index - 1))
                || (MADE_TO_PAY.at(tokens, index)
                        && !SPEAKER.at(tokens, index + 1)
                        && !tokens.at(index + 1).is("to"));
    }

    /** "Invoice Dana $50" and "send Dana a bill", but not "pay a bill". */
    private static boolean isBilling(Tokens tokens, int index) {
        Token previous = tokens.at(index - 1);
        if (BILLING.at(tokens, index) && InvoiceReferences.lengthAt(tokens, index) == 0) {
            return previous.is(Kind.EDGE) || previous.is("please");
        }
        return A_BILL.at(tokens, index) && !previous.is("pay") && !previous.is("for");
    }

    /** Whether this is a date to pay on. "For dinner Friday" has one, but in "for Friday dinner" it describes the dinner. */
    private static boolean isDate(Tokens tokens, int index, ParsedOrder order) {
        Token previous = tokens.at(index - 1);
        boolean describes = order.inPurpose(index)
                && (!order.inPurpose(index - 1) || previous.is("the") || previous.is("last"))
                && order.inPurpose(index + 1);
        return DATE.at(tokens, index) && !describes && !BareNumbers.isLabelled(tokens, index);
    }

    /** A purpose may lie in the past: "for the taxi yesterday". */
    private static boolean isPast(Tokens tokens, int index, ParsedOrder order) {
        boolean past = PAST_VERB.at(tokens, index)
                && !NOT_A_TENSE.at(tokens, index - 1)
                && !Lexicon.FILLER.at(tokens, index)
                && !(tokens.at(index - 1).is(Kind.AMOUNT) && Lexicon.PASSIVE_ORDER.within(tokens, index - 4, index));
        return past || (PAST_TIME.at(tokens, index) && !order.inPurpose(index));
    }
}
