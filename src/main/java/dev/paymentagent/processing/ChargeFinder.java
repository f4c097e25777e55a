package dev.paymentagent.processing;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.ChargeLookups;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Customer;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentSummary;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderCharge;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.RefusedException;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Finds the paid charges that a caller may refund: those in the ledger, and those that were made elsewhere and are new enough. */
@Service
public class ChargeFinder implements ChargeLookups {

    private static final int MAX_CHARGES = 100;

    /** @param more whether older charges were left out */
    record Found(List<PaymentSummary> charges, boolean more) {}

    private final PaymentTool paymentTool;
    private final PaymentRepository payments;
    private final CustomerService customers;
    private final CallerRegistry callers;
    private final Clock clock;

    ChargeFinder(
            PaymentTool paymentTool,
            PaymentRepository payments,
            CustomerService customers,
            CallerRegistry callers,
            Clock clock) {
        this.paymentTool = paymentTool;
        this.payments = payments;
        this.customers = customers;
        this.callers = callers;
        this.clock = clock;
    }

    /** Every filter that is given must match, and so must a token's customer. */
    public ChargeResponse.Charges search(Caller caller, ChargeQuery query) {
        if (callers.current().switches().disabledFor(caller.name()).contains(Tool.FIND_CHARGES)) {
            throw new RefusedException(ErrorCode.FORBIDDEN, "An operator has switched find_charges off.");
        }
        CustomerScope scope = within(caller.scope(), query.scopes());
        if (scope == null && query.order() == null) {
            throw new InvalidInputException("email, customer or order is required");
        }
        Found found = list(caller, scope, query.order() == null ? null : typed(query.order()));
        return new ChargeResponse.Charges(
                found.charges().stream().map(ChargeResponse::of).toList(), found.more());
    }

    @Override
    public List<PaymentSummary> find(AgentRequest request, Lookups.Charges lookup) {
        CustomerScope scope = within(
                request.scope(),
                Stream.ofNullable(lookup.customer()).map(CustomerScope::parse).toList());
        String named = lookup.named() == null ? null : typed(lookup.named());
        return callers.named(request.caller())
                .map(caller -> Optional.ofNullable(named)
                        .flatMap(id -> withId(caller, scope, id))
                        .map(List::of)
                        .orElseGet(() -> list(caller, scope, named).charges()))
                .orElse(List.of());
    }

    /** Reads the charge afresh. Empty unless it was made elsewhere, and the request may refund it. */
    Optional<ProviderCharge> outsideCharge(AgentRequest request, String providerId) {
        return callers.named(request.caller())
                .flatMap(caller -> paymentTool
                        .describeCharge(providerId)
                        .filter(charge -> reaches(caller, charge) && isOf(request.scope(), charge.payer())));
    }

    /** A number that was copied from a page may have a no-break space around it, or after its "#". */
    private static String typed(String order) {
        return order.replaceAll("^\\h+|(?<=#)\\h+|\\h+$", "");
    }

    private @Nullable CustomerScope within(@Nullable CustomerScope confinedTo, List<CustomerScope> wanted) {
        return Stream.concat(Stream.ofNullable(confinedTo), wanted.stream().map(customers::resolve))
                .reduce(CustomerScope::narrowedTo)
                .orElse(null);
    }

    private Optional<PaymentSummary> withId(Caller caller, @Nullable CustomerScope scope, String id) {
        Optional<Payment> stored = payments.withEitherId(id);
        if (stored.isPresent()) {
            return stored.filter(charge -> reaches(caller, scope, charge)).map(charge -> summaryOf(charge, null));
        }
        // Few order numbers have the form of a provider's id.
        return id.matches("\\w+_\\w+")
                ? paymentTool.describeCharge(id).flatMap(charge -> summaryFor(caller, scope, charge))
                : Optional.empty();
    }

