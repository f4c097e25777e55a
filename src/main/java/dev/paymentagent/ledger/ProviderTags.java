package dev.paymentagent.ledger;

import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.run.IdempotencyKey;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.Sha256;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** The metadata that the provider stores with a payment. Its ids and hashes can rebuild a lost row, and hold no user's text. */
public final class ProviderTags {

    /** The caller of the test payment that the {@code check} command makes. That payment is in no ledger. */
    public static final String CHECK_CALLER = "payment-agent-check";

    private ProviderTags() {}

    public static boolean madeByCheck(ProviderEntry entry) {
        return Sha256.of(CHECK_CALLER).equals(entry.tags().get("caller_sha256"));
    }

    static Map<String, String> of(PaymentTerms terms) {
        Map<String, String> tags = new TreeMap<>();
        tags.put("run_id", terms.runId());
        tags.put("caller_sha256", Sha256.of(terms.caller()));
        tags.put("decided_by", EnumNames.of(terms.decidedBy()));
        Optional.ofNullable(terms.payee()).ifPresent(payee -> tags.put("payee", payee));
        Optional.ofNullable(terms.refundOf()).ifPresent(charge -> tags.put("refund_of", charge));
        Optional.ofNullable(terms.referenceHash()).ifPresent(hash -> tags.put("reference_sha256", hash));
        Optional.ofNullable(terms.invoiceHash()).ifPresent(hash -> tags.put("invoice_sha256", hash));
        Optional.ofNullable(terms.document()).ifPresent(document -> tags.put("document_sha256", document.sha256()));
        if (terms.key() != null) {
            tags.put("key_sha256", terms.key().hash());
            tags.put("request_sha256", terms.key().fingerprint());
        }
        return tags;
    }

    /** The terms that an entry was made under. Empty if its caller is not configured, or its charge is not stored. */
    public static Optional<PaymentTerms> termsOf(
            ProviderEntry entry, Set<String> callers, Function<String, Optional<Payment>> stored) {
        Map<String, String> tags = entry.tags();
        String caller = callers.stream()
                .filter(name -> Sha256.of(name).equals(tags.get("caller_sha256")))
                .findFirst()
                .orElse(null);
        Payment charge =
                Optional.ofNullable(tags.get("refund_of")).flatMap(stored).orElse(null);
        Payer payer = charge == null ? entry.payer() : charge.terms().payer();
        String runId = tags.get("run_id");
        if (caller == null
                || payer == null
                || runId == null
                || (entry.kind() == PaymentKind.REFUND && charge == null)) {
            return Optional.empty();
        }
        String keyHash = tags.get("key_sha256");
        return Optional.of(new PaymentTerms(
                runId,
                caller,
                entry.kind(),
                entry.money(),
                payer,
                tags.get("payee"),
                null,
                charge == null ? entry.destination() : charge.terms().destination(),
                charge == null ? null : charge.id(),
                charge == null ? null : charge.providerId(),
                null,
                tags.get("reference_sha256"),
                null,
                tags.get("invoice_sha256"),
                null,
                keyHash == null ? null : new IdempotencyKey(keyHash, tags.getOrDefault("request_sha256", "")),
                EnumNames.parse(DecidedBy.class, "decided_by", tags.getOrDefault("decided_by", "request")),
                Origin.SERVICE,
                null,
                charge == null ? entry.applicationFee() : charge.terms().applicationFee(),
                Optional.ofNullable(tags.get("document_sha256"))
                        .map(hash -> new PaymentTerms.PaidDocument(hash, true, null))
                        .orElse(null)));
    }
}
