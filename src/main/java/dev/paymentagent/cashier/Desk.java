package dev.paymentagent.cashier;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.RefusedException;
import dev.paymentagent.settings.Caller;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;

/** Where a body from REST or MCP becomes a run. */
@Service
public class Desk {

    private final Intake intake;
    private final Runs runs;
    private final Repeats repeats;
    private final Payments payments;

    Desk(Intake intake, Runs runs, Repeats repeats, Payments payments) {
        this.intake = intake;
        this.runs = runs;
        this.repeats = repeats;
        this.payments = payments;
    }

    public Reply pay(Caller caller, String entrance, @Nullable String key, JsonNode body) {
        return submit(caller, entrance, key, () -> intake.payment(caller, body));
    }

    public Reply refund(Caller caller, String entrance, @Nullable String key, String paymentId, JsonNode body) {
        return submit(caller, entrance, key, () -> {
            if (payments.find(paymentId)
                    .filter(payment -> payment.terms().caller().equals(caller.name()))
                    .isEmpty()) {
                throw RefusedException.notFound("payment");
            }
            return intake.refund(caller, paymentId, body);
        });
    }

    public Run preview(Caller caller, JsonNode body) {
        return runs.preview(intake.payment(caller, body).submission("preview", null, null, null));
    }

    /** What a repeat of the request with this key would be told. Empty if nothing has the key. */
    public Optional<Reply> lookUp(Caller caller, String key) {
        return repeats.current(requireNonNull(intake.keyHash(caller, key)));
    }

    private Reply submit(Caller caller, String entrance, @Nullable String key, Supplier<Intake.Parsed> parse) {
        String keyHash = null;
        Submission submission;
        try {
            keyHash = intake.keyHash(caller, key);
            submission = parse.get().submission(entrance, keyHash, null, null);
        } catch (InvalidInputException invalid) {
            return turnAway(Code.INVALID_REQUEST, invalid, keyHash);
        } catch (RefusedException refused) {
            return turnAway(refused.code(), refused, keyHash);
        }
        return runs.submit(submission);
    }

    /** This copy is refused, but "not charged" is certain only if no earlier one used the key. */
    private Reply turnAway(Code code, RuntimeException cause, @Nullable String keyHash) {
        Charged charged = keyHash != null && repeats.used(keyHash) ? Charged.UNKNOWN : Charged.NO;
        return Reply.problem(code, requireNonNull(cause.getMessage()), charged);
    }
}
