package dev.paymentagent.payment;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A service that moves money. Each call returns within {@code timeLeft}, repeats only a request that certainly did nothing, and reports
 * failures as answers. An exception is taken as an unknown outcome.
 */
public interface PaymentProvider {
    /** The name of the provider of a company that pays only by bank. */
    String NONE = "none";

    /** Shown on every payment, and remembered by the database. */
    String name();

    /** {@code test} or {@code live}. The database remembers it and refuses the other. */
    String mode();

    /** Whether this provider only pretends to move money. Then callers and idempotency keys are optional. */
    default boolean simulated() {
        return false;
    }

    /** The payer to charge when neither the caller nor the request names one. A real provider has none. */
    default Optional<Payer> defaultPayer() {
        return Optional.empty();
    }

    /** Why this provider cannot take the amount, if it cannot. Makes no remote call. */
    Optional<String> objectionTo(Money money);

    /** Creates a charge that cannot move money until it is confirmed. Success is OPEN, with the provider's id. */
    ProviderAnswer prepare(Movement charge, Duration timeLeft);

    /** Moves the money of a prepared charge. A decline is OPEN with its code for as long as it could still be paid. */
    ProviderAnswer confirm(Movement charge, Duration timeLeft);

    /** Sends a refund. Sending the same one again within 23 hours must not refund twice. */
    ProviderAnswer refund(Movement refund, Duration timeLeft);

    /** Reads the state of a prepared charge, or of a refund whose provider id may be unknown. Changes nothing. */
    ProviderAnswer lookUp(Movement movement, Duration timeLeft);

    /**
     * Looks for a charge whose {@link #prepare} gave no id, so that it can be cancelled. Changes nothing. A provider
     * that cannot look for one answers MISSING.
     */
    default ProviderAnswer findPrepared(Movement charge, Instant preparedAt, Duration timeLeft) {
        return ProviderAnswer.of(ProviderAnswer.Kind.MISSING, null);
    }

    /** Makes a prepared charge unpayable: CLOSED, or its true state if it was too late. */
    ProviderAnswer cancel(Movement charge, Duration timeLeft);

    /** Every charge and refund created in {@code [from, to)}. Throws if the list cannot be read whole. */
    List<ProviderEntry> entries(Instant from, Instant to);

    /** The refunds created in {@code [from, to)}, whoever made them. Throws if the list cannot be read whole. */
    default List<ProviderEntry> refunds(Instant from, Instant to) {
        return List.of();
    }

    /** Every refund of one charge, whoever made it. Throws if the list cannot be read whole. */
    default List<ProviderEntry> refundsOf(String chargeProviderId, Duration timeLeft) {
        return List.of();
    }

    /** The disputes opened in {@code [from, to)}. Empty if this provider or its key cannot report disputes. Throws if the list cannot be read whole. */
    default Optional<List<ProviderDispute>> disputes(Instant from, Instant to) {
        return Optional.empty();
    }

    /** The same for one charge. */
    default Optional<List<ProviderDispute>> disputesOf(String chargeProviderId, Duration timeLeft) {
        return Optional.empty();
    }

    /** Finds a charge by the provider's id, whoever made it. Throws if the provider cannot be asked. */
    default Optional<ProviderEntry> findCharge(String providerId, Duration timeLeft) {
        return Optional.empty();
    }

    /** Reads a charge afresh, with its customer and its order. Throws if the provider cannot be asked. */
    default Optional<ProviderCharge> describeCharge(String providerId, Duration timeLeft) {
        return findCharge(providerId, timeLeft).map(ProviderCharge::of);
    }

    /** The newest paid charges that match, whoever made them. Throws if the provider cannot be asked. */
    default ProviderCharge.Matches findCharges(ProviderCharge.Search search, Duration timeLeft) {
        return ProviderCharge.Matches.NONE;
    }

    /** Empty if there is no customer with this id. A provider that keeps no customers accepts any id. */
    default Optional<Customer> findCustomer(String id, Duration timeLeft) {
        return Optional.of(new Customer(id, null));
    }

    /** Every customer with this e-mail address, in any letter case. Throws if the provider cannot be asked. */
    default List<Customer> findCustomers(String email, Duration timeLeft) {
        return List.of();
    }

    /** The key under which a charge's metadata holds its order number. */
    default String orderKey() {
        return "order_id";
    }

    /**
     * Whether {@link #prepare} makes a new charge for each {@link Movement#generation}. If it does not, a payment that
     * waits out an outage fails once its charge has been cancelled.
     */
    default boolean preparesAgain() {
        return false;
    }

    /** Whether a refund that fails leaves the money that it took back from the payee with the merchant. */
    default boolean failedRefundStaysReversed() {
        return false;
    }

    /** Whether it honours a movement's {@code onBehalfOf} and {@code applicationFee}. If not, no payee can be given them. */
    default boolean supportsPayeeTerms() {
        return false;
    }
}
