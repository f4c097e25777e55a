package dev.paymentagent.ledger;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.database.Database;
import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Where;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.Rail;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Finds the payments that match a filter. The common filters have an index that is sorted by time, as a page is. */
@Repository
public class PaymentFinder {

    /** Words with more matches than this are common enough to be found by reading the newest payments. */
    private static final int FEW_MATCHES = 1000;

    private static final int TRIGRAM = 3;

    public static final String OPEN_DISPUTE =
            "(disputes like '%needs_response\"%' or disputes like '%under_review\"%')";

    private static final Map<Integer, String> CURRENCIES_BY_DECIMALS = Currency.getAvailableCurrencies().stream()
            .filter(currency -> currency.getDefaultFractionDigits() >= 0)
            .collect(groupingBy(
                    Currency::getDefaultFractionDigits,
                    Collectors.mapping(Currency::getCurrencyCode, joining("', '", "('", "')"))));

    private final JdbcClient jdbc;
    private final PaymentRepository payments;
    private final Database database;

    public PaymentFinder(JdbcClient jdbc, PaymentRepository payments, Database database) {
        this.jdbc = jdbc;
        this.payments = payments;
        this.database = database;
    }

    /**
     * Newest first.
     *
     * @param owners the callers whose payments may be shown, or null for all
     * @param before the id of the last payment of the previous page
     */
    public List<Payment> list(PaymentFilter filter, @Nullable List<String> owners, @Nullable String before, int limit) {
        return list(filter, owners, null, before, limit);
    }

    /** @param customers those whose payments may be shown, or null for all */
    public List<Payment> list(
            PaymentFilter filter,
            @Nullable List<String> owners,
            @Nullable List<String> customers,
            @Nullable String before,
            int limit) {
        Where where = Movements.narrow(conditions(filter, owners), filter).andIn("customer", customers);
        if (before != null) {
            Instant at = payments.find(before).map(Payment::createdAt).orElseGet(() -> Ids.timeOf(before));
            where.andAll("(created_at, id) < (?, ?)", List.of(at.toEpochMilli(), before));
        }
        return payments.newest(where, limit);
    }

    /** All that the filter asks of a payment's own row. */
    Where conditions(PaymentFilter filter, @Nullable List<String> owners) {
        Where where = new Where()
                .andIn("caller", owners)
                .and("caller = ?", filter.caller())
                .and("payee = ?", filter.payee())
                .and(
                        "payee in (select payee_id from payee_search where name_key like ? escape '!')",
                        filter.payeeName() == null ? null : Where.containing(Names.key(filter.payeeName())))
                .and("customer = ?", filter.customer())
                .and("currency = ?", filter.currency())
                .andIf(filter.dispute() != null, "disputes is not null")
                .andIf(filter.dispute() == PaymentFilter.Disputes.OPEN, OPEN_DISPUTE)
                .andStatus("status", filter.status() == null ? null : EnumNames.of(filter.status()))
                .andIf(
                        filter.kind() != null,
                        filter.kind() == PaymentKind.REFUND ? "refund_of is not null" : "refund_of is null")
                .and("refund_of = ?", filter.refundOf())
                .and("coalesce(origin, 'service') = ?", filter.origin())
                .andIf(filter.rail() != null, filter.rail() == Rail.BANK ? "holder is not null" : "holder is null")
                .and("id in (select payment_id from bank_file_payments where file_id = ?)", filter.bankFile())
                .and("batch_id = ?", filter.batchId())
                .and("reference_hash = ?", Labels.hashOf(filter.reference()))
                .and("invoice_number is not null and lower(invoice_number) = lower(?)", filter.invoiceNumber())
                .andIf(filter.flagged() != null, Boolean.TRUE.equals(filter.flagged()) ? "flagged = 1" : "flagged = 0")
                .and("created_at >= ?", filter.from())
                .and("created_at < ?", filter.to())
                .and("settled_at >= ?", filter.settledFrom())
                .and("settled_at < ?", filter.settledTo());
        if (filter.q() != null) {
            withWords(where, filter.q());
        }
        return filter.amount() == null ? where : withAmount(where, filter.amount());
    }

    /** The time of the payment that comes {@code count} payments after an instant, if there are so many. */
    public Optional<Instant> createdAfter(Instant from, int count) {
        return jdbc.sql("select created_at from payments where created_at >= ? order by created_at limit 1 offset ?")
                .params(from.toEpochMilli(), count)
                .query((row, n) -> Rows.instant(row, "created_at"))
                .optional();
    }

    /** The condition on a run that it has these words or this id, or that its payment has. */
    public Where runsWith(String typed) {
        Where payment = withWords(new Where(), typed);
        List<Object> values =
                new ArrayList<>(List.of(typed, Where.containing(typed), Where.containing(Names.key(typed))));
        values.addAll(payment.values());
        return new Where()
                .andAll(
                        "(id = ? or lower(goal) like lower(?) escape '!' or search_text like ? escape '!' or payment_id in (select id from payments where "
                                + payment.sql() + "))",
                        values);
    }

    private Where withWords(Where where, String typed) {
        String words = Names.key(typed);
        Optional<Payment> withId = typed.contains("_") ? payments.withEitherId(typed) : Optional.empty();
        if (withId.isPresent()) {
            return where.andAll(
                    "(id = ? or search_text like ? escape '!')",
                    List.of(withId.get().id(), Where.containing(words)));
        }
        return where.and("search_text like ? escape '!'", Where.containing(words))
                .and(
                        "id in (select payment_id from payment_search where payment_search match ?)",
                        isRare(words) ? phrase(words) : null);
    }

    /** Amounts are stored in minor units, so one amount has a different value for each number of decimals. */
    private static Where withAmount(Where where, BigDecimal amount) {
        List<Integer> decimals = CURRENCIES_BY_DECIMALS.keySet().stream()
                .filter(count -> amount.scale() <= count)
                .toList();
        String any = decimals.stream()
                .map(count -> " or (amount_minor = ? and currency in " + CURRENCIES_BY_DECIMALS.get(count) + ")")
                .collect(joining("", "(1 = 0", ")"));
        return where.andAll(
                any,
                decimals.stream()
                        .map(count -> amount.movePointRight(count).longValueExact())
                        .toList());
    }

    /** PostgreSQL chooses between its trigram index and the newest payments by itself. */
    private boolean isRare(String words) {
        return database.sqlite()
                && words.codePointCount(0, words.length()) >= TRIGRAM
                && jdbc.sql("select count(*) from (select 1 from payment_search where payment_search match ? limit ?)")
                                .params(phrase(words), FEW_MATCHES)
                                .query(Integer.class)
                                .single()
                        < FEW_MATCHES;
    }

    private static String phrase(String words) {
        return '"' + words.replace("\"", "\"\"") + '"';
    }
}
