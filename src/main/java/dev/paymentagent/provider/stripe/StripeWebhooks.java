package dev.paymentagent.provider.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.stripe.exception.SignatureVerificationException;
import com.stripe.net.Webhook;
import dev.paymentagent.json.ForeignJson;
import dev.paymentagent.payment.InvalidInputException;
import java.time.Clock;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Verifies Stripe's events. An event only triggers a look-up of its payment, so events may be repeated, lost or out of
 * order.
 */
public final class StripeWebhooks {

    private static final long TOLERANCE_SECONDS = 300;
    private static final Pattern TIMESTAMP = Pattern.compile("t=[0-9]{1,12}");

    private final @Nullable String secret;
    private final Clock clock;

    public StripeWebhooks(StripeSettings settings, Clock clock) {
        this.secret = settings.webhookSecret();
        this.clock = clock;
    }

    /**
     * What an event is about.
     *
     * @param paymentId our id in the object's metadata
     * @param intentId the intent that was refunded or disputed
     */
    public record Subject(
            @Nullable String paymentId, @Nullable String intentId, boolean dispute) {}

    /**
     * @param body the request's bytes, untouched
     * @throws InvalidInputException unless the event is well formed, and was signed by Stripe within five minutes
     */
    Subject subjectOf(byte[] body, @Nullable String signatureHeader) {
        String text = new String(body, UTF_8);
        verify(text, signatureHeader);
        JsonNode event = ForeignJson.read(text);
        JsonNode object = event.at("/data/object");
        if (!object.isObject()) {
            throw new InvalidInputException("the body is not a Stripe event: JSON with a data.object");
        }
        String type = event.path("type").stringValue("");
        boolean dispute = type.startsWith("charge.dispute.");
        boolean afterCharge = dispute || type.startsWith("refund.") || type.startsWith("charge.refund");
        return new Subject(
                idIn(object.path("metadata").path(StripeApi.OUR_ID)), afterCharge ? paymentIn(object) : null, dispute);
    }

    /** A charge that was made with no intent is known by its own id. */
    private static @Nullable String paymentIn(JsonNode object) {
        return idIn(
                object.hasNonNull("payment_intent")
                        ? object.path("payment_intent")
                        : object.path(object.has("charge") ? "charge" : "id"));
    }

    private static @Nullable String idIn(JsonNode field) {
        return field.isString() && field.stringValue().matches("\\w{1,255}") ? field.stringValue() : null;
    }

    private void verify(String body, @Nullable String header) {
        if (secret == null) {
            throw new InvalidInputException("webhooks are refused until payments.stripe.webhook-secret is set");
        }
        if (header == null) {
            throw new InvalidInputException("the Stripe-Signature header is missing");
        }
        // The SDK accepts any time in the future, so the time is checked here.
        if (Math.abs(clock.instant().getEpochSecond() - signedAt(header)) > TOLERANCE_SECONDS) {
            throw new InvalidInputException("the Stripe-Signature time is more than five minutes from ours");
        }
        try {
            Webhook.Signature.verifyHeader(body, header, secret, TOLERANCE_SECONDS, clock);
        } catch (SignatureVerificationException | RuntimeException mismatch) {
            throw new InvalidInputException("the Stripe-Signature header does not match the body");
        }
    }

    private static long signedAt(String header) {
        List<String> times = Stream.of(header.split(","))
                .filter(part -> part.startsWith("t="))
                .toList();
        if (times.size() != 1 || !TIMESTAMP.matcher(times.get(0)).matches()) {
            throw new InvalidInputException("the Stripe-Signature header must hold one time, as t=<seconds>");
        }
        return Long.parseLong(times.get(0).substring(2));
    }
}
