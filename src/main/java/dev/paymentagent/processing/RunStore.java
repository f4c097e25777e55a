package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.decision.Replies;
import dev.paymentagent.document.DocumentRepository;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.IdempotencyKeyRepository;
import dev.paymentagent.ledger.LedgerSettings;
import dev.paymentagent.ledger.OrderLedger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentOrder;
import dev.paymentagent.ledger.ReferenceRepository;
import dev.paymentagent.ledger.Reservations;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.rules.LimitRules;
import dev.paymentagent.rules.RefusalException;
import dev.paymentagent.rules.Rule;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.RecordQuota;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunRecorder;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.SharedRuns;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Stores a decided run in one transaction with its payment, its key and its reference. The commit may still overrule the decision. */
@Service
public class RunStore {

    sealed interface Opening {
        /** @param decision the agent's, with any hold or trip that the commit has added */
        record Opened(Payment payment, Decision decision) implements Opening {}

        record Refused(DecidedRun overruled) implements Opening {}
    }

    private final Transactions transactions;
    private final RunRecorder recorder;
    private final RunRepository runs;
    private final SharedRuns sharedRuns;
    private final Reservations reservations;
    private final LedgerSettings settings;
    private final Clock clock;
    private final OrderLedger orders;
    private final OrderFactory orderFactory;
    private final IdempotencyKeyRepository keys;
    private final ReferenceRepository references;
    private final RecordQuota allowance;
    private final PaymentTool paymentTool;
    private final DocumentRepository documents;

    RunStore(
            Transactions transactions,
            RunRecorder recorder,
            RunRepository runs,
            SharedRuns sharedRuns,
            Reservations reservations,
            LedgerSettings settings,
            Clock clock,
            OrderLedger orders,
            OrderFactory orderFactory,
            IdempotencyKeyRepository keys,
            ReferenceRepository references,
            RecordQuota allowance,
            PaymentTool paymentTool,
            DocumentRepository documents) {
        this.transactions = transactions;
        this.recorder = recorder;
        this.runs = runs;
        this.sharedRuns = sharedRuns;
        this.reservations = reservations;
        this.settings = settings;
        this.clock = clock;
        this.orders = orders;
        this.orderFactory = orderFactory;
        this.keys = keys;
        this.references = references;
        this.allowance = allowance;
        this.paymentTool = paymentTool;
        this.documents = documents;
    }

    /** If the commit refuses the payment, nothing is stored. */
    Opening open(String paymentId, DecidedRun decided, Outcome.Payable outcome) {
        PaymentOrder order = orderFactory.orderOf(decided, outcome);
        Runnable writeRun = recorder.prepareWrite(
                decided, decided.withPayment(paymentId, OrderLedger.statusOf(order, order.doubt() != null)));
        try {
            return transactions.write(() -> {
                writeRun.run();
                requireStillWanted(decided);
                OrderLedger.Opened opened = orders.open(paymentId, order);
                requireNotRepeated(
                        decided.submission().knownUpTo(), opened.verdict().similarTo());
                Optional.ofNullable(order.terms().labels().document())
                        .ifPresent(paid -> documents.attach(paid.sha256()));
                return new Opening.Opened(
                        opened.payment(),
                        recorder.amend(
                                decided,
                                opened.payment().status(),
                                applied(opened.verdict(), outcome),
                                opened.verdict().trips()));
            });
        } catch (RefusalException refusal) {
            orders.noteRefusal(paymentId, order, refusal);
            return new Opening.Refused(overruled(decided, refusal));
        }
    }

    /** Stores the run with what the ledger would make of its payment. No payment is stored. */
    Preview preview(DecidedRun decided) {
        if (!(decided.decision().outcome() instanceof Outcome.Payable outcome)) {
            return new Preview(recorder.recordPreview(decided), null);
        }
        try {
            OrderLedger.Verdict verdict = orders.dryRun(orderFactory.orderOf(decided, outcome));
            return new Preview(
                    recorder.recordPreview(recorder.overrule(decided, applied(verdict, outcome), verdict.trips())),
                    verdict.similarTo());
        } catch (RefusalException refusal) {
            return new Preview(recorder.recordPreview(overruled(decided, refusal)), refusal.earlierPaymentId());
        }
    }

    /** What the ledger would make of the decision. Nothing is stored, not even the run. */
    Outcome dryRun(DecidedRun decided) {
        try {
            return decided.decision()
                    .outcome()
                    .ifPayable(outcome -> applied(orders.dryRun(orderFactory.orderOf(decided, outcome)), outcome));
        } catch (RefusalException refusal) {
            return Outcome.refuse(refusal.code(), refusal.getMessage());
        }
    }

