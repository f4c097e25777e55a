package dev.paymentagent.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.processing.IdempotencyService;
import dev.paymentagent.processing.PaymentRequest;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentResult.AboutPayment;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.RefundRequest;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.reconciliation.Reconciler;
import dev.paymentagent.remote.Deadline;
import dev.paymentagent.remote.Finding;
import dev.paymentagent.run.Entrance;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Makes one small payment and refunds it, through the same service as any other payment. */
final class TestPayment {

    private static final String SUBJECT = "test payment";
    private static final Set<String> CURRENCIES = Set.of("USD", "EUR", "GBP");
    private static final Duration SETTLING_TIME = Duration.ofSeconds(8);

    private final PaymentService payments;
    private final SubmissionFactory submissions;
    private final IdempotencyService idempotency;
    private final Reconciler reconciler;
    private final CallerRegistry callers;

    TestPayment(
            PaymentService payments,
            SubmissionFactory submissions,
            IdempotencyService idempotency,
            Reconciler reconciler,
            CallerRegistry callers) {
        this.payments = payments;
        this.submissions = submissions;
        this.idempotency = idempotency;
        this.reconciler = reconciler;
        this.callers = callers;
    }

    /** Adds a caller for the payment, so that the user's limits, approvals and risk agent do not apply to it. */
    static void addCaller(ConfigurableEnvironment settings) {
        ScratchDatabase.hide(settings, "payments.risk-agent");
        String prefix = "payments.callers." + ProviderTags.CHECK_CALLER;
        Map<String, Object> caller = new HashMap<>(
                Map.of(prefix + ".key-sha256", Sha256.of(UUID.randomUUID().toString()), prefix + ".name-payer", true));
        for (String currency : CURRENCIES) {
            Stream.of("per-payment", "per-day", "approval-above")
                    .forEach(limit -> caller.put(prefix + ".limits." + currency + "." + limit, "1"));
        }
        settings.getPropertySources().addFirst(new MapPropertySource("checkCaller", caller));
    }

    Finding run(PaymentProvider provider, Currency defaultCurrency, List<Caller> everyone) {
        if (!provider.mode().equals("test")) {
            return Finding.fail(
                    SUBJECT, "Nothing was sent, because this is a live key. Use --pay only with a test key.");
        }
        // A card is preferred, since a bank debit takes too long to be refunded here.
        Payer payer = everyone.stream()
                .flatMap(caller -> Stream.ofNullable(caller.payer()))
                .min(Comparator.comparing(one ->
                        !requireNonNullElse(one.paymentMethodType(), "card").equals("card")))
                .or(provider::defaultPayer)
                .orElse(null);
        if (payer == null) {
            return Finding.fail(
                    SUBJECT, "There is nobody to charge. Set payments.callers.<name>.customer and .payment-method.");
        }
        String currency = currencyFor(requireNonNullElse(payer.paymentMethodType(), "card"), defaultCurrency);
        PaymentRequest request = new PaymentRequest(
                null,
                BigDecimal.ONE,
                currency,
                null,
                null,
                null,
                null,
                null,
                payer.customer(),
                payer.paymentMethod(),
                payer.paymentMethodType(),
                payer.mandate(),
                null,
                null,
                null,
                null);
        return payAndRefund(callers.named(ProviderTags.CHECK_CALLER).orElseThrow(), request);
    }

    private Finding payAndRefund(Caller caller, PaymentRequest request) {
        PaymentResult paid = settled(
                caller, "charge", payments.submit(submissions.payment(caller, Entrance.CHECK, "charge", request)));
        if (!(paid instanceof AboutPayment made) || paid.charged() != Charged.YES) {
            return unfinished("Nothing was refunded.", paid);
        }
        Payment charge = made.payment();
        PaymentResult refunded = settled(
                caller,
                "refund",
                payments.submit(submissions.refund(caller, Entrance.CHECK, "refund", charge.id(), RefundRequest.ALL)));
        return refunded.charged() == Charged.YES
                ? Finding.ok(
                        SUBJECT, charge.terms().money() + " was charged and refunded, as " + charge.providerId() + ".")
                : unfinished(charge.providerId() + " was charged. Refund it at the provider if need be.", refunded);
    }

    /** Gives a payment whose outcome is not known a few seconds to settle. */
    private PaymentResult settled(Caller caller, String key, PaymentResult first) {
        PaymentResult reply = first;
        Deadline deadline = Deadline.after(SETTLING_TIME);
        while (!reply.isFinal() && reply instanceof AboutPayment pending && deadline.pause(1000)) {
            reconciler.requestCheck(pending.payment().id());
            reconciler.runOnce();
            reply = idempotency
                    .currentResult(requireNonNull(submissions.keyHash(caller, key)))
                    .orElseThrow();
        }
        return reply;
    }

    private static Finding unfinished(String consequence, PaymentResult reply) {
        if (!(reply instanceof AboutPayment pending) || reply.isFinal()) {
            return Finding.fail(SUBJECT, reply.message() + " " + consequence);
        }
        return Finding.warn(
                SUBJECT,
                "The provider has not finished "
                        + requireNonNullElse(
                                pending.payment().providerId(),
                                pending.payment().id()) + ", which is usual for a bank debit. " + consequence);
    }

    private static String currencyFor(String methodType, Currency defaultCurrency) {
        return switch (methodType) {
            case "sepa_debit" -> "EUR";
            case "us_bank_account" -> "USD";
            default ->
                CURRENCIES.contains(defaultCurrency.getCurrencyCode()) ? defaultCurrency.getCurrencyCode() : "USD";
        };
    }
}
