package dev.paymentagent.provider.sandbox;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.payment.Customer;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderCharge;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderReadException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** A provider that moves no real money. It follows the same protocol as a real one, and can be told to fail. */
public final class SandboxProvider implements PaymentProvider {

    public static final Payer DEFAULT_PAYER = new Payer("cus_sandbox", "pm_sandbox");

    private static final String DECLINED = "card_declined";
    private static final ProviderAnswer DOWN = ProviderAnswer.failure(Kind.UNAVAILABLE, "service_down");
    private static final ProviderAnswer MISSING = ProviderAnswer.of(Kind.MISSING, null);
    private static final ProviderAnswer NO_SUCH_CHARGE = ProviderAnswer.failure(Kind.REJECTED, "resource_missing");
    private static final ProviderAnswer TIMED_OUT = ProviderAnswer.failure(Kind.UNKNOWN, "timeout");
    private static final ProviderAnswer REPLY_LOST = ProviderAnswer.failure(Kind.UNKNOWN, "reply_lost");

    // An attempt adds one to the call count. A confirm or a cancel belongs to an attempt that is already counted.
    private static final int NEW_CALL = 1;
    private static final int SAME_CALL = 0;

    private final SandboxBooks books;
    private final Clock clock;

    public SandboxProvider(SandboxBooks books, Clock clock) {
        this.books = books;
        this.clock = clock;
    }

    public static SandboxProvider inMemory(Clock clock) {
        return new SandboxProvider(new InMemorySandboxBooks(), clock);
    }

    public void switchTo(SandboxMode mode) {
        books.switchTo(mode);
    }

    SandboxOutsider outsider() {
        return new SandboxOutsider(books, clock);
    }

    public SandboxStatus status() {
        return books.status();
    }

    @Override
    public String name() {
        return "sandbox";
    }

    @Override
    public boolean simulated() {
        return true;
    }

    @Override
    public Optional<Payer> defaultPayer() {
        return Optional.of(DEFAULT_PAYER);
    }

    @Override
    public String mode() {
        return "test";
    }

    @Override
    public Optional<String> objectionTo(Money money) {
        return Optional.empty();
    }

    @Override
    public ProviderAnswer prepare(Movement charge, Duration timeLeft) {
        return unlessDown(
                charge, NEW_CALL, mode -> find(charge).map(SandboxEntry::answer).orElseGet(() -> save(opened(charge))));
    }

    @Override
    public ProviderAnswer confirm(Movement charge, Duration timeLeft) {
        return moveMoney(
                charge,
                SAME_CALL,
                timeLeft,
                mode -> find(charge)
                        .map(entry -> entry.state() == Kind.OPEN ? settle(entry, mode) : entry.answer())
                        .orElse(NO_SUCH_CHARGE));
    }

    @Override
    public ProviderAnswer refund(Movement refund, Duration timeLeft) {
        return moveMoney(
                refund,
                NEW_CALL,
                timeLeft,
                mode -> find(refund).map(SandboxEntry::answer).orElseGet(() -> newRefund(refund, mode)));
    }

    @Override
    public ProviderAnswer lookUp(Movement movement, Duration timeLeft) {
        return unlessDown(
                movement,
                NEW_CALL,
                mode -> find(movement)
                        .map(entry -> entry.state() == Kind.PROCESSING ? settle(entry, mode) : entry.answer())
                        .orElse(MISSING));
    }

    @Override
    public ProviderAnswer cancel(Movement charge, Duration timeLeft) {
        return unlessDown(
                charge,
                SAME_CALL,
                mode -> find(charge)
                        .map(entry ->
                                entry.state() == Kind.OPEN ? save(entry.withState(Kind.CLOSED, null)) : entry.answer())
                        .orElse(MISSING));
    }

    @Override
    public List<ProviderEntry> entries(Instant from, Instant to) {
        requireUp();
        return books.createdBetween(from, to).stream()
                .map(SandboxEntry::toProviderEntry)
                .toList();
    }

    @Override
    public List<ProviderEntry> refunds(Instant from, Instant to) {
        return entries(from, to).stream()
                .filter(entry -> entry.kind() == PaymentKind.REFUND)
                .toList();
    }

    /** This works in every mode, so that a refund's attempt always goes on to the one call that is counted. */
    @Override
    public List<ProviderEntry> refundsOf(String chargeProviderId, Duration timeLeft) {
        return books.refundsOf(chargeProviderId).stream()
                .map(SandboxEntry::toProviderEntry)
                .toList();
    }

    @Override
    public Optional<List<ProviderDispute>> disputes(Instant from, Instant to) {
        requireUp();
        return Optional.of(books.disputes().stream()
                .filter(dispute -> !dispute.createdAt().isBefore(from)
                        && dispute.createdAt().isBefore(to))
                .toList());
    }

    @Override
    public Optional<List<ProviderDispute>> disputesOf(String chargeProviderId, Duration timeLeft) {
        requireUp();
        return Optional.of(books.disputeOf(chargeProviderId).stream().toList());
    }

    @Override
    public Optional<ProviderEntry> findCharge(String providerId, Duration timeLeft) {
        return describeCharge(providerId, timeLeft).map(ProviderCharge::entry);
    }

