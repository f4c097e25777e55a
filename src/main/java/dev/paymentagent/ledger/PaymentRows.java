package dev.paymentagent.ledger;

import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderError;
import dev.paymentagent.run.IdempotencyKey;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.database.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a row of the payments table. */
final class PaymentRows {

    private PaymentRows() {}

    static Payment map(ResultSet row, int number) throws SQLException {
        PaymentTerms terms = terms(row);
        String countedOn = row.getString("counted_on");
        String holdReason = row.getString("hold_reason");
        String disputes = row.getString("disputes");
        String error = row.getString("provider_error");

        return new Payment(
                row.getString("id"),
                terms,
                Rows.constant(row, "status", PaymentStatus.class),
                Rows.instant(row, "created_at"),
                row.getString("similar_to") == null
                        ? null
                        : new Payment.Similar(row.getString("similar_to"), row.getString("similar_caller")),
                row.getString("provider_id"),
                row.getString("code"),
                error == null ? null : Json.MAPPER.readValue(error, ProviderError.class),
                Money.ofMinor(row.getLong("refunded_minor"), terms.money().currency()),
                Money.ofMinor(row.getLong("refund_pending_minor"), terms.money().currency()),
                new Payment.Counting(
                        Rows.instant(row, "counted_at"),
                        countedOn == null ? null : LocalDate.parse(countedOn),
                        Rows.instantOrNull(row, "admitted_at")),
                holdReason == null
                        ? null
                        : new Payment.Hold(
                                holdReason,
                                Rows.instant(row, "expires_at"),
                                Math.max(1, row.getInt("approvals_needed")),
                                review(row, "first_approved_by", "first_approval_reason", "first_approved_at")),
                review(row, "reviewed_by", "review_reason", "reviewed_at"),
                review(row, "resolved_by", "resolve_reason", "resolved_at"),
                new Payment.Tracking(
                        Rows.instantOrNull(row, "sent_at"),
                        Rows.instantOrNull(row, "attempt_until"),
                        Rows.instantOrNull(row, "next_check_at"),
                        row.getInt("checks"),
                        row.getInt("processing") == 1,
                        flag(row),
                        row.getInt("version")),
                Rows.instantOrNull(row, "settled_at"),
                disputes == null ? List.of() : List.of(Json.MAPPER.readValue(disputes, Dispute[].class)),
                schedule(row));
    }

    /** Earlier releases stored no reason. */
    private static @Nullable FlagReason flag(ResultSet row) throws SQLException {
        if (row.getInt("flagged") == 0) {
            return null;
        }
        if (row.getString("flag_reason") != null) {
            return Rows.constant(row, "flag_reason", FlagReason.class);
        }
        return row.getString("status").equals("pending") ? FlagReason.NO_ANSWER : FlagReason.CHANGED;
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
                        row.getString("mandate")),
                row.getString("payee"),
                row.getString("payee_name"),
                row.getString("destination"),
                row.getString("refund_of"),
                row.getString("charge_provider_id"),
                row.getString("reference"),
                row.getString("reference_hash"),
                row.getString("invoice_number"),
                row.getString("invoice_hash"),
                row.getString("memo"),
                IdempotencyKey.in(row),
                Rows.constant(row, "decided_by", DecidedBy.class),
                row.getString("origin") == null ? Origin.SERVICE : Rows.constant(row, "origin", Origin.class),
                row.getString("on_behalf_of"),
                row.getObject("fee_minor") == null ? null : Money.ofMinor(row.getLong("fee_minor"), currency),
                row.getString("document_hash") == null
                        ? null
                        : new PaymentTerms.PaidDocument(
                                row.getString("document_hash"),
                                row.getInt("number_guessed") == 1,
                                row.getObject("invoice_year") == null ? null : row.getInt("invoice_year")));
    }
}
