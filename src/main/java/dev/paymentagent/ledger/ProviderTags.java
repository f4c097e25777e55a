package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.run.IdempotencyKey;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.Sha256;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The metadata that the provider stores with a payment. It can rebuild a lost row, and shows no user's text. */
@Component
public class ProviderTags {

    /** The caller of the test payment that the {@code check} command makes. That payment is in no ledger. */
    public static final String CHECK_CALLER = "payment-agent-check";

    private static final String INSTALLATION = "installation";

    /** Stripe's limit. A longer label is left out, and only its hash is kept. */
    private static final int LONGEST_VALUE = 500;

    private final TagCipher cipher;
    private final String installation;
    private final Instant taggedSince;
    private final CallerRegistry callers;
    private final PaymentRepository payments;

    ProviderTags(LedgerStartup startup, CallerRegistry callers, PaymentRepository payments) {
        String secret = startup.identity().secret();
        this.cipher = new TagCipher(secret);
        this.installation = Sha256.of(secret).substring(0, 24);
        this.taggedSince = startup.identity().since();
        this.callers = callers;
        this.payments = payments;
    }

    public Movement toSend(Payment payment) {
        return payment.movement(of(payment.id(), payment.terms()));
    }

    /** Whether this installation made the entry, and no other that shares the provider's account. */
    public boolean madeHere(ProviderEntry entry) {
        return entry.paymentId() != null && installation.equals(entry.tags().get(INSTALLATION));
    }

    public boolean madeByAnotherInstallation(ProviderEntry entry) {
        return entry.tags().containsKey(INSTALLATION) && !madeHere(entry);
    }

    /** Whether the entry is older than this database's identity, so that its mark cannot show whose it is. */
    public boolean predatesIdentity(ProviderEntry entry) {
        return entry.createdAt().isBefore(taggedSince);
    }

    public static boolean madeByCheck(ProviderEntry entry) {
        return Sha256.of(CHECK_CALLER).equals(entry.tags().get("caller_sha256"));
    }

    private Map<String, String> of(String id, PaymentTerms terms) {
        Map<String, String> tags = new TreeMap<>();
        tags.put(INSTALLATION, installation);
        encrypt(tags, id, "caller_aes", terms.caller());
        encrypt(tags, id, "reference_aes", terms.reference());
        encrypt(tags, id, "invoice_aes", terms.invoiceNumber());
        if (terms.refundOf() != null && terms.destination() == null) {
            tags.put("paid_by", "merchant");
        }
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

    /** The terms that an entry was made under. Empty if its caller is not known, or its charge is not stored. */
    public Optional<PaymentTerms> termsOf(ProviderEntry entry) {
        Map<String, String> tags = entry.tags();
        String caller = callerOf(entry).orElse(null);
        Payment charge = Optional.ofNullable(tags.get("refund_of"))
                .flatMap(payments::find)
                .orElse(null);
        Payer payer = charge == null
                ? requireNonNullElse(entry.payer(), Payer.NONE)
                : charge.terms().payer();
        String runId = tags.get("run_id");
        if (caller == null || runId == null || (entry.kind() == PaymentKind.REFUND && charge == null)) {

            return Optional.empty();
        }
        String keyHash = tags.get("key_sha256");
        boolean fromMerchant = tags.containsKey("paid_by");
        return Optional.of(new PaymentTerms(
                runId,
                caller,
                entry.kind(),
                entry.money(),
                payer,
                tags.get("payee"),
                null,
                charge == null
                        ? entry.destination()
                        : fromMerchant ? null : charge.terms().destination(),
                charge == null ? null : charge.id(),
                charge == null ? null : charge.providerId(),
                decrypt(entry, "reference_aes").orElse(null),
                tags.get("reference_sha256"),
                decrypt(entry, "invoice_aes").orElse(null),
                tags.get("invoice_sha256"),
                tags.get("memo"),
                keyHash == null ? null : new IdempotencyKey(keyHash, tags.getOrDefault("request_sha256", "")),
                EnumNames.parse(DecidedBy.class, "decided_by", tags.getOrDefault("decided_by", "request")),
                Origin.SERVICE,
                null,
                charge == null
                        ? entry.applicationFee()
                        : fromMerchant ? null : charge.terms().applicationFee(),
                Optional.ofNullable(tags.get("document_sha256"))
                        .map(hash -> new PaymentTerms.PaidDocument(hash, true, null))
                        .orElse(null)));
    }

    /** The caller need not exist, since a restore may have lost it too. */
    public Optional<String> callerOf(ProviderEntry entry) {
        return decrypt(entry, "caller_aes")
                .or(() -> callers.knownNames().stream()
                        .filter(name -> Sha256.of(name).equals(entry.tags().get("caller_sha256")))
                        .findFirst());
    }

    private void encrypt(Map<String, String> tags, String id, String name, @Nullable String text) {
        Optional.ofNullable(text)
                .map(label -> cipher.encrypt(id + name, label))
                .filter(value -> value.length() <= LONGEST_VALUE)
                .ifPresent(value -> tags.put(name, value));
    }

    private Optional<String> decrypt(ProviderEntry entry, String name) {
        return Optional.ofNullable(entry.tags().get(name))
                .flatMap(value -> cipher.decrypt(entry.paymentId() + name, value));
    }
}
