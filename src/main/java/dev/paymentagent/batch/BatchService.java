package dev.paymentagent.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.agent.PolicyRegistry;
import dev.paymentagent.budget.BudgetMeter;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.InvoiceCopies;
import dev.paymentagent.ledger.LedgerSettings;
import dev.paymentagent.ledger.ScheduleSettings;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.Rail;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.processing.PaymentRequest;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.RunSettings;
import dev.paymentagent.run.Submission;
import dev.paymentagent.web.RequestReader;
import dev.paymentagent.webhook.EventPublisher;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Checks a batch's rows, and submits them. Each row goes through {@link PaymentService}, as any other order does. */
@Service
class BatchService {
    static final String HOLD_REASON = "It is part of a payment run.";
    private static final int MOST_DRAFTS = 100;
    private static final Duration DRAFT_LIFE = Duration.ofDays(7);

    private final BatchReader reader;
    private final BatchRepository batches;
    private final BatchNotices notices;
    private final SubmissionFactory submissions;
    private final PaymentService payments;
    private final RequestReader requests;
    private final BudgetMeter budgets;
    private final PolicyRegistry policies;
    private final Transactions transactions;
    private final LedgerSettings ledger;
    private final ScheduleSettings schedule;
    private final RunSettings runs;
    private final Ids ids;
    private final Clock clock;

    BatchService(
            BatchReader reader,
            BatchRepository batches,
            BatchNotices notices,
            SubmissionFactory submissions,
            PaymentService payments,
            RequestReader requests,
            BudgetMeter budgets,
            PolicyRegistry policies,
            Transactions transactions,
            LedgerSettings ledger,
            ScheduleSettings schedule,
            RunSettings runs,
            Ids ids,
            Clock clock) {
        this.reader = reader;
        this.batches = batches;
        this.notices = notices;
        this.submissions = submissions;
        this.payments = payments;
        this.requests = requests;
        this.budgets = budgets;
        this.policies = policies;
        this.transactions = transactions;
        this.ledger = ledger;
        this.schedule = schedule;
        this.runs = runs;
        this.ids = ids;
        this.clock = clock;
    }

    Batch create(Caller caller, byte[] file) {
        String id = ids.next("batch");
        BatchReader.Read read = reader.read(file);
        Map<String, Integer> earlier = new HashMap<>();
        List<BatchRow> rows = read.rows().stream()
                .map(row -> check(caller, id, row))
                .map(row -> checkForRepeat(caller, row, earlier))
                .toList();
        List<String> warnings = Stream.concat(read.warnings().stream(), overDailyLimit(caller, rows))
                .toList();
        Batch draft = new Batch(id, caller.name(), clock.instant(), null, new Batch.Lines(rows, warnings, Map.of()));
        transactions.run(() -> {
            batches.insert(draft, draft.createdAt().plus(DRAFT_LIFE));
            batches.keepNewestDrafts(caller.name(), MOST_DRAFTS);
        });
        return draft;
    }

