package dev.paymentagent.simulation;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderOptions;
import dev.paymentagent.payment.ProviderReadException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One process's adapter to the {@link ProviderBooks}, and the bad network between them. */
final class FaultyProvider implements PaymentProvider {

    private final ProcessState process;
    private final ProviderBooks books;
    private final PlantedBug bug;
    private final Consumer<Movement> onRequest;

    /** @param onRequest is shown each request as it leaves */
    FaultyProvider(ProcessState process, ProviderBooks books, PlantedBug bug, Consumer<Movement> onRequest) {
        this.process = process;
        this.books = books;
        this.bug = bug;
        this.onRequest = onRequest;
    }

    @Override
    public String name() {
        return "simulated";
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
        Money money = bug == PlantedBug.MINOR_UNITS_CONVERTED_TWICE
                ? new Money(
                        charge.money().amount().movePointLeft(2), charge.money().currency())
                : charge.money();
        String destination = bug == PlantedBug.DESTINATION_DROPPED ? null : charge.destination();
        return send(
                new Movement(
                        charge.id(),
                        charge.kind(),
                        money,
                        charge.payer(),
                        destination,
                        null,
                        null,
                        charge.tags(),
                        charge.description(),
                        null,
                        null,
                        charge.generation(),
                        ProviderOptions.NONE),
                books::prepare);
    }

    @Override
    public ProviderAnswer confirm(Movement charge, Duration timeLeft) {
        books.requestsForMoney++;
        return send(charge, books::confirm);
    }

    @Override
    public ProviderAnswer refund(Movement refund, Duration timeLeft) {
        books.requestsForMoney++;
        return send(refund, books::refund);
    }

    @Override
    public ProviderAnswer lookUp(Movement movement, Duration timeLeft) {
        return send(movement, books::lookUp);
    }

    @Override
    public ProviderAnswer findPrepared(Movement charge, Instant preparedAt, Duration timeLeft) {
        return bug == PlantedBug.LOST_CHARGES_ARE_NOT_SOUGHT
                ? ProviderAnswer.of(Kind.MISSING, null)
                : send(charge, books::findPrepared);
    }

    @Override
    public ProviderAnswer cancel(Movement charge, Duration timeLeft) {
        return bug == PlantedBug.UNPAID_WITHOUT_CANCELLING
                ? ProviderAnswer.of(Kind.CLOSED, charge.providerId())
                : send(charge, books::cancel);
    }

    @Override
    public List<ProviderEntry> entries(Instant from, Instant to) {
        return read(() -> books.all()
                .filter(entry -> !entry.createdAt.isBefore(from) && entry.createdAt.isBefore(to))
                .map(ProviderBooks.Entry::listed)
                .toList());
    }

    @Override
    public List<ProviderEntry> refunds(Instant from, Instant to) {
        return entries(from, to).stream()
                .filter(entry -> entry.kind() == PaymentKind.REFUND)
                .toList();
    }

    @Override
    public List<ProviderEntry> refundsOf(String chargeProviderId, Duration timeLeft) {
        return read(() -> books.refundsOf(chargeProviderId)
                .map(ProviderBooks.Entry::listed)
                .filter(entry -> bug != PlantedBug.REFUNDS_ARE_MATCHED_BY_METADATA || entry.paymentId() != null)
                .toList());
    }

    @Override
    public Optional<List<ProviderDispute>> disputes(Instant from, Instant to) {
        return read(() -> Optional.of(books.disputes.values().stream()
                .filter(dispute -> !dispute.createdAt().isBefore(from)
                        && dispute.createdAt().isBefore(to))
                .toList()));
    }

    @Override
    public Optional<List<ProviderDispute>> disputesOf(String chargeProviderId, Duration timeLeft) {
        return read(() -> Optional.of(
                Stream.ofNullable(books.disputes.get(chargeProviderId)).toList()));
    }

    @Override
    public Optional<ProviderEntry> findCharge(String providerId, Duration timeLeft) {
        return read(() -> books.all()
                .filter(entry -> entry.id.equals(providerId))
                .findFirst()
                .map(ProviderBooks.Entry::listed));
    }

    @Override
    public boolean preparesAgain() {
        return true;
    }

    /** The process may stall with the answer in hand, which is then out of date. */
    private <T> T read(Supplier<T> endpoint) {
        process.mayStallOrCrash("before the provider");
        if (process.fault("list fails", 60)) {
            throw new ProviderReadException(ProviderAnswer.failure(Kind.UNKNOWN, "timeout"));
        }
        T answer = endpoint.get();
        process.mayStallOrCrash("after the provider");
        return answer;
    }

    private ProviderAnswer send(Movement movement, Function<Movement, ProviderAnswer> endpoint) {
        process.mayCrash("before the provider");
        onRequest.accept(movement);
        process.mayStallOrCrash("before the provider");
        ProviderAnswer answer = exchange(movement, endpoint);
        process.mayStallOrCrash("after the provider");
        return bug == PlantedBug.PROCESSING_READ_AS_PAID && answer.kind() == Kind.PROCESSING
                ? ProviderAnswer.of(Kind.PAID, answer.providerId())
                : answer;
    }

    private ProviderAnswer exchange(Movement movement, Function<Movement, ProviderAnswer> endpoint) {
        ProviderAnswer timeout = ProviderAnswer.failure(
                bug == PlantedBug.TIMEOUT_READ_AS_FAILURE ? Kind.UNAVAILABLE : Kind.UNKNOWN, "timeout");
        if (process.fault("connection refused", 70)) {
            return ProviderAnswer.failure(Kind.UNAVAILABLE, "connection_refused");
        }
        if (process.fault("request rejected", 15)) {
            return ProviderAnswer.failure(Kind.REJECTED, "invalid_request");
        }
        if (process.fault("request lost", 50)) {
            return timeout;
        }
        if (process.fault("request delayed", 60)) {
            books.inTransit.add(new ProviderBooks.Delayed(movement, endpoint));
            return timeout;
        }
        ProviderAnswer answer = endpoint.apply(movement);
        if (process.fault("adapter throws", 10)) {
            throw new IllegalStateException("An unreadable reply");
        }
        return process.fault("reply lost", 60) ? timeout : answer;
    }
}
