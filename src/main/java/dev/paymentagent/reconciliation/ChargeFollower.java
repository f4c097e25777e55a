package dev.paymentagent.reconciliation;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.ledger.CheckLedger;
import dev.paymentagent.ledger.Dispute;
import dev.paymentagent.ledger.DisputeLedger;
import dev.paymentagent.ledger.FollowUpRepository;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderReadException;
import dev.paymentagent.processing.OutsideRefunds;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.worker.Due;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Reads what has happened to a charge since it was paid: its refunds, whoever made them, and its disputes. */
@Service
public class ChargeFollower {

    public static final Due DUE = Due.atFirstOf("select min(due_at) from follow_ups");

    private static final Logger log = LoggerFactory.getLogger(ChargeFollower.class);

    /** A pass runs once a second, and each charge costs two requests. */
    private static final int BATCH = 5;

    private static final Duration RETRY_AFTER = Duration.ofMinutes(1);
    /** An open dispute is read again and again, so that its end is seen even if no webhook comes. */
    private static final Duration WHILE_DISPUTED = Duration.ofHours(12);

    private final PaymentTool paymentTool;
    private final PaymentRepository payments;
    private final FollowUpRepository followUps;
    private final OutsideRefunds outsideRefunds;
    private final DisputeLedger disputes;
    private final CheckLedger checks;
    private final Transactions transactions;
    private final Clock clock;

    ChargeFollower(
            PaymentTool paymentTool,
            PaymentRepository payments,
            FollowUpRepository followUps,
            OutsideRefunds outsideRefunds,
            DisputeLedger disputes,
            CheckLedger checks,
            Transactions transactions,
            Clock clock) {
        this.paymentTool = paymentTool;
        this.payments = payments;
        this.followUps = followUps;
        this.outsideRefunds = outsideRefunds;
        this.disputes = disputes;
        this.checks = checks;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Does nothing if the ledger does not have the charge. */
    public void requestFollowUp(String chargeProviderId) {
        chargeWith(chargeProviderId).ifPresent(this::request);
    }

    public void runOnce() {
        for (String id : followUps.due(clock.instant(), BATCH)) {
            if (paymentTool.isOpen()) {
                return;
            }
            try {
                follow(id);
            } catch (ProviderReadException unread) {
                log.warn(
                        "The refunds and disputes of {} could not be read: {}",
                        id,
                        unread.answer().code());
            }
        }
    }

    /** If the provider cannot be read, this throws, and the charge is read again later. */
    void followNow(Payment charge) {
        request(charge);
        follow(charge.id());
    }

    Optional<Payment> chargeWith(@Nullable String providerId) {
        return Optional.ofNullable(providerId)
                .flatMap(payments::withProviderId)
                .filter(payment -> payment.terms().kind() == PaymentKind.CHARGE);
    }

    private void request(Payment charge) {
        transactions.run(() -> {
            followUps.request(charge.id(), clock.instant());
            transactions.announceWork();
        });
    }

    private void follow(String id) {
        Instant now = clock.instant();
        FollowUpRepository.Claim claim = transactions
                .write(() -> followUps.claim(id, now, now.plus(RETRY_AFTER)))
                .orElse(null);
        if (claim == null) {
            return;
        }
        Payment charge = payments.get(id);
        if (charge.status() == PaymentStatus.SUCCEEDED) {
            read(claim, charge);
            return;
        }
        // Only a paid charge can be refunded or disputed, so the provider knows more about this one than we do.
        checks.requestCheck(id);
        if (charge.status().isFinal()) {
            transactions.run(() -> followUps.finish(claim, null));
        }
    }

    private void read(FollowUpRepository.Claim claim, Payment charge) {
        try {
            outsideRefunds.refresh(charge);
            List<Dispute> found = paymentTool
                    .disputesOf(requireNonNull(charge.providerId()))
                    .map(all -> all.stream().map(Dispute::of).toList())
                    .orElse(charge.disputes());
            boolean open = found.stream().anyMatch(dispute -> dispute.status().isOpen());
            disputes.record(claim, found, open ? clock.instant().plus(WHILE_DISPUTED) : null);
        } catch (ProviderReadException unread) {
            if (unread.answer().healthy()) {
                // The provider rejects the request, so asking again soon would only use up its allowance of reads.
                transactions.run(() -> followUps.finish(claim, clock.instant().plus(Duration.ofDays(1))));
            }
            throw unread;
        }
    }
}
