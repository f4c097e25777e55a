package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.Submission;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.RefusedException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;

/** Where a body from REST or MCP becomes a run. */
@Service
public class Desk {

    private final RequestParser parser;
    private final PaymentService paymentService;
    private final IdempotencyService idempotency;
    private final PaymentRepository payments;

    Desk(
            RequestParser parser,
            PaymentService paymentService,
            IdempotencyService idempotency,
            PaymentRepository payments) {
        this.parser = parser;
        this.paymentService = paymentService;
        this.idempotency = idempotency;
        this.payments = payments;
    }

    public PaymentResult pay(Caller caller, Entrance entrance, @Nullable String key, JsonNode body) {
        return submit(caller, entrance, key, () -> parser.payment(caller, body));
    }

    public PaymentResult refund(
            Caller caller, Entrance entrance, @Nullable String key, String paymentId, JsonNode body) {
        return submit(caller, entrance, key, () -> {
            if (payments.find(paymentId)
                    .filter(payment -> payment.terms().caller().equals(caller.name()))
                    .isEmpty()) {
                throw RefusedException.notFound("payment");
            }
            return parser.refund(caller, paymentId, body);
        });
    }

    public Run preview(Caller caller, JsonNode body) {
        return paymentService.preview(parser.payment(caller, body).submission(Entrance.PREVIEW, null, null, null));
    }

    /** What a repeat of the request with this key would be told. Empty if nothing has the key. */
    public Optional<PaymentResult> lookUp(Caller caller, String key) {
        return idempotency.currentResult(requireNonNull(parser.keyHash(caller, key)));
    }

    private PaymentResult submit(
            Caller caller, Entrance entrance, @Nullable String key, Supplier<RequestParser.Parsed> parse) {
        String keyHash = null;
        Submission submission;
        try {
            keyHash = parser.keyHash(caller, key);
            submission = parse.get().submission(entrance, keyHash, null, null);
        } catch (InvalidInputException invalid) {
            return turnAway(ErrorCode.INVALID_REQUEST, invalid, keyHash);
        } catch (RefusedException refused) {
            return turnAway(refused.code(), refused, keyHash);
        }
        return paymentService.submit(submission);
    }

    /** This copy is refused, but "not charged" is certain only if no earlier one used the key. */
    private PaymentResult turnAway(ErrorCode code, RuntimeException cause, @Nullable String keyHash) {
        Charged charged = keyHash == null ? Charged.NO : idempotency.chargedUnder(keyHash);
        return PaymentResult.RequestProblem.of(code, requireNonNull(cause.getMessage()), charged);
    }
}
