package dev.paymentagent.testing;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.json.Json;
import dev.paymentagent.json.JsonBinder;
import dev.paymentagent.json.RequestValues;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentFilter;
import dev.paymentagent.payee.PayeeRequest;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.node.ObjectNode;

/** Stored values for tests that have no database. */
public final class Samples {

    public static final String PAYMENT_ID = "pay_" + "1".repeat(26);
    public static final String RUN_ID = "run_" + "1".repeat(26);
    public static final Instant NOW = Instant.parse("2026-03-02T09:00:00Z");
    public static final Money FIVE_DOLLARS = Money.of("5", "USD");

    public static final Actor OPERATOR = new Actor("operator", null);

    private Samples() {}

    public static AuditLog auditLog(JdbcClient jdbc) {
        return new AuditLog(jdbc, new Ids(Clock.systemUTC(), new Random()), Clock.systemUTC());
    }

    public static CompanyCalendar calendar(ZoneId zone) {
        return new CompanyCalendar(zone, new CompanyCalendar.Scheduling(null));
    }

    public static PayeeRequest payeeRequest(String name, List<String> aliases, String account) {
        return new PayeeRequest(null, name, aliases, account, null, null, null, null);
    }

    /** A charge of five dollars to the merchant. */
    public static Payment payment(String caller, PaymentStatus status) {
        PaymentTerms terms = new PaymentTerms(
                RUN_ID,
                caller,
                PaymentKind.CHARGE,
                FIVE_DOLLARS,
                new Payer("cus_1", "pm_1"),
                PaymentTerms.Recipient.of(null, FIVE_DOLLARS),
                null,
                Labels.of(null, null),
                new PaymentTerms.Source(null, DecidedBy.REQUEST, Origin.SERVICE));
        Payment.Hold hold = status == PaymentStatus.AWAITING_APPROVAL
                ? new Payment.Hold("It is large.", NOW.plusSeconds(60), 1, null)
                : null;
        return payment(terms, status, hold);
    }

    public static Payment payment(PaymentTerms terms, PaymentStatus status, Payment.Hold hold) {
        Money nothing = Money.ofMinor(0, terms.money().currency());
        return new Payment(
                PAYMENT_ID,
                terms,
                status,
                NOW,
                null,
                new Payment.Result(null, null, null, null),
                new Payment.Refunds(nothing, nothing),
                new Payment.Counting(NOW, null),
                new Payment.Reviews(hold, null, null, null),
                new Payment.Tracking(null, null, null, 0, false, null, 0),
                List.of(),
                null,
                null);
    }

    public static Decision decision(Outcome outcome) {
        return new Decision(
                outcome,
                DecidedBy.RULES,
                null,
                List.of(),
                null,
                new ModelBudget(BigDecimal.ZERO, 0),
                null,
                null,
                null,
                null,
                null);
    }

    /** A run with no payment. */
    public static Run run(String caller, RunOutcome outcome, Decision decision) {
        return new Run(
                RUN_ID,
                new Run.Source(caller, Entrance.REST, null, null, null),
                outcome,
                null,
                "Pay $5",
                decision,
                new ModelBudget(BigDecimal.ZERO, 0),
                0,
                NOW,
                null);
    }

    public static PaymentResult accepted(String caller, PaymentStatus status) {
        return new PaymentResult.Accepted(payment(caller, status), "", null, false);
    }

    /** @param query as in the address of {@code GET /payments}, with nothing encoded */
    public static PaymentFilter filter(String query) {
        ObjectNode fields = Json.MAPPER.createObjectNode();
        Stream.of(query.split("&"))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("="))
                .forEach(pair -> fields.put(pair[0], pair[1]));
        return JsonBinder.strict(RequestValues.inQuery(ZoneOffset.UTC)).bind(fields, PaymentFilter.class);
    }
}
