package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.circuit.CircuitState;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.language.OrderReader;
import dev.paymentagent.ledger.ImportLedger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderReadException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Brings refunds that were made elsewhere, such as in the provider's dashboard, into the ledger. */
@Service
public class OutsideRefunds {

    private static final Logger log = LoggerFactory.getLogger(OutsideRefunds.class);

    private static final Pattern PAYMENT_ID = Pattern.compile("(?i)pay_[0-9a-z]{26}");
    /** The attempt reads the refunds again, so a request does not wait long for this first reading. */
    private static final Duration FIRST_READING = Duration.ofSeconds(2);

    private final PaymentTool paymentTool;
    private final PaymentRepository payments;
    private final ImportLedger imports;
    private final CallerRegistry callers;
    private final Clock clock;

    OutsideRefunds(
            PaymentTool paymentTool,
            PaymentRepository payments,
            ImportLedger imports,
            CallerRegistry callers,
            Clock clock) {
        this.paymentTool = paymentTool;
        this.payments = payments;
        this.imports = imports;
        this.callers = callers;
        this.clock = clock;
    }

    /** Reads the charge's refunds from the provider and stores them. Throws if they cannot be read. */
    public void refresh(Payment charge) {
        record(charge, paymentTool.refundsOf(requireNonNull(charge.providerId())));
    }

    /** @param refunds all or some of the charge's refunds, whoever made them */
    public void record(Payment charge, List<ProviderEntry> refunds) {
        imports.recordRefunds(charge, refunds);
    }

    /** Stores the refunds of a refund's charge, and says whether the charge still covers that refund. */
    boolean leaveRoomFor(Payment pendingRefund, List<ProviderEntry> refunds) {
        String chargeId = requireNonNull(pendingRefund.terms().refundOf());
        record(payments.get(chargeId), refunds);
        return !payments.get(chargeId).overRefunded();
    }

    /** The same, after reading the refunds. False if they cannot be read. */
    public boolean leaveRoomFor(Payment pendingRefund) {
        try {
            return leaveRoomFor(
                    pendingRefund,
                    paymentTool.refundsOf(requireNonNull(pendingRefund.terms().chargeProviderId())));
        } catch (ProviderReadException unread) {
            return false;
        }
    }

    /** Whether the provider counts this entry among the charge's refunds. It may list other things as refunds too. */
    public boolean isRefundOf(Payment charge, ProviderEntry entry) {
        return charge.terms().source().origin() != Origin.ADOPTED
                || paymentTool.refundsOf(requireNonNull(charge.providerId())).stream()
                        .anyMatch(refund -> refund.providerId().equals(entry.providerId()));
    }

    /** Runs before a refund is decided, so that "all that is left" is what the provider has left. */
    void refreshFor(AgentRequest request) {
        Matcher ours = PAYMENT_ID.matcher(request.goal());
        String id = ours.find()
                ? ours.group().toLowerCase(Locale.ROOT)
                : request.command() instanceof AgentRequest.Refund refund ? refund.paymentId() : null;
        if (id != null && paymentTool.circuit().state() == CircuitState.CLOSED) {
            payments.withEitherId(id)
                    .filter(charge -> charge.providerId() != null && mayRefund(request, charge))
                    .ifPresent(this::tryToRefresh);
        }
    }

    void tryToRefresh(Payment charge) {
        try {
            record(charge, paymentTool.refundsOf(requireNonNull(charge.providerId()), FIRST_READING));
        } catch (ProviderReadException unread) {
            log.debug("The refunds of {} were not read before its refund was stored", charge.id());
        }
    }

    private boolean mayRefund(AgentRequest request, Payment charge) {
        boolean question = request.command() instanceof AgentRequest.Instruction
                && OrderReader.read(request.goal(), charge.terms().money().currency())
                        .reading()
                        .asksAboutPayments();
        return !question
                && charge.summary().refundable().minorUnits() > 0
                && callers.named(request.caller())
                        .filter(caller -> charge.isWithinReachOf(caller, clock.instant()))
                        .isPresent();
    }
}