    private Found list(Caller caller, @Nullable CustomerScope scope, @Nullable String order) {
        if (scope != null && scope.ids().isEmpty()) {
            return new Found(List.of(), false);
        }
        ProviderCharge.Matches listed = caller.powers().refundsCheckout()
                ? paymentTool.findCharges(new ProviderCharge.Search(
                        scope == null
                                ? List.of()
                                : scope.ids().stream()
                                        .filter(Customer::isProvidersId)
                                        .toList(),
                        scope == null ? null : scope.email(),
                        order))
                : ProviderCharge.Matches.NONE;
        Map<String, PaymentSummary> byId = new HashMap<>();
        Stream.concat(
                        listed.charges().stream()
                                .flatMap(charge -> summaryFor(caller, scope, charge).stream())
                                .filter(charge -> order == null || charge.isOfOrder(order)),
                        payments
                                .paidCharges(
                                        caller.paymentOwners(),
                                        scope == null ? null : scope.ids(),
                                        order,
                                        MAX_CHARGES + 1)
                                .stream()
                                .filter(charge -> reaches(caller, scope, charge))
                                .map(charge -> summaryOf(charge, null)))
                .forEach(charge -> byId.putIfAbsent(charge.id(), charge));
        return new Found(
                byId.values().stream()
                        .sorted(Comparator.comparing(PaymentSummary::createdAt)
                                .thenComparing(PaymentSummary::id)
                                .reversed())
                        .limit(MAX_CHARGES)
                        .toList(),
                listed.more() || byId.size() > MAX_CHARGES);
    }

    private Optional<PaymentSummary> summaryFor(Caller caller, @Nullable CustomerScope scope, ProviderCharge charge) {
        Optional<Payment> stored = payments.withProviderId(charge.entry().providerId());
        if (stored.isPresent()) {
            return stored.filter(row -> reaches(caller, scope, row)).map(row -> summaryOf(row, charge));
        }
        Money money = charge.entry().money();
        return Optional.of(charge)
                .filter(any -> reaches(caller, charge) && isOf(scope, charge.payer()))
                .map(any -> new PaymentSummary(
                        charge.entry().providerId(),
                        PaymentKind.CHARGE,
                        PaymentStatus.SUCCEEDED,
                        money.amount(),
                        money.currency(),
                        money.minus(charge.refundable()).amount(),
                        charge.entry().createdAt(),
                        null,
                        charge.payer().customer(),
                        details(charge.entry().providerId(), charge.order(), charge.description(), charge.payer())));
    }

    /** The ledger knows of refunds that are on their way, and the provider of those that were made elsewhere. The lower amount holds. */
    private static PaymentSummary summaryOf(Payment row, @Nullable ProviderCharge fresh) {
        PaymentSummary stored = row.summary();
        Labels labels = row.terms().labels();
        BigDecimal unheardOf = fresh == null
                ? BigDecimal.ZERO
                : stored.refundable()
                        .amount()
                        .subtract(fresh.refundable().amount())
                        .max(BigDecimal.ZERO);
        return new PaymentSummary(
                stored.id(),
                stored.kind(),
                stored.status(),
                stored.amount(),
                stored.currency(),
                stored.refunded().add(unheardOf),
                stored.createdAt(),
                stored.disputed(),
                stored.customer(),
                details(
                        requireNonNullElse(row.providerId(), row.id()),
                        firstOf(fresh == null ? null : fresh.order(), labels.order(), labels.reference()),
                        firstOf(fresh == null ? null : fresh.description(), labels.memo()),
                        fresh == null || fresh.payer().customerName() == null
                                ? row.terms().payer()
                                : fresh.payer()));
    }

    private static PaymentSummary.ChargeDetails details(
            String providerId, @Nullable String order, @Nullable String description, Payer payer) {
        return new PaymentSummary.ChargeDetails(
                providerId,
                order,
                description == null ? null : Redaction.ofCardNumbers(description),
                payer.customerName());
    }

    private static @Nullable String firstOf(@Nullable String... texts) {
        return Stream.of(texts).filter(Objects::nonNull).findFirst().orElse(null);
    }

    private boolean reaches(Caller caller, @Nullable CustomerScope scope, Payment row) {
        return row.terms().kind() == PaymentKind.CHARGE
                && row.status() == PaymentStatus.SUCCEEDED
                && isOf(scope, row.terms().payer())
                && caller.mayRefund(row.terms(), row.createdAt(), clock.instant());
    }

    /** A charge with one of our ids is another installation's, or one that a restore has lost. */
    private boolean reaches(Caller caller, ProviderCharge charge) {
        ProviderEntry entry = charge.entry();
        return entry.state() == ProviderAnswer.Kind.PAID
                && entry.paymentId() == null
                && caller.powers().reaches(entry.createdAt(), clock.instant());
    }

    private static boolean isOf(@Nullable CustomerScope scope, Payer payer) {
        return scope == null || scope.includes(payer);
    }
}
