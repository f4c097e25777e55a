package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.decision.Question;
import dev.paymentagent.decision.Replies;
import dev.paymentagent.decision.Task;
import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.IdempotencyKey;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunQueryService;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.Submission;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.stereotype.Service;

/**
 * Takes the answer to a run's question. Every turn of a conversation is a run, and all of them share one idempotency
 * key: the first request's, or one that is made from the first run's id. So the ledger lets only one of them pay.
 */
@Service
public class ConversationService {

    private final RunQueryService queries;
    private final RunRepository runs;
    private final IdempotencyService idempotency;
    private final PaymentService payments;
    private final Clock clock;
    private final PaymentRepository ledger;
    private final RestoreCheck restoreCheck;

    ConversationService(
            RunQueryService queries,
            RunRepository runs,
            IdempotencyService idempotency,
            PaymentService payments,
            Clock clock,
            PaymentRepository ledger,
            RestoreCheck restoreCheck) {
        this.queries = queries;
        this.runs = runs;
        this.idempotency = idempotency;
        this.payments = payments;
        this.clock = clock;
        this.ledger = ledger;
        this.restoreCheck = restoreCheck;
    }

    public PaymentResult answer(Caller caller, Entrance entrance, String runId, AnswerRequest answer) {
        Run asked = answerable(caller, runId);
        IdempotencyKey key = keyOf(asked);
        return idempotency.earlierResult(key, "").orElseGet(() -> {
            try {
                Run.Source origin = new Run.Source(caller.name(), entrance, null, key, MDC.get("traceId"));
                return payments.submit(new Submission(nextTurn(caller, asked, answer), origin, null)
                        .heldBecause(holdShownBy(asked))
                        .unlessRepeatedSince(answer.unlessRepeatedSince()));
            } catch (InvalidInputException | RefusedException refusal) {
                ErrorDetail error =
                        ErrorDetail.of(RefusedException.codeOf(refusal), requireNonNull(refusal.getMessage()));
                return restoreCheck.unknownResult().orElseGet(() -> new PaymentResult.RunProblem(error, asked));
            }
        });
    }

    /** Shows what an answer would do. The preview is a turn of the same conversation, so confirming it cannot pay a second time. */
    public Preview preview(Caller caller, String runId, AnswerRequest answer) {
        Run asked = answerable(caller, runId);
        Run.Source origin = new Run.Source(caller.name(), Entrance.PREVIEW, null, keyOf(asked), MDC.get("traceId"));
        return payments.preview(
                new Submission(nextTurn(caller, asked, answer), origin, null).heldBecause(holdShownBy(asked)));
    }

    /** The payment that a run, or any other turn of its conversation, has made. */
    public Optional<Payment> paymentOf(Caller caller, String runId) {
        Run run = queries.get(caller, runId);
        return Optional.ofNullable(run.paymentId()).map(ledger::get).or(() -> idempotency.paymentUnder(keyOf(run)));
    }

    private Run answerable(Caller caller, String runId) {
        Run asked = queries.get(caller, runId);
        if (!asked.origin().caller().equals(caller.name())) {
            throw new RefusedException(ErrorCode.FORBIDDEN, "Only the caller that was asked can answer.");
        }
        if (asked.requests() != null) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "This request was only counted, because this caller has sent too many that paid nothing. No money moved. Send the order as fields, or try again in the next hour.");
        }
        if (asked.origin().parentId() != null
                || (asked.paymentId() != null && asked.origin().key() == null)) {
            throw noQuestion();
        }
        return asked;
    }

    /** A caller's key is the hash of two strings, so it cannot equal the hash of these three. */
    private static IdempotencyKey keyOf(Run asked) {
        if (asked.origin().key() != null) {
            return asked.origin().key();
        }
        String hash = Sha256.of(Json.write(List.of(asked.origin().caller(), "conversation", asked.id())));
        return new IdempotencyKey(hash, hash);
    }

    /** The earlier turn's request, with its payer, reference, invoice number and memo, and the answer as its command. */
    private AgentRequest nextTurn(Caller caller, Run asked, AnswerRequest answer) {
        if (answer.text() != null) {
            SubmissionFactory.requireInstructions(caller);
        }
        if (!clock.instant().isBefore(asked.createdAt().plus(Question.ANSWER_WITHIN))) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "A question must be answered within an hour. No money moved. Send the request again.");
        }
        Decision decision = asked.decision();
        if (asked.goal() == null) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "This request's text is no longer stored. No money moved. Send the request again.");
        }
        if (decision == null || decision.question() == null) {
            throw noQuestion();
        }
        AgentRequest earlier = Json.MAPPER
                .treeToValue(runs.events(asked.id()).get(0).get("data"), Task.class)
                .request();
        AgentRequest.Reply reply = reply(asked.id(), decision.question(), answer);
        Payer chosen = reply instanceof AgentRequest.Confirmation confirmation
                ? confirmation.choice().payer()
                : null;
        return new AgentRequest(
                earlier.caller(),
                reply,
                earlier.reference(),
                chosen != null ? chosen : earlier.payer(),
                earlier.details().following(earlier.goal(), decision));
    }

    /** What a preview showed as held or as forbidden is held, even if its reason has passed. */
    private static @Nullable String holdShownBy(Run asked) {
        Outcome shown = asked.decision() == null ? null : asked.decision().outcome();
        if (shown instanceof Outcome.Refuse refusal && refusal.code() != ErrorCode.CIRCUIT_OPEN) {
            return "Its preview was refused: " + refusal.message();
        }
        return shown instanceof Outcome.Hold hold ? hold.message() : null;
    }

    private static RefusedException noQuestion() {
        return new RefusedException(ErrorCode.WRONG_STATE, "This run asked no question that can be answered.");
    }

    private static AgentRequest.Reply reply(String runId, Question question, AnswerRequest answer) {
        return answer.choice() == null
                ? Replies.inWords(runId, question, SubmissionFactory.redacted("text", requireNonNull(answer.text())))
                : Replies.choosing(runId, question, answer.choice())
                        .orElseThrow(
                                () -> new InvalidInputException("choice must be the id of one of this run's choices"));
    }
}
