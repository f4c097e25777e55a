package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.language.CardNumbers;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.agent.language.Redaction;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.policy.PolicyRegistry;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.IdempotencyKey;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.Submission;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.Sha256;
import java.util.Arrays;
import java.util.Currency;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Reads what any entrance was sent. Card numbers stop here, and sensitive text is redacted before anything sees it. */
@Component
public class RequestParser {

    private static final int MAX_INSTRUCTION = 2000;

    /** A request, with the hash by which a repeat of it is recognised. */
    public record Parsed(AgentRequest request, String fingerprint) {

        public Submission submission(
                Entrance entrance, @Nullable String keyHash, @Nullable String parentId, @Nullable Budget budget) {
            IdempotencyKey key = keyHash == null ? null : new IdempotencyKey(keyHash, fingerprint);
            return new Submission(
                    request, new Run.Origin(request.caller(), entrance, parentId, key, MDC.get("traceId")), budget);
        }
    }

    private final PolicyRegistry policies;
    private final PaymentProvider provider;

    public RequestParser(PolicyRegistry policies, PaymentProvider provider) {
        this.policies = policies;
        this.provider = provider;
    }

    public Parsed payment(Caller caller, JsonNode body) {
        JsonFields fields = JsonFields.of(
                body,
                "instruction",
                "amount",
                "currency",
                "payee",
                "reference",
                "customer",
                "payment_method",
                "payment_method_type",
                "mandate");
        String reference = text(fields, "reference");
        Payer named = namedPayer(fields);
        Payer payer = payer(caller, named);
        if (fields.has("instruction")) {
            if (Stream.of("amount", "currency", "payee").anyMatch(fields::has)) {
                throw new InvalidInputException("send either instruction, or amount with currency and payee, not both");
            }
            String instruction = instruction(fields);
            AgentRequest request =
                    new AgentRequest(caller.name(), Redaction.apply(instruction), null, null, reference, payer);
            // A card number could be guessed from its hash, so the fingerprint leaves it out too.
            return new Parsed(
                    request, fingerprint("instruction", Redaction.ofCardNumbers(instruction), reference, named));
        }
        if (!fields.has("amount")) {
            throw new InvalidInputException("instruction or amount is required");
        }
        String code = fields.text("currency");
        Currency currency = code == null ? policies.of(caller.name()).defaultCurrency() : Money.currency(code);
        Order order = new Order(new Money(fields.requiredPositive("amount"), currency), text(fields, "payee"));
        String payee = order.payee() == null ? null : Names.key(order.payee());
        return new Parsed(
                new AgentRequest(caller.name(), null, order, null, reference, payer),
                fingerprint("order", order.money().toString(), payee, reference, named));
    }

    public Parsed refund(Caller caller, String paymentId, JsonNode body) {
        JsonFields fields = JsonFields.of(body, "amount", "reference");
        AgentRequest.Refund refund = new AgentRequest.Refund(paymentId, fields.positive("amount"));
        String reference = text(fields, "reference");
        return new Parsed(
                new AgentRequest(caller.name(), null, null, refund, reference, null),
                fingerprint("refund", paymentId, refund.amount(), reference));
    }

    /** The stored form of a caller's key. A key may be left out only on the sandbox. */
    public @Nullable String keyHash(Caller caller, @Nullable String given) {
        if (given == null) {
            if (provider.simulated()) {
                return null;
            }
            throw new RefusedException(
                    ErrorCode.IDEMPOTENCY_KEY_REQUIRED, "Send an Idempotency-Key, and the same one on every retry.");
        }
        String key = given.strip();
        if (key.length() >= 2 && key.startsWith("\"") && key.endsWith("\"")) {
            key = key.substring(1, key.length() - 1).replaceAll("\\\\([\"\\\\])", "$1");
        }
        return Sha256.of(Json.write(List.of(caller.name(), JsonFields.clean("Idempotency-Key", key))));
    }

    /** Any short text that will be stored. */
    public static @Nullable String text(JsonFields fields, String name) {
        String text = fields.text(name);
        return text == null ? null : withoutCard(name, text);
    }

    /** For a value that identifies something, and so cannot be masked. */
    public static String withoutCard(String name, String text) {
        refuseCardIf(CardNumbers.writtenAsCardIn(text), name);
        return text;
    }

    /** For a sentence, which is stored with whatever might be a card number masked. */
    public static String masked(String name, String text) {
        refuseCardIf(CardNumbers.givenAsCardIn(text), name);
        return Redaction.ofCardNumbers(text);
    }

    private static void refuseCardIf(boolean found, String name) {
        if (found) {
            throw new InvalidInputException(
                    name + " holds what looks like a card number. It was not stored. Use a saved payment method.");
        }
    }

    private static String instruction(JsonFields fields) {
        String instruction = requireNonNull(fields.text("instruction", Integer.MAX_VALUE));
        if (instruction.codePointCount(0, instruction.length()) > MAX_INSTRUCTION) {
            throw new RefusedException(ErrorCode.TOO_LARGE, "instruction must be at most 2,000 characters");
        }
        refuseCardIf(CardNumbers.givenAsCardIn(instruction), "instruction");
        return instruction;
    }

    private static @Nullable Payer namedPayer(JsonFields fields) {
        String customer = text(fields, "customer");
        String paymentMethod = text(fields, "payment_method");
        if ((customer == null) != (paymentMethod == null)) {
            throw new InvalidInputException("customer and payment_method must be sent together");
        }
        String type = text(fields, "payment_method_type");
        String mandate = text(fields, "mandate");
        if (customer == null && (type != null || mandate != null)) {
            throw new InvalidInputException("payment_method_type and mandate need customer and payment_method");
        }
        if (type != null && !Payer.isType(type)) {
            throw new InvalidInputException("payment_method_type " + Payer.TYPE_RULE);
        }
        return customer == null || paymentMethod == null ? null : new Payer(customer, paymentMethod, type, mandate);
    }

    private @Nullable Payer payer(Caller caller, @Nullable Payer named) {
        if (caller.payer() == null) {
            return named != null ? named : provider.defaultPayer().orElse(null);
        }
        if (named != null
                && !named.equals(caller.payer())
                && !named.equals(
                        new Payer(caller.payer().customer(), caller.payer().paymentMethod()))) {
            throw new RefusedException(
                    ErrorCode.FORBIDDEN, "This caller is bound to one payer. Leave out customer and payment_method.");
        }
        return caller.payer();
    }

    /** Stored keys hold this hash, so what goes into it must never change. */
    private static String fingerprint(@Nullable Object... parts) {
        return Sha256.of(Json.write(Arrays.asList(parts)));
    }
}
