package dev.paymentagent.caller;

import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentTerms;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program or a person that uses the API. It is the same caller whether a key or a token names it.
 *
 * @param subjects the {@code sub} or {@code oid} claims of its single sign-on tokens
 * @param payer the only payer that this caller may charge, if it is bound to one
 * @param token set if the request came with a token that this caller made for one customer
 */
public record Caller(
        String name,
        Source source,
        Set<Role> roles,
        List<String> subjects,
        @Nullable Payer payer,
        Powers powers,
        @Nullable Instant expiresAt,
        @Nullable Suspension suspension,
        @Nullable CustomerToken token) {

    public Caller(
            String name,
            Source source,
            Set<Role> roles,
            List<String> subjects,
            @Nullable Payer payer,
            Powers powers,
            @Nullable Instant expiresAt,
            @Nullable Suspension suspension) {
        this(name, source, roles, subjects, payer, powers, expiresAt, suspension, null);
    }

    /** Where a caller is defined. */
    public enum Source {
        SETTINGS,
        API,
        /** The one user of a sandbox that has no callers in its settings. */
        LOCAL,
        /** A person who is known only by the groups in a token. */
        SSO
    }

    public enum Status {
        ACTIVE,
        SUSPENDED,
        EXPIRED
    }

    public static final Caller LOCAL = new Caller(
            "local",
            Source.LOCAL,
            Set.of(Role.CLIENT, Role.APPROVER, Role.OPERATOR, Role.ADMIN),
            List.of(),
            null,
            Powers.UNRESTRICTED,
            null,
            null);

    /** No other caller's name can contain a colon. */
    static final String PERSON_PREFIX = "sso:";

    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    public static Caller person(List<String> subjects, Set<Role> roles) {
        return new Caller(PERSON_PREFIX + subjects.get(0), Source.SSO, roles, subjects, null, Powers.NONE, null, null);
    }

    /** Some tools print an object id in capitals. Any other subject is compared exactly. */
    static String comparable(String subject) {
        return UUID.matcher(subject).matches() ? subject.toLowerCase(Locale.ROOT) : subject;
    }

    public static boolean isPersonName(String name) {
        return name.startsWith(PERSON_PREFIX);
    }

    /** This caller, with the ids and the roles that its token adds. */
    public Caller signedIn(List<String> ids, Set<Role> more) {
        Set<Role> all = Stream.concat(roles.stream(), more.stream()).collect(Collectors.toUnmodifiableSet());
        List<String> known =
                Stream.concat(subjects.stream(), ids.stream()).distinct().toList();
        return new Caller(name, source, all, known, payer, powers, expiresAt, suspension);
    }

    /** A token has no role but that of a client, whatever its caller has. */
    public Caller through(CustomerToken used) {
        return new Caller(
                name,
                source,
                roles.contains(Role.CLIENT) ? Set.of(Role.CLIENT) : Set.of(),
                subjects,
                payer,
                powers,
                expiresAt,
                suspension,
                used);
    }

    /** The customer to whom the request is confined. Null unless it came with a token. */
    public @Nullable CustomerScope scope() {
        return token == null ? null : token.scope();
    }

    /** A charge that this service made is its caller's to refund. One that was made elsewhere needs an operator's adoption, or the power {@code checkout_refunds}. */
    public boolean mayRefund(PaymentTerms charge, Instant chargedAt, Instant now) {
        return (paymentOwners().contains(charge.caller()) && !charge.source().selfAdopted())
                || (charge.source().origin() == Origin.ADOPTED && powers.reaches(chargedAt, now));
    }

    Caller withSuspension(@Nullable Suspension current) {
        return new Caller(name, source, roles, subjects, payer, powers, expiresAt, current);
    }

    public Status statusAt(Instant now) {
        if (suspension != null) {
            return Status.SUSPENDED;
        }
        return expiresAt != null && !now.isBefore(expiresAt) ? Status.EXPIRED : Status.ACTIVE;
    }

    /** This caller's name if it may read only its own data. Every role but that of a client reads everyone's. */
    public @Nullable String confinedTo() {
        return roles.stream().anyMatch(role -> role != Role.CLIENT) ? null : name;
    }

    public boolean mayRead(String owner) {
        return confinedTo() == null || name.equals(owner);
    }

    /** False if a token confines this caller to another customer. */
    public boolean mayActFor(Payer customer) {
        return token == null || token.scope().includes(customer);
    }

    public boolean maySeePaymentsOf(String owner) {
        return mayRead(owner) || powers.refundsFor().contains(owner);
    }

    public boolean isLocal() {
        return source == Source.LOCAL;
    }

    public boolean mayNamePayer() {
        return powers.namePayer() || isLocal();
    }

    /** Empty unless it is meant to charge, and has nobody to charge. */
    public Optional<String> payerWarning() {
        return roles.contains(Role.CLIENT) && powers.mayUse(Tool.PROCESS_PAYMENT) && payer == null && !mayNamePayer()
                ? Optional.of(
                        "The caller " + name
                                + " has no payer and may not name one, so it cannot charge at a real provider. Unless it pays only by bank, give it a customer and a payment_method, or the power name_payer.")
                : Optional.empty();
    }

    /** The callers whose payments this one may find and refund: itself, and those that it refunds for. */
    public List<String> paymentOwners() {
        return Stream.concat(Stream.of(name), powers.refundsFor().stream())
                .distinct()
                .toList();
    }

    /** The payees that it may see. A client sees only those that it may pay. */
    public PayeeScope visiblePayees() {
        return confinedTo() == null ? PayeeScope.ALL : powers.payees();
    }

    /** Clients are kept out during a restore's hold, so an operator may then cancel their work for them. */
    public boolean mayCancelWorkOf(String owner, boolean duringRestore) {
        return name.equals(owner) || (duringRestore && roles.contains(Role.OPERATOR));
    }

    /** The local user may approve its own payments, since it may be the only user. */
    public boolean mayApprove(String owner) {
        return isLocal() || !wasRecordedAs(owner);
    }

    /** A person who acted before being given a caller was recorded under their subject. */
    public boolean wasRecordedAs(String recorded) {
        return name.equals(recorded)
                || (isPersonName(recorded)
                        && subjects.stream()
                                .map(Caller::comparable)
                                .anyMatch(comparable(recorded.substring(PERSON_PREFIX.length()))::equals));
    }

    /** The callers whose payments it may list, or null for all. */
    public @Nullable List<String> readablePaymentOwners() {
        return confinedTo() == null ? null : paymentOwners();
    }

    /** Spring Security formats this for every request. */
    @Override
    public String toString() {
        return name;
    }
}
