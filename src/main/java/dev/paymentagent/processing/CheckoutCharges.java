package dev.paymentagent.processing;

import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.ledger.ImportLedger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderCharge;
import dev.paymentagent.payment.RefusedException;
import java.time.Clock;
import org.springframework.stereotype.Service;

/** Adopts a charge that was made elsewhere, once a refund of it has been decided. A preview or a question adopts nothing. */
@Service
class CheckoutCharges {

    private final ChargeFinder finder;
    private final PaymentRepository payments;
    private final ImportLedger imports;
    private final OutsideRefunds outsideRefunds;
    private final Clock clock;

    CheckoutCharges(
            ChargeFinder finder,
            PaymentRepository payments,
            ImportLedger imports,
            OutsideRefunds outsideRefunds,
            Clock clock) {
        this.finder = finder;
        this.payments = payments;
        this.imports = imports;
        this.outsideRefunds = outsideRefunds;
        this.clock = clock;
    }

    /** Does nothing if the ledger has the charge. */
    void adopt(AgentRequest request, String chargeId) {
        if (payments.withEitherId(chargeId).isPresent()) {
            return;
        }
        ProviderCharge charge = read(request, chargeId);
        imports.adopt(
                charge.entry(), termsOf(request, charge), new Payment.Review(request.caller(), null, clock.instant()));
        outsideRefunds.tryToRefresh(payments.withProviderId(chargeId).orElseThrow());
    }

    /** The terms that the charge would get. */
    PaymentTerms preview(AgentRequest request, String providerId) {
        return termsOf(request, read(request, providerId));
    }

    private ProviderCharge read(AgentRequest request, String providerId) {
        return finder.outsideCharge(request, providerId)
                .orElseThrow(() -> RefusedException.notFound("paid charge that this key may refund"));
    }

    private PaymentTerms termsOf(AgentRequest request, ProviderCharge charge) {
        String description = charge.description() == null ? null : Redaction.ofCardNumbers(charge.description());
        return imports.adoptedTerms(charge, request.caller(), Labels.of(null, description), true);
    }
}