    /** Each row has an idempotency key of its own, so a submission that breaks off can be sent again. */
    Batch submit(Caller caller, Batch draft, Set<Integer> except) {
        if (!caller.name().equals(draft.caller())) {
            throw new RefusedException(ErrorCode.FORBIDDEN, "Only the caller that made a batch can submit it.");
        }
        if (draft.submittedAt() != null) {
            if (except.stream().anyMatch(draft.lines().paymentIds()::containsKey)) {
                throw new RefusedException(
                        ErrorCode.WRONG_STATE,
                        "The batch was already submitted with a row that is now in except. Withdraw that row's payment, or have the approver leave it out.");
            }
            return draft;
        }
        requireNoProblems(draft, except);
        List<BatchRow> rows = new ArrayList<>();
        Map<Integer, String> paymentIds = new TreeMap<>();
        for (BatchRow row : draft.rows()) {
            if (except.contains(row.row())) {
                rows.add(row.with(row.problems(), List.of("It was left out when the batch was submitted.")));
                continue;
            }
            PaymentResult result = payments.submit(submissionOf(caller, draft.id(), row));
            if (result instanceof PaymentResult.AboutPayment held) {
                paymentIds.put(row.row(), held.payment().id());
                rows.add(row);
            } else if (result instanceof PaymentResult.Problem problem
                    && problem.error().retryable()) {
                throw new RefusedException(
                        problem.error().code(),
                        "Row " + row.row() + " could not be held. " + problem.message() + " Submit the batch again.");
            } else {
                rows.add(row.refused(result.message()));
            }
        }
        if (paymentIds.isEmpty()) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "No row could be held."
                            + rows.stream()
                                    .filter(row -> !except.contains(row.row()))
                                    .limit(1)
                                    .map(BatchService::describe)
                                    .collect(joining()));
        }
        Instant now = clock.instant();
        Batch submitted = new Batch(
                draft.id(),
                draft.caller(),
                draft.createdAt(),
                now,
                new Batch.Lines(rows, draft.lines().warnings(), paymentIds));
        transactions.run(() -> {
            if (batches.markSubmitted(
                    submitted, now.plus(ledger.batchExpiry().dividedBy(2)), now.plus(runs.retention()))) {
                notices.ask(EventPublisher.Topic.BATCH_APPROVAL_NEEDED, submitted);
            }
        });
        return batches.find(draft.id()).orElse(submitted);
    }

    /** Closes a draft with no payment, so that it can no longer be submitted. It is then deleted. */
    Batch discard(Batch draft) {
        Instant now = clock.instant();
        Batch closed = new Batch(draft.id(), draft.caller(), draft.createdAt(), now, draft.lines());
        if (!transactions.write(() -> batches.markSubmitted(closed, now, now))) {
            throw new RefusedException(ErrorCode.WRONG_STATE, "The batch has just been submitted. Cancel it again.");
        }
        return closed;
    }

    /** A batch that the caller may not see is a 404, like one that does not exist. */
    Batch get(Caller caller, String id) {
        return Optional.of(id)
                .filter(given -> Ids.isId("batch", given))
                .flatMap(batches::find)
                .filter(batch -> caller.mayRead(batch.caller()))
                .orElseThrow(() -> RefusedException.notFound("batch"));
    }

    private static void requireNoProblems(Batch draft, Set<Integer> except) {
        List<BatchRow> wrong = draft.rows().stream()
                .filter(row -> !row.problems().isEmpty() && !except.contains(row.row()))
                .toList();
        if (!wrong.isEmpty()) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    (wrong.size() == 1 ? "A row has a problem" : wrong.size() + " rows have problems")
                            + ", so nothing was held. Correct the file and send it again, or list such rows in except."
                            + describe(wrong.get(0)));
        }
    }

    private static String describe(BatchRow wrong) {
        return " Row " + wrong.row() + ": " + String.join(" ", wrong.problems());
    }

    private BatchRow check(Caller caller, String batchId, BatchRow row) {
        if (!row.problems().isEmpty()) {
            return row;
        }
        try {
            Submission submission = submissionOf(caller, batchId, row);
            Outcome outcome = payments.dryRun(submission);
            if (!(outcome instanceof Outcome.Payable payable)) {
                return row.refused(outcome.message());
            }
            Payee payee = requireNonNull(payable.intent().payee());
            Rail rail = submission.request().railOf(payable.intent());
            return new BatchRow(
                    row.row(),
                    row.line(),
                    row.terms().to(payee),
                    payee.name(),
                    rail,
                    payee.accountOn(rail),
                    List.of(),
                    outcome.message().equals(HOLD_REASON) ? List.of() : List.of(outcome.message()));
        } catch (InvalidInputException invalid) {
            return row.refused(requireNonNull(invalid.getMessage()));
        }
    }

    /** The ledger would find a repeat only once the first of the two rows is stored. */
    private static BatchRow checkForRepeat(Caller caller, BatchRow row, Map<String, Integer> earlier) {
        if (!row.problems().isEmpty()) {
            return row;
        }
        BatchRow.RowTerms terms = row.terms();
        String invoice = InvoiceCopies.hash(terms.payee(), terms.invoiceNumber());
        Integer first = earlier.putIfAbsent(
                requireNonNullElse(invoice, terms.payee() + " " + terms.money() + " " + terms.payAt()), row.row());
        if (first == null) {
            return row;
        }
        if (invoice != null) {
            return row.refused("It has the same payee and invoice number as row " + first + ".");
        }
        String repeat = "It has the same payee and amount as row " + first + ".";
        return caller.powers().duplicateWindow().isZero()
                ? row.with(
                        List.of(),
                        Stream.concat(row.warnings().stream(), Stream.of(repeat))
                                .toList())
                : row.refused(repeat + " If both are owed, give each its invoice_number.");
    }

    /** A held payment reserves nothing, so each row fits by itself even if all together do not. */
    private Stream<String> overDailyLimit(Caller caller, List<BatchRow> rows) {
        List<Money> dueNow = rows.stream()
                .filter(row -> row.problems().isEmpty() && row.terms().payAt() == null)
                .map(row -> row.terms().money())
                .toList();
        return BatchResponse.BatchTotal.of(dueNow).stream()
                .flatMap(total -> policies
                        .of(caller)
                        .limitsFor(total.currency())
                        .map(limits -> limits.perDay()
                                .subtract(budgets.dailyTotal(
                                        caller.name(), PaymentKind.CHARGE, total.currency(), clock.instant())))
                        .filter(left -> total.amount().compareTo(left) > 0)
                        .map(
                                left -> "Only " + left.max(BigDecimal.ZERO).toPlainString() + " " + total.currency()
                                        + " of today's limit is left. The rows beyond it stay held until they are approved on another day.")
                        .stream());
    }

    /** Every row may wait, so that an outage neither refuses it nor fails it once it is approved. */
    private Submission submissionOf(Caller caller, String batchId, BatchRow row) {
        BatchRow.RowTerms terms = row.terms();
        PaymentRequest request = new PaymentRequest(
                null,
                terms.amount(),
                terms.money().currency().getCurrencyCode(),
                terms.payee(),
                null,
                terms.invoiceNumber(),
                terms.memo(),
                null,
                null,
                null,
                null,
                null,
                null,
                terms.payAt() == null ? null : terms.payAt().atOffset(ZoneOffset.UTC),
                schedule.defaultWait().toString(),
                null);
        // A caller's own key is the hash of two strings, so it cannot equal this one.
        String keyHash = Sha256.of(Json.write(List.of(caller.name(), batchId, row.row())));
        return submissions
                .check(caller, requests.validated(request))
                .submission(Entrance.BATCH, keyHash, batchId, null)
                .heldBecause(HOLD_REASON);
    }
}
