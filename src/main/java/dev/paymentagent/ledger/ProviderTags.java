package dev.paymentagent.ledger;

import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.IdempotencyKey;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderOptions;
import dev.paymentagent.payment.Sha256;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The metadata that the provider stores with a payment. It can rebuild a lost row, and shows no user's text. */
@Component
public class ProviderTags {

    /** The caller of the test payment that the {@code check} command makes. That payment is in no ledger. */
    public static final String CHECK_CALLER = "payment-agent-check";

    private static final String INSTALLATION = "installation";
    private static final String BY_CHOICE = "merchant_by_choice";

    /** The names that a caller's metadata may not have, because a restore would trust them. */
    private static final Pattern RESERVED = Pattern.compile(
            "(?i)payment_agent_id|installation|run_id|token_id|decided_by|paid_by|payee|refund_of|memo|(caller|reference|invoice|document|key|request)_(aes|sha256)");

    /** Stripe's limit. A longer label is left out, and only its hash is kept. */
    private static final int LONGEST_VALUE = 500;

    private final TagCipher cipher;
    private final String installation;
    private final Instant taggedSince;
    private final CallerRegistry callers;
    private final PaymentRepository payments;
    private final PaymentProvider provider;

    ProviderTags(LedgerStartup startup, CallerRegistry callers, PaymentRepository payments, PaymentProvider provider) {
        String secret = startup.identity().secret();
        this.cipher = new TagCipher(secret);
        this.installation = Sha256.shortOf(secret);
        this.taggedSince = startup.identity().since();
        this.callers = callers;
        this.payments = payments;
        this.provider = provider;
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

    public static boolean isReserved(String name) {
        return RESERVED.matcher(name).matches();
    }

    public static boolean madeByCheck(ProviderEntry entry) {
        return Sha256.of(CHECK_CALLER).equals(entry.tags().get("caller_sha256"));
    }

    private Map<String, String> of(String id, PaymentTerms terms) {
        Map<String, String> tags = new TreeMap<>();
        tags.put(INSTALLATION, installation);
        encrypt(tags, id, "caller_aes", terms.caller());
        encrypt(tags, id, "reference_aes", terms.labels().reference());
        encrypt(tags, id, "invoice_aes", terms.labels().invoiceNumber());
        if (terms.refundOf() != null && terms.recipient().destination() == null) {
            tags.put("paid_by", terms.options().keepsTransfer() ? BY_CHOICE : "merchant");
        }
        tags.put("run_id", terms.runId());
        tags.put("caller_sha256", Sha256.of(terms.caller()));
        tags.put("decided_by", EnumNames.of(terms.source().decidedBy()));
        Optional.ofNullable(terms.source().tokenId()).ifPresent(token -> tags.put("token_id", token));
        Optional.ofNullable(terms.payee()).ifPresent(payee -> tags.put("payee", payee));
        Optional.ofNullable(terms.refundOf()).ifPresent(charge -> tags.put("refund_of", charge));
        Optional.ofNullable(terms.labels().referenceHash()).ifPresent(hash -> tags.put("reference_sha256", hash));
        Optional.ofNullable(terms.labels().invoiceHash()).ifPresent(hash -> tags.put("invoice_sha256", hash));
        Optional.ofNullable(terms.labels().document())
                .ifPresent(document -> tags.put("document_sha256", document.sha256()));
        if (terms.source().key() != null) {
            tags.put("key_sha256", terms.source().key().hash());
            tags.put("request_sha256", terms.source().key().fingerprint());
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

        String runId = tags.get("run_id");
        if (caller == null || runId == null || (entry.kind() == PaymentKind.REFUND && charge == null)) {

            return Optional.empty();
        }
        String keyHash = tags.get("key_sha256");
        PaymentTerms.Source source = new PaymentTerms.Source(
                keyHash == null ? null : new IdempotencyKey(keyHash, tags.getOrDefault("request_sha256", "")),
                EnumNames.parse(DecidedBy.class, "decided_by", tags.getOrDefault("decided_by", "request")),
                Origin.SERVICE,
                tags.get("token_id"),
                false,
                null);
        Map<String, String> metadata = new TreeMap<>(tags);
        metadata.keySet().removeIf(ProviderTags::isReserved);
        Labels labels = new Labels(
                decrypt(entry, "reference_aes").orElse(null),
                tags.get("reference_sha256"),
                decrypt(entry, "invoice_aes").orElse(null),
                tags.get("invoice_sha256"),
                tags.get("memo"),
                Optional.ofNullable(tags.get("document_sha256"))
                        .map(hash -> new Labels.PaidDocument(hash, true, null))
                        .orElse(null),
                metadata.get(provider.orderKey()));
        return Optional.of(
                charge == null
                        ? entry.chargeTerms(runId, caller, tags.get("payee"), null, labels, source)
                                .with(new ProviderOptions(metadata, null, false))
                        : charge.refundTerms(runId, caller, entry.money(), !tags.containsKey("paid_by"), labels, source)
                                .with(new ProviderOptions(Map.of(), null, BY_CHOICE.equals(tags.get("paid_by")))));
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