    @Override
    public Optional<ProviderCharge> describeCharge(String providerId, Duration timeLeft) {
        requireUp();
        return books.find(providerId, clock.instant())
                .filter(entry -> entry.movement().kind() == PaymentKind.CHARGE)
                .map(this::describe);
    }

    /** The ledger has the service's own charges, so only the others are listed. */
    @Override
    public ProviderCharge.Matches findCharges(ProviderCharge.Search search, Duration timeLeft) {
        requireUp();
        return new ProviderCharge.Matches(
                Stream.concat(books.outsideCharges().stream(), SandboxShop.charges(clock.instant()))
                        .map(this::describe)
                        .toList(),
                false);
    }

    @Override
    public Optional<Customer> findCustomer(String id, Duration timeLeft) {
        requireUp();
        return Optional.of(id)
                .filter(Customer::isProvidersId)
                .map(known -> new Customer(known, SandboxShop.payerOf(known)));
    }

    @Override
    public List<Customer> findCustomers(String email, Duration timeLeft) {
        requireUp();
        return SandboxShop.customersWith(email);
    }

    @Override
    public boolean preparesAgain() {
        return true;
    }

    @Override
    public boolean supportsPayeeTerms() {
        return true;
    }

    private ProviderCharge describe(SandboxEntry charge) {
        Map<String, String> tags = charge.movement().tags();

        return new ProviderCharge(
                charge.toProviderEntry(),
                isDisputed(charge) ? Money.ofMinor(0, charge.movement().money().currency()) : books.leftOf(charge),
                tags.get(SandboxShop.DESCRIPTION),
                tags.get(SandboxShop.ORDER));
    }

    private boolean isDisputed(SandboxEntry charge) {
        return books.disputeOf(charge.id())
                .filter(dispute -> dispute.status().withdrawsMoney())
                .isPresent();
    }

    private void requireUp() {
        if (books.exclusively("", SAME_CALL, mode -> mode == SandboxMode.DOWN)) {
            throw new ProviderReadException(DOWN);
        }
    }

    private ProviderAnswer newRefund(Movement refund, SandboxMode mode) {
        SandboxEntry charge = Optional.ofNullable(refund.chargeProviderId())
                .flatMap(id -> books.find(id, clock.instant()))
                .filter(entry -> entry.isPaid(PaymentKind.CHARGE))
                .orElse(null);
        if (charge == null) {
            return NO_SUCH_CHARGE;
        }
        Money charged = charge.movement().money();
        if (!charged.currency().equals(refund.money().currency())) {
            return ProviderAnswer.failure(Kind.REJECTED, "currency_mismatch");
        }
        if (isDisputed(charge)) {
            return ProviderAnswer.failure(Kind.REJECTED, "charge_disputed");
        }
        if (refund.money().exceeds(books.leftOf(charge).amount())) {
            return ProviderAnswer.failure(Kind.REJECTED, "amount_too_large");
        }
        return settle(opened(refund), mode);
    }

    private ProviderAnswer settle(SandboxEntry entry, SandboxMode mode) {
        return save(
                switch (mode) {
                    case DECLINE -> entry.withState(Kind.CLOSED, DECLINED);
                    case PROCESSING -> entry.withState(Kind.PROCESSING, null);
                    default -> entry.withState(Kind.PAID, null);
                });
    }

    private ProviderAnswer unlessDown(Movement movement, int calls, Function<SandboxMode, ProviderAnswer> work) {
        String chargeId = requireNonNullElse(movement.chargeProviderId(), SandboxEntry.idOf(movement));
        return books.exclusively(chargeId, calls, mode -> mode == SandboxMode.DOWN ? DOWN : work.apply(mode));
    }

    /** Commits the work. In the SLOW and LOSE_REPLY modes, the caller then gets an unknown outcome. */
    private ProviderAnswer moveMoney(
            Movement movement, int calls, Duration timeLeft, Function<SandboxMode, ProviderAnswer> work) {
        long deadlineNanos = System.nanoTime() + timeLeft.toNanos();
        ProviderAnswer answer = unlessDown(movement, calls, mode -> {
            ProviderAnswer actual = work.apply(mode);
            return switch (mode) {
                case SLOW -> TIMED_OUT;
                case LOSE_REPLY -> REPLY_LOST;
                default -> actual;
            };
        });
        if (answer.equals(TIMED_OUT)) {
            // This waits outside the lock, so a slow call delays no other.
            sleepUntil(deadlineNanos);
        }
        return answer;
    }

    private static void sleepUntil(long deadlineNanos) {
        try {
            TimeUnit.NANOSECONDS.sleep(deadlineNanos - System.nanoTime());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private Optional<SandboxEntry> find(Movement movement) {
        return books.find(SandboxEntry.idOf(movement), clock.instant());
    }

    private SandboxEntry opened(Movement movement) {
        return new SandboxEntry(movement, Kind.OPEN, null, clock.instant());
    }

    private ProviderAnswer save(SandboxEntry entry) {
        books.save(entry);
        return entry.answer();
    }
}
