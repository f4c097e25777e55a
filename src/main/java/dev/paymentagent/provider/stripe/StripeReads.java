package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNullElse;

import com.stripe.exception.StripeException;
import com.stripe.model.Charge;
import com.stripe.model.Dispute;
import com.stripe.model.PaymentIntent;
import com.stripe.model.Refund;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderReadException;
import dev.paymentagent.remote.Deadline;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads Stripe's records. Every failure becomes a {@link ProviderReadException}. */
final class StripeReads {

    private StripeReads() {}

    static List<ProviderEntry> refundsOf(StripeApi api, String chargeProviderId, Deadline deadline) {
        return whole(() -> {
            List<Refund> refunds = api.refundsOf(chargeProviderId, deadline);
            boolean released =
                    !refunds.isEmpty() && releasesUncapturedPart(api, refunds.get(refunds.size() - 1), deadline);
            return refunds.stream()
                    .limit(refunds.size() - (released ? 1 : 0))
                    .map(StripeObjects::entry)
                    .toList();
        });
    }

    interface Call<T> {
        T run() throws StripeException;
    }

    /**
     * Under API versions before 2025-03-31, a partial capture made a refund of the rest. No money went back, and the amount
     * received already leaves that part out. If the key cannot read the refund's balance transaction, its amount decides.
     */
    private static boolean releasesUncapturedPart(StripeApi api, Refund oldest, Deadline deadline)
            throws StripeException {
        if (StripeObjects.entry(oldest).paymentId() != null) {
            return false;
        }
        if (uncaptured(api, oldest, deadline) != oldest.getAmount()) {
            return false;
        }
        String transaction = oldest.getBalanceTransaction();
        return transaction == null
                || unless(
                                Set.of(403, 404),
                                () -> Optional.ofNullable(api.balanceTransaction(transaction, deadline)
                                        .getReportingCategory()))
                        .map("partial_capture_reversal"::equals)
                        .orElse(true);
    }

    /** A restricted key that may pay and refund need not be allowed to read disputes. */
    static Optional<List<ProviderDispute>> disputes(Call<List<Dispute>> list) {
        return unless(
                Set.of(403),
                () -> Optional.of(
                        list.run().stream().map(StripeObjects::dispute).toList()));
    }

    /** Returns nothing if Stripe answers with one of these HTTP statuses. */
    static <T> Optional<T> unless(Set<Integer> statuses, Call<Optional<T>> read) {
        return whole(() -> {
            try {
                return read.run();
            } catch (StripeException failure) {
                if (failure.getStripeError() != null && statuses.contains(failure.getStatusCode())) {
                    return Optional.empty();
                }
                throw failure;
            }
        });
    }

    static <T> T whole(Call<T> read) {
        try {
            return read.run();
        } catch (ProviderReadException classified) {
            throw classified;
        } catch (StripeException | RuntimeException failure) {
            // The cause is dropped, since its message can quote the key or a reply.
            ProviderAnswer answer = StripeFailures.classify(failure, "a list");
            throw new ProviderReadException(
                    StripeFailures.LOCK_TIMEOUT.equals(answer.code())
                            ? ProviderAnswer.failure(ProviderAnswer.Kind.UNAVAILABLE, ProviderAnswer.RATE_LIMITED)
                            : answer);
        }
    }

    private static long uncaptured(StripeApi api, Refund refund, Deadline deadline) throws StripeException {
        if (refund.getPaymentIntent() == null) {
            Charge charge = api.charge(refund.getCharge(), deadline);
            return charge.getAmount() - requireNonNullElse(charge.getAmountCaptured(), charge.getAmount());
        }
        PaymentIntent intent = api.intent(refund.getPaymentIntent(), deadline);
        return intent.getAmount() - requireNonNullElse(intent.getAmountReceived(), intent.getAmount());
    }
}