    /** Stores a run that was paused, answered or refused. */
    public Run record(DecidedRun decided, boolean keyClaimed) {
        if (decided.decision().resumption() == null) {
            return decided.resumed() ? endResumed(decided) : end(decided, keyClaimed);
        }
        try {
            return write(decided, paused(decided), () -> {
                requireStillWanted(decided);
                String caller = decided.request().caller();
                reservations.takeKeyAndReference(
                        caller,
                        decided.submission().key(),
                        Labels.hashOf(decided.request().reference()),
                        decided.id(),
                        null);
                long others = runs.paused(caller, settings.maxHeldPerCaller() + 1).stream()
                        .filter(id -> !id.equals(decided.id()))
                        .count();
                RefusalException.throwIf(LimitRules.abandoned(allowance.abandonedTooMany(caller))
                        .or(() -> LimitRules.paused(others, settings.maxHeldPerCaller())));
            });
        } catch (RefusalException refused) {
            return record(overruled(decided, refused), keyClaimed);
        }
    }

    /** Cancels or expires a paused run. Returns false if it is not paused. */
    public boolean endPause(Run run, RunOutcome outcome, String by) {
        return run.paused()
                && transactions.write(() -> {
                    boolean ended = runs.endPause(run.id(), outcome);
                    if (ended) {
                        releaseReference(run.resumption().request(), run.id());
                        if (outcome == RunOutcome.CANCELLED) {
                            recorder.auditEndOfPause(run.id(), by, AuditEntry.Action.WITHDRAWN, outcome);
                        }
                        runs.append(
                                run.id(),
                                List.of(RunEvent.outsideRun(EnumNames.of(outcome), clock.instant(), Map.of("by", by))));
                    }
                    return ended;
                });
    }

    private Run end(DecidedRun decided, boolean keyClaimed) {
        Run run = ended(decided);
        if (Replies.ending(decided.request()).isPresent()) {
            // The run keeps the conversation's key, so no turn of it can pay later. If another turn has paid, that
            // stands.
            return write(
                    decided,
                    run,
                    () -> keys.bind(requireNonNull(decided.submission().key()), decided.id(), clock.instant()));
        }
        Runnable releaseKey = () -> reservations.releaseKey(decided.submission().key(), run.id());
        Optional<Run> shared = sharedRuns.countIfOverAllowance(run, decided.events());
        if (shared.isPresent() && keyClaimed) {
            transactions.run(releaseKey);
        }
        return shared.orElseGet(() -> write(decided, run, releaseKey));
    }

    /** The run keeps its key, because its caller has had a 202. If an outage refused it, it stays paused. */
    private Run endResumed(DecidedRun decided) {
        ErrorCode code = decided.decision().outcome().code();
        if (code != null && code.httpStatus() >= 500) {
            recorder.append(decided.id(), decided.request().caller(), decided.events());
            return paused(decided);
        }
        return write(decided, ended(decided), () -> releaseReference(decided.request(), decided.id()));
    }

    private Run write(DecidedRun decided, Run run, Runnable changeReservations) {
        Runnable writeRun = recorder.prepareWrite(decided, run);
        transactions.run(() -> {
            writeRun.run();
            changeReservations.run();
        });
        return run;
    }

    private void releaseReference(AgentRequest request, String runId) {
        references.release(request.caller(), Labels.hashOf(request.reference()), runId);
    }

    private static void requireStillWanted(DecidedRun decided) {
        if (!decided.submission().stillWanted().test(decided.id())) {
            throw new RefusalException(ErrorCode.NOT_PAID, "The request was withdrawn before any money moved.");
        }
    }

    private static void requireNotRepeated(@Nullable String knownUpTo, @Nullable String similarTo) {
        if (knownUpTo != null && similarTo != null && Ids.isLater(similarTo, knownUpTo)) {
            throw new RefusalException(
                    ErrorCode.DUPLICATE_PAYMENT,
                    "A payment like this one has been made since it was shown, so nothing more was paid.",
                    similarTo,
                    List.of());
        }
    }

    private static Outcome applied(OrderLedger.Verdict verdict, Outcome.Payable outcome) {
        return verdict.holdReason() == null ? outcome : new Outcome.Hold(verdict.holdReason(), outcome.intent());
    }

    private DecidedRun overruled(DecidedRun decided, RefusalException refusal) {
        Outcome outcome = new Outcome.Refuse(refusal.code(), refusal.getMessage(), null, refusal.earlierPaymentId());
        if (refusal.code() == ErrorCode.CIRCUIT_OPEN) {
            outcome = Outcome.circuitOpen(paymentTool.circuit().retryAfter());
        } else if (refusal.code() == ErrorCode.DUPLICATE_REFERENCE
                && decided.request().scope() != null) {
            outcome = Outcome.referenceTaken();
        } else if (refusal.isBecauseOf(Rule.PAYEE) && decided.request().command() instanceof AgentRequest.Reply) {
            // An answer gets the same reply whether its payee changed before it was decided, or just after.
            outcome = Replies.PAYEE_CHANGED;
        }
        return recorder.overrule(decided, outcome, refusal.trips());
    }

    private Run paused(DecidedRun decided) {
        return decided.pausedUntil(clock.instant().plus(settings.approvalExpiry()));
    }

    private static Run ended(DecidedRun decided) {
        ErrorCode code = decided.decision().outcome().code();
        return decided.endedAs(code == null ? RunOutcome.ANSWERED : RunOutcome.of(code));
    }
}
