package dev.paymentagent.ledger;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Currency;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * The running totals behind the daily limits and the refundable amounts. One conditional update raises each, so
 * concurrent payments cannot pass a limit together.
 */
@Repository
public class TotalsRepository {

    private final JdbcClient jdbc;

    public TotalsRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public static LocalDate dayOf(Instant instant) {
        return LocalDate.ofInstant(instant, ZoneOffset.UTC);
    }

    BigDecimal spent(String caller, PaymentKind kind, Currency currency, LocalDate day) {
        long minorUnits = jdbc.sql("select amount_minor from " + tableOf(kind)
                        + " where caller = ? and currency = ? and utc_day = ?")
                .params(caller, currency.getCurrencyCode(), day.toString())
                .query((row, n) -> row.getLong(1))
                .optional()
                .orElse(0L);
        return BigDecimal.valueOf(minorUnits, currency.getDefaultFractionDigits());
    }

    public boolean spendWithin(String caller, PaymentKind kind, Money money, LocalDate day, BigDecimal limit) {
        long limitMinor = limit.movePointRight(money.currency().getDefaultFractionDigits())
                .longValue();
        return !money.exceeds(limit) && add(caller, kind, money.currency(), day, money.minorUnits(), limitMinor);
    }

    /** Ignores the limit. It releases a reservation, or counts money that has already moved. */
    void adjustSpent(String caller, PaymentKind kind, Currency currency, LocalDate day, long minorUnits) {
        add(caller, kind, currency, day, minorUnits, Long.MAX_VALUE);
    }

    boolean refundWithin(String chargeId, Money money) {
        return jdbc.sql(
                                "update payments set refunded_minor = refunded_minor + :amount"
                                        + " where id = :id and status = 'succeeded' and refunded_minor + :amount <= amount_minor - disputed_minor")
                        .param("amount", money.minorUnits())
                        .param("id", chargeId)
                        .update()
                == 1;
    }

    void adjustRefunded(String chargeId, long minorUnits) {
        jdbc.sql("update payments set refunded_minor = refunded_minor + ? where id = ?")
                .params(minorUnits, chargeId)
                .update();
    }

    private static String tableOf(PaymentKind kind) {
        return kind == PaymentKind.CHARGE ? "daily_totals" : "daily_refund_totals";
    }

    private boolean add(
            String caller, PaymentKind kind, Currency currency, LocalDate day, long minorUnits, long limitMinor) {
        String upsert = "insert into " + tableOf(kind)
                + " as total (caller, currency, utc_day, amount_minor) values (?, ?, ?, ?)"
                + " on conflict (caller, currency, utc_day) do update set amount_minor = total.amount_minor + excluded.amount_minor"
                + " where total.amount_minor + excluded.amount_minor <= ?";
        return jdbc.sql(upsert)
                        .params(caller, currency.getCurrencyCode(), day.toString(), minorUnits, limitMinor)
                        .update()
                == 1;
    }
}
