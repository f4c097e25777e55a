package dev.paymentagent.batch;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.processing.ApprovalService;
import dev.paymentagent.processing.ApprovalStates;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Applies one person's decision to each held payment of a batch, through {@link ApprovalService} and so under its rules. */
@Service
class BatchApprovalService {
    /** After this long, the payments that are left are approved onto the schedule, which sends them at its own pace. */
    private static final Duration SEND_AT_ONCE_FOR = Duration.ofSeconds(5);

    private final ApprovalService approvals;
    private final ApprovalStates states;
    private final PaymentRepository payments;
    private final BatchNotices notices;
    private final Transactions transactions;
    private final Clock clock;

    BatchApprovalService(
            ApprovalService approvals,
            ApprovalStates states,
            PaymentRepository payments,
            BatchNotices notices,
            Transactions transactions,
            Clock clock) {
        this.approvals = approvals;
        this.states = states;
        this.payments = payments;
        this.notices = notices;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Changes whenever an approval would decide other payments, or decide them otherwise. Null unless any is held. */
    @Nullable
    String tokenOf(List<Payment> ofBatch) {
        List<String> tokens = ofBatch.stream()
                .map(states::of)
                .filter(Objects::nonNull)
                .map(ApprovalStates.State::stateToken)
                .sorted()
                .toList();
        return tokens.isEmpty() ? null : Sha256.shortOf(Json.write(tokens));
    }

    /** Returns why each payment that stays held could not be approved, by its id. */
    Map<String, String> approve(
            Caller approver, Batch batch, Set<Integer> except, @Nullable String reason, @Nullable String shown) {
        List<Payment> all = payments.ofBatch(batch.id());
        Set<String> excepted = except.stream()
                .map(batch.lines().paymentIds()::get)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        List<Payment> chosen = all.stream()
                .filter(payment ->
                        payment.status() == PaymentStatus.AWAITING_APPROVAL && !excepted.contains(payment.id()))
                .sorted(Comparator.comparing(Payment::id))
                .toList();
        List<Payment> unwanted = all.stream()
                .filter(payment -> excepted.contains(payment.id()) && (payment.waiting() || payment.reservesAmount()))
                .toList();
        requireAllowed(approver, batch, all, chosen, shown);
        // These go first, so that repeating the request after a crash cannot approve them.
        for (Payment payment : unwanted) {
            requireDone(
                    approvals.reject(approver, payment, reason),
                    "A row in except could not be rejected, so nothing was approved. ");
        }
        Instant sendUntil = clock.instant().plus(SEND_AT_ONCE_FOR);
        Map<String, PaymentResult> stillHeld = new LinkedHashMap<>();
        boolean secondNeeded = false;
        for (Payment held : chosen) {
            PaymentResult result = approvals.approveInBatch(
                    approver, held, reason, clock.instant().isBefore(sendUntil));
            boolean waits = ((PaymentResult.AboutPayment) result).payment().status() == PaymentStatus.AWAITING_APPROVAL;
            secondNeeded |= waits && result.code() == null;
            if (waits && result.code() != null) {
                stillHeld.put(held.id(), result);
            }
        }
        if (secondNeeded) {
            transactions.run(() -> notices.ask(EventPublisher.Topic.BATCH_APPROVAL_NEEDED, batch));
        }
        if (unwanted.isEmpty() && !chosen.isEmpty() && stillHeld.size() == chosen.size()) {
            requireDone(requireNonNull(stillHeld.get(chosen.get(0).id())), "No row was approved. ");
        }
        return stillHeld.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().message()));
    }

    /** Ends every payment of the batch that has not been sent or exported. */
    void cancel(Batch batch, Consumer<Payment> how) {
        List<Payment> open = payments.ofBatch(batch.id()).stream()
                .filter(Payment::canBeWithdrawn)
                .toList();
        if (open.isEmpty()) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "None of this batch's payments can be withdrawn. Each has ended, has been sent or is flagged.");
        }
        open.forEach(how);
    }

    private void requireAllowed(
            Caller approver, Batch batch, List<Payment> all, List<Payment> chosen, @Nullable String shown) {
        if (!approver.mayApprove(batch.caller())) {
            throw new RefusedException(ErrorCode.FORBIDDEN, "A batch must be approved by a different caller.");
        }
        String token = tokenOf(all);
        if (batch.submittedAt() == null || token == null) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    batch.submittedAt() == null
                            ? "The batch has not been submitted."
                            : "None of this batch's payments awaits approval.");
        }
        if (shown != null && !shown.equals(token)) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "The batch has changed since it was shown, so nothing was approved. Look at it again.");
        }
        for (Payment held : chosen) {
            approvals.objectionTo(approver, held).ifPresent(why -> {
                throw new RefusedException(
                        ErrorCode.FORBIDDEN,
                        "Nothing was approved, because of the payment to "
                                + held.terms().payee() + ". " + why);
            });
        }
    }

    private static void requireDone(PaymentResult result, String consequence) {
        if (result instanceof PaymentResult.Problem problem) {
            throw new RefusedException(problem.error().code(), consequence + problem.message());
        }
    }
}
