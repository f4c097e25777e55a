package dev.paymentagent.ledger;

import dev.paymentagent.database.Columns;
import dev.paymentagent.database.Rows;
import dev.paymentagent.json.Json;
import dev.paymentagent.language.SearchText;
import dev.paymentagent.payment.BankTransfer;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.IdempotencyKey;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderError;
import dev.paymentagent.payment.ProviderOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes a row of the payments table. */
public final class PaymentRows {

    /** What {@link #map} needs. */
    static final String COLUMNS = """
            *, case when refunded_minor = 0 then 0 else (
                select coalesce(sum(refund.amount_minor), 0) from payments refund
                where refund.refund_of = payments.id and refund.status = 'pending') end as refund_pending_minor,
            (select caller from payments earlier where earlier.id = payments.similar_to) as similar_caller""";

    private PaymentRows() {}

    /** The columns that every new payment has. */
    public static Columns of(String id, PaymentTerms terms, PaymentStatus status, Instant createdAt) {
        PaymentTerms.Recipient recipient = terms.recipient();
        Labels labels = terms.labels();
        ProviderOptions options = terms.options();
        Origin origin = terms.source().origin();
        return new Columns()
                .with("id", id)
                .with("run_id", terms.runId())
                .with("caller", terms.caller())
                .with("kind", terms.kind())
                .with("status", status)
                .with("created_at", createdAt)
                .with("counted_at", createdAt)
                .with("amount_minor", terms.money().minorUnits())
                .with("currency", terms.money().currency())
                .with("customer", terms.payer().customer())
                .with("payment_method", terms.payer().paymentMethod())
                .with("payment_method_type", terms.payer().paymentMethodType())
                .with("mandate", terms.payer().mandate())
                .with("customer_name", terms.payer().customerName())
                .with("payee", recipient.payee())
                .with("payee_name", recipient.payeeName())
                .with("destination", recipient.destination())
                .with("on_behalf_of", recipient.onBehalfOf())
                .with("holder", recipient.transfer(), BankTransfer::holder)
                .with("bic", recipient.transfer(), BankTransfer::bic)
                .with("remittance", recipient.transfer(), BankTransfer::remittance)
                .with("fee_minor", recipient.applicationFee(), Money::minorUnits)
                .with("refund_of", terms.refundOf())
                .with("charge_provider_id", terms.chargeProviderId())
                .with("reference", labels.reference())
                .with("reference_hash", labels.referenceHash())
                .with("invoice_number", labels.invoiceNumber())
                .with("invoice_hash", labels.invoiceHash())
                .with("memo", labels.memo())
                .with("order_number", labels.order())
                .with("metadata", options.metadata().isEmpty() ? null : Json.write(options.metadata()))
                .with("refund_reason", options.reason())
                .with("keeps_transfer", options.keepsTransfer())
                .with("document_hash", labels.document(), Labels.PaidDocument::sha256)
                .with("number_guessed", labels.document(), Labels.PaidDocument::numberGuessed)
                .with("invoice_year", labels.document(), Labels.PaidDocument::year)
                .with(
                        "search_text",
                        SearchText.of(labels.reference(), labels.invoiceNumber(), labels.memo(), labels.order()))
                .with("similarity_key", DuplicateFinder.similarityKey(terms))
                .with("key_hash", terms.source().key(), IdempotencyKey::hash)
                .with("fingerprint", terms.source().key(), IdempotencyKey::fingerprint)
                .with("decided_by", terms.source().decidedBy())
                .with("token_id", terms.source().tokenId())
                .with("batch_id", terms.source().batchId())
                .with("self_adopted", terms.source().selfAdopted())
                .with("origin", origin == Origin.SERVICE ? null : origin);
    }

    static Payment map(ResultSet row, int number) throws SQLException {
        PaymentTerms terms = terms(row);

        String disputes = row.getString("disputes");

        return new Payment(
                row.getString("id"),
                terms,
                Rows.constant(row, "status", PaymentStatus.class),
                Rows.instant(row, "created_at"),
                row.getString("similar_to") == null
                        ? null
                        : new Payment.Similar(row.getString("similar_to"), row.getString("similar_caller")),
                result(row),
                new Payment.Refunds(
                        Money.ofMinor(
                                row.getLong("refunded_minor"), terms.money().currency()),
                        Money.ofMinor(
                                row.getLong("refund_pending_minor"),
                                terms.money().currency())),
                new Payment.Counting(Rows.instant(row, "counted_at"), Rows.instantOrNull(row, "admitted_at")),
                reviews(row),
                new Payment.Tracking(
                        Rows.instantOrNull(row, "sent_at"),
                        Rows.instantOrNull(row, "attempt_until"),
                        Rows.instantOrNull(row, "next_check_at"),
                        row.getInt("checks"),
                        row.getInt("processing") == 1,
                        flag(row),
                        row.getInt("version")),
                disputes == null ? List.of() : List.of(Json.MAPPER.readValue(disputes, Dispute[].class)),
                schedule(row),
                row.getString("bank_file") == null
                        ? null
                        : new Payment.Export(row.getString("bank_file"), row.getInt("bank_accepted") == 1));
    }

