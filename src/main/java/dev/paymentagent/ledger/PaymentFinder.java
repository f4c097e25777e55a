package dev.paymentagent.ledger;

import static java.util.stream.Collectors.groupingBy;

import dev.paymentagent.agent.language.Names;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.database.Database;
import dev.paymentagent.support.database.Rows;
import dev.paymentagent.support.database.Where;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Finds the payments that match a filter. A page is read from one index, in the order of the ids, so that it costs the
 * same however many payments there are.
 */
@Repository
public class PaymentFinder {

    /** A payment's id is made a moment before its {@code created_at}. */
    private static final Duration ID_LEAD = Duration.ofMinutes(1);

    /** The index payments_settled_late has every payment that took longer than this to settle. */
    private static final Duration USUAL_SETTLING = Duration.ofHours(1);

    /** Words with more matches than this are common enough to be found by reading the newest payments. */
    private static final int FEW_MATCHES = 1000;

    private static final int TRIGRAM = 3;

    private static final Map<Integer, List<String>> CURRENCIES_BY_DECIMALS = Currency.getAvailableCurrencies().stream()
            .filter(currency -> currency.getDefaultFractionDigits() >= 0)
            .collect(groupingBy(
                    Currency::getDefaultFractionDigits,
                    Collectors.mapping(Currency::getCurrencyCode, Collectors.toList())));

    /** The indexes that can give a page, from the one that usually leaves the fewest rows. */
    private enum Index {
        NARROW,
        STATUS,
        REFUNDS,
        PAYEE,
        CUSTOMER,
        CALLER
    }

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
        return conditions(filter, owners).stream()
                .flatMap(where -> payments.newest(where.and("id < ?", before), limit).stream())
                .sorted(Comparator.comparing(Payment::id).reversed())
                .limit(limit)
                .toList();
    }

    /** Conditions that no payment meets twice. There are several because an index is sorted for one caller or amount at a time. */
    public List<Where> conditions(PaymentFilter filter, @Nullable List<String> owners) {
        Stream<@Nullable String> callers =
                owners == null ? Stream.<@Nullable String>of(filter.caller()) : visible(filter, owners).stream();
        return callers.flatMap(caller -> ofAmount(filter.amount(), () -> where(filter, caller)))
                .toList();
    }

    /** The time of the payment that comes {@code count} payments after an instant, if there are so many. */
    public Optional<Instant> createdAfter(Instant from, int count) {
        return jdbc.sql("select created_at from payments where id >= ? order by id limit 1 offset ?")
                .params(firstIdAt(from), count)
                .query((row, n) -> Rows.instant(row, "created_at"))
                .optional();
    }

    /** Amounts are stored in minor units, so one amount has a different value for each number of decimals. */
    private static Stream<Where> ofAmount(@Nullable BigDecimal amount, Supplier<Where> rest) {
        if (amount == null) {
            return Stream.of(rest.get());
        }
        return CURRENCIES_BY_DECIMALS.entrySet().stream()
                .filter(group -> amount.scale() <= group.getKey())
                .map(group -> rest.get()
                        .and(
                                "amount_minor = ?",
                                amount.movePointRight(group.getKey()).longValueExact())
                        .andIn("currency", group.getValue()));
    }

    private static List<String> visible(PaymentFilter filter, List<String> owners) {
        return owners.stream()
                .filter(owner -> filter.caller() == null || owner.equals(filter.caller()))
                .toList();
    }

    /** SQLite cannot tell which index leaves the fewest rows, so the others are hidden from it behind an expression. */
    private Where where(PaymentFilter filter, @Nullable String caller) {
        String words = filter.q() == null ? null : Names.key(filter.q());
        String rareWords = words != null && isRare(words) ? phrase(words) : null;
        Index index = rareWords != null ? Index.NARROW : indexFor(filter);
        boolean byCaller = index != Index.NARROW && index != Index.CUSTOMER;
        boolean byPayee = index == Index.PAYEE || (index == Index.STATUS && caller != null);
        Where where = new Where()
                .and(column("caller", byCaller) + " = ?", caller)
                .and(column("payee", byPayee) + " = ?", filter.payee())
                .and(column("customer", index == Index.CUSTOMER) + " = ?", filter.customer())
                .and("kind = ?", filter.kind())
                .andIf(index == Index.REFUNDS, "refund_of is not null")
                .and("refund_of = ?", filter.refundOf())
                .and("reference_hash = ?", ReferenceRepository.hash(filter.reference()))
                .and("invoice_number is not null and lower(invoice_number) = lower(?)", filter.invoiceNumber())
                .andIf(filter.flagged() != null, Boolean.TRUE.equals(filter.flagged()) ? "flagged = 1" : "flagged = 0")
                .and("search_text like ? escape '!'", words == null ? null : Where.containing(words))
                .and("id in (select payment_id from payment_search where payment_search match ?)", rareWords);
        String status = filter.status() == null ? null : EnumNames.of(filter.status());
        return within(
                index == Index.STATUS ? where.andStatus("status", status) : where.and("status = ?", status), filter);
    }

    private static Index indexFor(PaymentFilter filter) {
        if (filter.reference() != null
                || filter.refundOf() != null
                || filter.invoiceNumber() != null
                || filter.amount() != null
                || Boolean.TRUE.equals(filter.flagged())) {
            return Index.NARROW;
        } else if (filter.status() != null && filter.status() != PaymentStatus.SUCCEEDED) {
            return Index.STATUS;
        } else if (filter.kind() == PaymentKind.REFUND) {
            return Index.REFUNDS;
        } else if (filter.payee() != null) {
            return Index.PAYEE;
        }
        return filter.customer() != null ? Index.CUSTOMER : Index.CALLER;
    }

    private String column(String name, boolean indexed) {
        return indexed || !database.sqlite() ? name : name + " || ''";
    }

    /**
     * Times become bounds on the ids, which every index is sorted by. Near a bound, {@code created_at} decides. The two
     * conditions are exact opposites, so each payment is in exactly one of two adjoining periods.
     */
    private Where within(Where where, PaymentFilter filter) {
        Instant from = filter.from();
        Instant to = filter.to();
        if (from != null) {
            where.and("id >= ?", firstIdAt(from.minus(ID_LEAD)))
                    .andBoth("(id >= ? or created_at >= ?)", firstIdAt(from), from.toEpochMilli());
        }
        if (to != null) {
            where.and("id < ?", firstIdAt(to))
                    .andBoth("(id < ? or created_at < ?)", firstIdAt(to.minus(ID_LEAD)), to.toEpochMilli());
        }
        if (filter.settledFrom() != null) {
            where.and("id >= ?", oldestIdSettledSince(filter.settledFrom()))
                    .and("settled_at >= ?", filter.settledFrom().toEpochMilli());
        }
        if (filter.settledTo() != null) {
            where.and("id < ?", firstIdAt(filter.settledTo().plus(ID_LEAD)))
                    .and("settled_at < ?", filter.settledTo().toEpochMilli());
        }
        return where;
    }

    private String oldestIdSettledSince(Instant since) {
        String usual = firstIdAt(since.minus(USUAL_SETTLING).minus(ID_LEAD));
        return jdbc.sql(
                        "select min(id || '') from payments where settled_at - created_at > 3600000 and settled_at >= ?")
                .param(since.toEpochMilli())
                .query(String.class)
                .optional()
                .filter(late -> late.compareTo(usual) < 0)
                .orElse(usual);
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

    private static String firstIdAt(Instant instant) {
        return Ids.firstAt("pay", instant);
    }
}
