package dev.paymentagent.reconciliation;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.Role;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.ledger.ImportLedger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderCharge;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderReadException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.processing.PaymentTool;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Gives a caller a charge that was made before this service, so that the caller can refund it under its usual limits. */
@Service
public class AdoptionService {

    private static final Logger log = LoggerFactory.getLogger(AdoptionService.class);

    public record Adoption(
            @NotNull
            @Pattern(regexp = "^\\w[\\w.-]*$", message = "must be the provider's id, such as pi_123")
            @NoCardNumber
            String providerId,

            @NotNull String caller,
            @NoCardNumber @Nullable String reference,
            @NoCardNumber @Nullable String memo,
            @NoCardNumber(sentence = true) @Nullable String reason) {}

    /** @param repeated whether the charge had already been adopted for this caller */
    public record Adopted(Payment charge, boolean repeated) {}

    private final PaymentTool paymentTool;
    private final PaymentRepository payments;
    private final ImportLedger imports;
    private final CallerRegistry callers;
    private final ChargeFollower follower;
    private final Clock clock;

    AdoptionService(
            PaymentTool paymentTool,
            PaymentRepository payments,
            ImportLedger imports,
            CallerRegistry callers,
            ChargeFollower follower,
            Clock clock) {
        this.paymentTool = paymentTool;
        this.payments = payments;
        this.imports = imports;
        this.callers = callers;
        this.follower = follower;
        this.clock = clock;
    }

    public Adopted adopt(Caller operator, Adoption request) {
        if (callers.named(request.caller())
                .filter(caller -> caller.roles().contains(Role.CLIENT))
                .isEmpty()) {
            throw new InvalidInputException("caller must be the name of a caller that has the client role");
        }
        Optional<Payment> known = payments.withProviderId(request.providerId());
        if (known.isPresent()) {
            return repeated(known.get(), request);
        }
        ProviderCharge found = findPaidCharge(request.providerId());
        ProviderEntry charge = found.entry();

        String reason = request.reason() == null ? null : Redaction.ofCardNumbers(request.reason());
        boolean added = imports.adopt(
                charge,
                imports.adoptedTerms(found, request.caller(), Labels.of(request.reference(), request.memo()), false),
                new Payment.Review(operator.name(), reason, clock.instant()));
        Payment stored = payments.withProviderId(charge.providerId()).orElseThrow();
        if (!added) {
            return repeated(stored, request);
        }
        try {
            follower.followNow(stored);
        } catch (ProviderReadException unread) {
            log.warn(
                    "The earlier refunds and disputes of {} will be read later: {}",
                    stored.id(),
                    unread.answer().code());
        }
        return new Adopted(payments.get(stored.id()), false);
    }

    /** For a charge whose adoption a restore has lost. Its refunds and disputes are read later. */
    void adoptAgain(ProviderCharge charge, String caller, String by) {
        boolean selfAdopted = callers.named(caller)
                .filter(known -> known.powers().refundsCheckout())
                .isPresent();
        imports.adopt(
                charge.entry(),
                imports.adoptedTerms(charge, caller, Labels.of(null, null), selfAdopted),
                new Payment.Review(by, null, clock.instant()));
    }

    private ProviderCharge findPaidCharge(String providerId) {
        ProviderCharge found = paymentTool
                .describeCharge(providerId)
                .orElseThrow(() -> RefusedException.notFound("charge at the provider"));
        ProviderEntry charge = found.entry();
        if (charge.state() != ProviderAnswer.Kind.PAID) {
            throw new RefusedException(ErrorCode.WRONG_STATE, "Only a charge that has been paid can be adopted.");
        }
        if (charge.paymentId() != null
                && payments.withProviderId(charge.providerId()).isEmpty()) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "This service made that charge. If the ledger has lost it, reconcile --import brings it back with its key.");
        }
        return found;
    }

    private static Adopted repeated(Payment known, Adoption request) {
        if (known.terms().source().origin() != Origin.ADOPTED
                || !known.terms().caller().equals(request.caller())) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "The ledger already has it, as payment " + known.id() + " of the caller "
                            + known.terms().caller() + ".");
        }
        return new Adopted(known, true);
    }
}