    private static Payment.Result result(ResultSet row) throws SQLException {
        String error = row.getString("provider_error");
        return new Payment.Result(
                row.getString("provider_id"),
                row.getString("code"),
                error == null ? null : Json.MAPPER.readValue(error, ProviderError.class),
                Rows.instantOrNull(row, "settled_at"));
    }

    private static Payment.Reviews reviews(ResultSet row) throws SQLException {
        String reason = row.getString("hold_reason");
        Payment.Hold hold = reason == null
                ? null
                : new Payment.Hold(
                        reason,
                        Rows.instant(row, "expires_at"),
                        Math.max(1, row.getInt("approvals_needed")),
                        review(row, "first_approved_by", "first_approval_reason", "first_approved_at"));
        return new Payment.Reviews(
                hold,
                review(row, "reviewed_by", "review_reason", "reviewed_at"),
                review(row, "resolved_by", "resolve_reason", "resolved_at"),
                row.getString("approved_by") == null
                        ? null
                        : new Payment.Review(row.getString("approved_by"), null, Rows.instant(row, "approved_at")));
    }

    private static @Nullable FlagReason flag(ResultSet row) throws SQLException {
        return row.getInt("flagged") == 0 ? null : Rows.constant(row, "flag_reason", FlagReason.class);
    }

    private static @Nullable Schedule schedule(ResultSet row) throws SQLException {
        Instant sendBy = Rows.instantOrNull(row, "send_by");
        return sendBy == null
                ? null
                : new Schedule(
                        Rows.instantOrNull(row, "pay_at"),
                        Duration.ofMillis(row.getLong("wait_millis")),
                        sendBy,
                        Rows.instantOrNull(row, "due_at"),
                        Rows.instantOrNull(row, "released_at"),
                        row.getInt("generation"));
    }

    private static Payment.@Nullable Review review(ResultSet row, String by, String reason, String at)
            throws SQLException {
        String name = row.getString(by);
        return name == null ? null : new Payment.Review(name, row.getString(reason), Rows.instant(row, at));
    }

    private static PaymentTerms terms(ResultSet row) throws SQLException {
        Currency currency = Currency.getInstance(row.getString("currency"));
        return new PaymentTerms(
                row.getString("run_id"),
                row.getString("caller"),
                Rows.constant(row, "kind", PaymentKind.class),
                Money.ofMinor(row.getLong("amount_minor"), currency),
                new Payer(
                        row.getString("customer"),
                        row.getString("payment_method"),
                        row.getString("payment_method_type"),
                        row.getString("mandate"),
                        row.getString("customer_name")),
                new PaymentTerms.Recipient(
                        row.getString("payee"),
                        row.getString("payee_name"),
                        row.getString("destination"),
                        row.getString("on_behalf_of"),
                        row.getObject("fee_minor") == null ? null : Money.ofMinor(row.getLong("fee_minor"), currency),
                        row.getString("holder") == null
                                ? null
                                : new BankTransfer(
                                        row.getString("holder"), row.getString("bic"), row.getString("remittance"))),
                row.getString("refund_of") == null
                        ? null
                        : new PaymentTerms.RefundedCharge(
                                row.getString("refund_of"), row.getString("charge_provider_id")),
                labels(row),
                new PaymentTerms.Source(
                        Rows.key(row),
                        Rows.constant(row, "decided_by", DecidedBy.class),
                        row.getString("origin") == null ? Origin.SERVICE : Rows.constant(row, "origin", Origin.class),
                        row.getString("token_id"),
                        row.getInt("self_adopted") == 1,
                        row.getString("batch_id")),
                options(row));
    }

    private static ProviderOptions options(ResultSet row) throws SQLException {
        String metadata = row.getString("metadata");
        return new ProviderOptions(
                metadata == null
                        ? Map.of()
                        : Json.MAPPER.readerForMapOf(String.class).readValue(metadata),
                row.getString("refund_reason") == null
                        ? null
                        : Rows.constant(row, "refund_reason", ProviderOptions.RefundReason.class),
                row.getInt("keeps_transfer") == 1);
    }

    private static Labels labels(ResultSet row) throws SQLException {
        return new Labels(
                row.getString("reference"),
                row.getString("reference_hash"),
                row.getString("invoice_number"),
                row.getString("invoice_hash"),
                row.getString("memo"),
                row.getString("document_hash") == null
                        ? null
                        : new Labels.PaidDocument(
                                row.getString("document_hash"),
                                row.getInt("number_guessed") == 1,
                                row.getObject("invoice_year") == null ? null : row.getInt("invoice_year")),
                row.getString("order_number"));
    }
}
