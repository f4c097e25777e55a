package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.stripe.exception.StripeException;
import com.stripe.model.Account;
import com.stripe.model.PaymentMethod;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.remote.Deadline;
import dev.paymentagent.remote.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Checks the Stripe key, the payers and the payees' accounts, with read-only requests. */
public final class StripeCheck {

    private static final Duration TIMEOUT = Duration.ofSeconds(8);
    private static final String KEY = "stripe key";

    private interface Read {
        Finding run(Deadline deadline) throws StripeException;
    }

    private final StripeSettings settings;
    private final StripeApi api;

    public StripeCheck(StripeSettings settings) {
        this.settings = settings;
        this.api = new StripeApi(settings);
    }

    public Finding key() {
        long now = Instant.now().getEpochSecond();
        Finding found =
                read(KEY, "PaymentIntents", "Stripe has no such address. Check payments.stripe.base-url.", deadline -> {
                    requireNonNull(api.newestIntent(deadline).getData());
                    api.refunds(now - 1, now);
                    return Finding.ok(KEY, "Stripe accepts this " + settings.mode() + " key.");
                });
        // Without this permission nothing can be paid.
        return found.result() == Finding.Result.WARN
                ? Finding.fail(KEY, "The key may not list PaymentIntents and refunds. Let it write both.")
                : found;
    }

    public Finding disputes() {
        String subject = "stripe disputes";
        long now = Instant.now().getEpochSecond();
        return read(subject, "disputes", "Stripe has no such address. Check payments.stripe.base-url.", deadline -> {
            api.disputes(now - 1, now);
            return Finding.ok(subject, "The key may read disputes.");
        });
    }

    /** Searches for an address and an order that nobody has. */
    public Finding customers() {
        String subject = "stripe customers";
        String nobody = "nobody@example.invalid";
        return read(
                subject,
                "customers, charges and Checkout Sessions",
                "Stripe refuses a search, as it does in India. Name customers and charges by id.",
                deadline -> {
                    api.searchCustomers(nobody, deadline);
                    api.sessionsOf(nobody, deadline);
                    api.searchCharges(settings.orderKey(), nobody, deadline);
                    return Finding.ok(subject, "The key may find customers and their charges.");
                });
    }

    public Finding payer(Caller caller, Payer payer) {
        String subject = "payer of " + caller.name();
        UnaryOperator<String> setting = field -> caller.source() == Caller.Source.API
                ? field.replace('-', '_') + " in PUT /callers/" + caller.name()
                : "payments.callers." + caller.name() + "." + field;
        Finding method = read(
                subject,
                "payment methods",
                missing(payer.paymentMethod(), setting.apply("payment-method")),
                deadline -> comparePayer(subject, setting, payer, api.paymentMethod(payer.paymentMethod(), deadline)));
        String mandate = payer.mandate();
        if (mandate == null || method.result() != Finding.Result.OK) {
            return method;
        }
        return read(
                subject,
                "mandates",
                missing(mandate, setting.apply("mandate")),
                deadline -> "active".equals(api.mandate(mandate, deadline).getStatus())
                        ? method
                        : Finding.fail(
                                subject,
                                mandate + " is not active. Collect a new mandate, and set " + setting.apply("mandate")
                                        + "."));
    }

    public Finding payee(Payee payee) {
        String subject = "payee " + payee.id();
        String account = requireNonNull(payee.account());
        return read(subject, "connected accounts", missing(account, "the payee's account"), deadline -> {
            Account.Capabilities capabilities = api.account(account, deadline).getCapabilities();
            boolean receives = capabilities == null
                    || "active".equals(capabilities.getTransfers())
                    || "active".equals(capabilities.getLegacyPayments());
            if (receives && payee.onBehalfOf() != null && capabilities != null && !takesPayments(capabilities)) {
                return Finding.fail(
                        subject,
                        account
                                + " cannot take payments in its own name, as on_behalf_of needs. Request its card_payments capability.");
            }
            return receives
                    ? Finding.ok(subject, account + " can receive transfers.")
                    : Finding.fail(
                            subject,
                            account
                                    + " cannot receive transfers. Finish its onboarding, and request its transfers capability.");
        });
    }

    private static boolean takesPayments(Account.Capabilities capabilities) {
        return Stream.of(
                        capabilities.getCardPayments(),
                        capabilities.getLegacyPayments(),
                        capabilities.getSepaDebitPayments(),
                        capabilities.getUsBankAccountAchPayments())
                .anyMatch("active"::equals);
    }

    private static Finding comparePayer(
            String subject, UnaryOperator<String> setting, Payer payer, PaymentMethod method) {
        String id = payer.paymentMethod();
        if (!payer.customer().equals(method.getCustomer())) {
            return Finding.fail(
                    subject,
                    "%s is not attached to %s. Attach it, or correct %s."
                            .formatted(id, payer.customer(), setting.apply("customer")));
        }
        String type = requireNonNull(method.getType());
        if (payer.paymentMethodType() != null && !payer.paymentMethodType().equals(type)) {
            return Finding.fail(
                    subject,
                    "%s is not a %s. Set %s to %s."
                            .formatted(id, payer.paymentMethodType(), setting.apply("payment-method-type"), type));
        }
        if (payer.paymentMethodType() == null && !type.equals(IntentCreator.CARD)) {
            return Finding.warn(
                    subject,
                    "%s is not a card, so it is first tried as the wrong type. Set %s to %s."
                            .formatted(id, setting.apply("payment-method-type"), type));
        }
        return Finding.ok(subject, "%s is a %s of %s.".formatted(id, type, payer.customer()));
    }

    private String missing(String id, String where) {
        return "Stripe has no %s in %s mode. Correct %s.".formatted(id, settings.mode(), where);
    }

    /** Stripe's messages are not shown, because they can quote the key. */
    private static Finding read(String subject, String resource, String ifMissing, Read read) {
        try {
            return read.run(Deadline.after(TIMEOUT));
        } catch (NoReplyException noReply) {
            return Finding.fail(
                    subject,
                    "Stripe did not answer (" + noReply.reason + "). Check the network and payments.stripe.base-url.");
        } catch (StripeException error) {
            int status = requireNonNullElse(error.getStatusCode(), 0);
            // For an account that is not connected to the key's own, Stripe answers 403 with this code.
            if (status == 400 || status == 404 || "account_invalid".equals(error.getCode())) {
                return Finding.fail(subject, ifMissing);
            }
            return switch (status) {
                case 401 ->
                    Finding.fail(subject, "Stripe refuses the key. Set payments.stripe.api-key to a current one.");
                case 403 -> Finding.warn(subject, "It was not checked. Let the key read " + resource + ".");
                default -> Finding.fail(subject, "Stripe answered with status " + status + ". Try again shortly.");
            };
        } catch (RuntimeException unreadable) {
            return Finding.fail(subject, "The reply is not one of Stripe's. Check payments.stripe.base-url.");
        }
    }
}
