package dev.paymentagent.bank;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.paymentagent.bank.BankFactRepository.Fact;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.CallerSnapshot;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.BankPaymentRepository;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.Rail;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.rules.AuthorityRules;
import dev.paymentagent.rules.BrakeTrip;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Works out what the next file would hold. It changes nothing. */
@Component
class BankQueue {
    /** Other payments wait for the database while a file is made, so a file has a bound. */
    static final int MOST_IN_A_FILE = 5_000;

    private static final Duration LOST_MATTER_FOR = Duration.ofDays(90);

    record Remark(String paymentId, String message) {}

    /** @param suspects those that are left out because the bank may have paid them under an id that the ledger has lost */
    record Contents(
            List<Payment> payments,
            List<Remark> leftOut,
            List<Remark> warnings,
            List<Payment> suspects,
            List<Fact> lostFiles) {
        List<String> notices() {
            return lostFiles.stream()
                    .map(Fact::subject)
                    .distinct()
                    .limit(20)
                    .map(
                            id -> "The bank has the file " + SepaIds.toBank(id)
                                    + ", which the ledger has lost. Check at your bank that it has paid none of these invoices.")
                    .toList();
        }

        String stateToken() {
            return Sha256.shortOf(
                    Json.write(List.of(payments.stream().map(Payment::id).toList(), warnings, notices())));
        }
    }

    private final BankPaymentRepository payments;
    private final BankFactRepository facts;
    private final PayeeRepository payees;
    private final CallerRegistry callers;
    private final Clock clock;

    BankQueue(
            BankPaymentRepository payments,
            BankFactRepository facts,
            PayeeRepository payees,
            CallerRegistry callers,
            Clock clock) {
        this.payments = payments;
        this.facts = facts;
        this.payees = payees;
        this.callers = callers;
        this.clock = clock;
    }

    Contents read(BankAccount company) {
        List<Fact> lost = facts.lostSince(clock.instant().minus(LOST_MATTER_FOR));
        List<Fact> lostFiles =
                lost.stream().filter(fact -> Ids.isId("file", fact.subject())).toList();
        Contents queue =
                new Contents(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), lostFiles);
        Map<String, String> inDoubt = new HashMap<>();
        payments.endedInDoubt(2 * MOST_IN_A_FILE).forEach(earlier -> inDoubt.put(debtOf(earlier), earlier.id()));
        CallerSnapshot controls = callers.current();
        Map<Long, List<Fact>> lostDebits =
                lost.stream().collect(groupingBy(fact -> requireNonNullElse(fact.cents(), 0L)));
        Map<String, Optional<Payee>> directory = new HashMap<>();
        for (Payment payment : payments.queued(2 * MOST_IN_A_FILE)) {
            Optional<String> objection = objectionTo(payment, company, controls)
                    .or(() -> Optional.ofNullable(inDoubt.get(debtOf(payment)))
                            .map(earlier -> "It may repeat " + earlier
                                    + ", which is flagged. An operator must resolve that one first."));
            if (objection.isPresent()) {
                queue.leftOut().add(new Remark(payment.id(), objection.get()));
            } else if (Stream.concat(
                            lostFiles.stream(),
                            lostDebits.getOrDefault(payment.terms().money().minorUnits(), List.of()).stream())
                    .anyMatch(fact -> mayRepeat(payment, fact))) {
                queue.suspects().add(payment);
                queue.leftOut()
                        .add(
                                new Remark(
                                        payment.id(),
                                        "The bank may have paid it, in a file that the ledger has lost. The next request for a file flags it, and an operator can then resolve it."));
            } else if (queue.payments().size() < MOST_IN_A_FILE) {
                queue.payments().add(payment);
                warningAbout(
                                payment,
                                directory.computeIfAbsent(
                                        requireNonNull(payment.terms().payee()), payees::find))
                        .ifPresent(warning -> queue.warnings().add(new Remark(payment.id(), warning)));
            }
        }
        return queue;
    }

    private Optional<String> objectionTo(Payment payment, BankAccount company, CallerSnapshot controls) {
        String caller = payment.terms().caller();
        if (payment.tracking().flagged()) {
            return Optional.of("It is flagged, because it "
                    + requireNonNull(payment.tracking().flag()).words() + ". An operator must resolve it first.");
        }
        if (!payment.terms().payer().equals(Payer.ofCompany(company))) {
            return Optional.of(
                    "It was ordered from another account than payments.bank.iban. Withdraw it, and order it again.");
        }
        return AuthorityRules.caller(caller, controls.named(caller).orElse(null), clock.instant())
                .or(() -> AuthorityRules.tool(
                        Tool.PROCESS_PAYMENT, true, () -> controls.switches().disabledFor(caller)))
                .map(BrakeTrip::reason);
    }

    private static String debtOf(Payment payment) {
        PaymentTerms terms = payment.terms();
        return requireNonNullElse(terms.labels().invoiceHash(), terms.payee() + " " + terms.money());
    }

    /** A lost file may hold any payment that is older than itself. A lost debit is known by its amount and its account. */
    private static boolean mayRepeat(Payment queued, Fact lost) {
        boolean couldBeInIt =
                Ids.isId("file", lost.subject()) && queued.createdAt().isBefore(Ids.timeOf(lost.subject()));
        boolean alike = Objects.equals(lost.cents(), queued.terms().money().minorUnits())
                && (lost.iban() == null
                        || lost.iban().equals(queued.terms().recipient().destination()));
        Payment.Review resolution = queued.reviews().resolution();
        return (couldBeInIt || alike) && (resolution == null || resolution.at().isBefore(lost.importedAt()));
    }

    /** The account is frozen, so a later change to the directory cannot redirect the money. A person should still know of it. */
    private static Optional<String> warningAbout(Payment payment, Optional<Payee> listed) {
        String iban = requireNonNull(payment.terms().recipient().destination());
        return listed.filter(payee -> iban.equals(payee.accountOn(Rail.BANK))).isPresent()
                ? Optional.empty()
                : Optional.of("It goes to " + iban + ", which the directory no longer has for "
                        + payment.terms().payee() + ".");
    }
}
