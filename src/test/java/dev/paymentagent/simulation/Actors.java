package dev.paymentagent.simulation;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Question;
import dev.paymentagent.decision.Thresholds;
import dev.paymentagent.incident.RestoreService;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.processing.AnswerRequest;
import dev.paymentagent.processing.ApprovalService;
import dev.paymentagent.processing.ConversationService;
import dev.paymentagent.processing.ExpiryWorker;
import dev.paymentagent.processing.PausedRunService;
import dev.paymentagent.processing.PaymentRequest;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.RefundRequest;
import dev.paymentagent.processing.ScheduledSender;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.reconciliation.ChargeFollower;
import dev.paymentagent.reconciliation.ProviderSweep;
import dev.paymentagent.reconciliation.Reconciler;
import dev.paymentagent.reconciliation.ResolutionService;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.SharedRuns;
import dev.paymentagent.run.Submission;
import dev.paymentagent.web.RequestReader;
import dev.paymentagent.workflow.WorkflowRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/** The callers, the approver, the operator and the workers. Each method is one step, at one process. */
final class Actors {

    private final SharedEnvironment env;
    private final Chance chance;
    private final InvariantChecker checker;
    private final Supplier<Node> anyNode;
    private final List<ClientRequest> requests = new ArrayList<>();
    private final List<Asked> questions = new ArrayList<>();

    /** @param keyHash null for a preview, which has no key */
    private record Asked(ClientRequest request, String keyHash, String runId, Question question) {}

    Actors(SharedEnvironment env, InvariantChecker checker, Supplier<Node> anyNode) {
        this.env = env;
        this.chance = env.chance;
        this.checker = checker;
        this.anyNode = anyNode;
    }

    void pay() {
        sendNowOrLater(new ClientRequest(
                chance.percent(80) || env.appRemoved ? "shop" : "app",
                "key-" + requests.size(),
                chance.oneOf(List.of(10, 20, 30, 50, 60, 70, 90, 100)),
                chance.percent(30),
                null,
                chance.percent(35) ? "INV-" + chance.random.nextInt(3) : null,
                chance.percent(45)));
    }

    /** The invoice numbers differ only in how they are written. */
    void payAsBot() {
        String invoice = chance.percent(35) ? chance.oneOf(List.of("INV-1", "inv 1")) : null;
        sendNowOrLater(botRequest(chance.oneOf(List.of(20, 40, 50, 90)), chance.percent(50), invoice));
    }

    /** A confused agent repeats one order under new keys. */
    void loopAsBot() {
        String invoice = chance.percent(30) ? "INV-2" : null;
        for (int copy = 0; copy < 3; copy++) {
            send(botRequest(30, true, invoice));
        }
    }

    private ClientRequest botRequest(int dollars, boolean toDana, String invoice) {
        return new ClientRequest(
                Admin.BOT, "key-" + requests.size(), dollars, toDana, null, null, chance.percent(25), invoice, null);
    }

    void mislead() {
        send(new ClientRequest(
                "shop", "key-" + requests.size(), chance.oneOf(List.of(11, 12)), true, null, null, true));
    }

    /** An order that gets a question, or a preview of one. It is paid only if it is answered. */
    void converse() {
        String name = "talk-" + requests.size() + "-" + questions.size() + "-" + chance.random.nextInt(1000);
        ClientRequest request =
                new ClientRequest("shop", name, chance.oneOf(List.of(13, 23, 73)), true, null, null, true, null, name);
        if (chance.percent(60)) {
            send(request);
            return;
        }
        checker.asked(request);
        Node node = anyNode.get();
        env.scheduler.start(
                "preview " + name,
                () -> completes(node, () -> {
                    Submission submission = node.bean(SubmissionFactory.class)
                            .preview(node.caller("shop"), RequestReader.bind(request.body(), PaymentRequest.class));
                    try {
                        Run run = node.bean(PaymentService.class)
                                .preview(submission)
                                .run();
                        noteQuestion(request, null, run.id(), run.decision());
                    } catch (RefusedException overloaded) {
                        chance.note("  reply: " + overloaded.code());
                    }
                }));
    }

    /** Answers recent questions several times at once: by choice, with the whole order, or in words that get another question. */
    void answer() {
        for (int copy = 0; copy < 3 && !questions.isEmpty(); copy++) {
            Asked asked = chance.oneOf(questions.subList(Math.max(0, questions.size() - 3), questions.size()));
            AnswerRequest answer = chance.percent(50)
                            && !asked.question().choices().isEmpty()
                    ? new AnswerRequest(asked.question().choices().get(0).id(), null, null)
                    : new AnswerRequest(
                            null,
                            chance.oneOf(List.of("Pay Dana $" + asked.request().dollars(), "hello")),
                            null);
            start(
                    "answer " + asked.runId(),
                    asked.keyHash(),
                    node -> noted(
                            asked.request(),
                            asked.keyHash(),
                            node.bean(ConversationService.class)
                                    .answer(node.caller("shop"), Entrance.REST, asked.runId(), answer)));
        }
    }

    private PaymentResult noted(ClientRequest request, String keyHash, PaymentResult reply) {
        if (request.conversation() != null && reply instanceof PaymentResult.RunProblem problem) {
            noteQuestion(request, keyHash, problem.runId(), problem.decision());
        }
        if (request.conversation() != null && reply.charged() == Charged.YES) {
            chance.count(reply.replayed() ? "answer after paying" : "answer pays");
        }
        return reply;
    }

    private void noteQuestion(ClientRequest request, String keyHash, String runId, Decision decision) {
        if (decision != null && decision.question() != null) {
            questions.add(new Asked(request, keyHash, runId, decision.question()));
        }
    }

    void refund() {
        withOne("select id from payments where caller = 'shop' and kind = 'charge' and status = 'succeeded'", id -> {
            int dollars = chance.oneOf(List.of(5, 10, 20, 30, 70));
            sendNowOrLater(
                    new ClientRequest("shop", "key-" + requests.size(), dollars, false, id, null, chance.percent(25)));
        });
    }

    /** Several requests that compete for one reference, for the day's limit, or for what is left to refund. */
    void compete() {
        int contested = chance.random.nextInt(3);
        for (int competitor = 0; competitor < 4; competitor++) {
            if (contested == 0) {
                refund();
            } else {
                send(new ClientRequest(
                        "shop", "key-" + requests.size(), 60, false, null, contested == 1 ? "INV-9" : null, false));
            }
        }
    }

    /** Mostly a recent request, and now and then with another amount. */
    void repeat() {
        if (!requests.isEmpty()) {
            ClientRequest earlier = chance.oneOf(
                    chance.percent(70)
                            ? requests.subList(Math.max(0, requests.size() - 2), requests.size())
                            : requests);
            if (!env.appRemoved || !earlier.caller().equals("app")) {
                send(chance.percent(12) ? earlier.withDollars(15) : earlier);
            }
        }
    }

    void review() {
        withOne("select id from payments where status = 'awaiting_approval'", id -> {
            if (chance.percent(80)) {
                String approver = chance.oneOf(List.of("boss", "chief"));
                checker.approved(id, approver);
                start(
                        "approve " + id,
                        null,
                        node -> node.bean(ApprovalService.class)
                                .approve(
                                        node.caller(approver),
                                        node.bean(PaymentRepository.class).get(id),
                                        null,
                                        null));
            } else {
                start(
                        "reject " + id,
                        null,
                        node -> node.bean(ApprovalService.class)
                                .reject(
                                        node.caller("boss"),
                                        node.bean(PaymentRepository.class).get(id),
                                        null));
            }
        });
    }

    void resume() {
        withOne(
                "select id from runs where outcome = 'paused'",
                id -> start(
                        "resume " + id,
                        null,
                        node -> node.bean(PausedRunService.class)
                                .resume(node.caller("boss"), run(node, id), Thresholds.DEFAULTS.budget())));
    }

    void withdraw() {
        withOne(
                "select id from runs where outcome in ('paused', 'awaiting_approval', 'scheduled')",
                id -> start("cancel " + id, null, node -> {
                    Run run = run(node, id);
                    return node.bean(PausedRunService.class).cancel(run.origin().caller(), run);
                }));
    }

    /** A refund cannot be cancelled, so the operator writes one off only when no request for it can be under way. */
    void resolve() {
        boolean still = env.scheduler.idle() && env.books.inTransit.isEmpty();
        withOne(
                "select id from payments where status = 'pending' and flagged = 1"
                        + (still ? "" : " and kind = 'charge'"),
                id -> start(
                        "resolve " + id,
                        null,
                        node -> node.bean(ResolutionService.class)
                                .resolve(
                                        node.caller("boss"),
                                        node.bean(PaymentRepository.class).get(id),
                                        PaymentStatus.FAILED,
                                        "why")));
    }

    /** The provider cannot say, so the operator guesses, and may be wrong. */
    void resolveAsPaid() {
        withOne("select id from payments where status = 'pending' and flagged = 1 and kind = 'charge'", id -> {
            checker.calledPaid(id);
            env.books.hiddenOnce.add(id);
            start(
                    "resolve as paid " + id,
                    null,
                    node -> node.bean(ResolutionService.class)
                            .resolve(
                                    node.caller("boss"),
                                    node.bean(PaymentRepository.class).get(id),
                                    PaymentStatus.SUCCEEDED,
                                    "why"));
        });
    }

    /** The provider sends a webhook until it is acknowledged, and sometimes after. */
    void webhook() {
        List<String> unsent = env.books.webhooks;
        if (unsent.isEmpty()) {
            return;
        }
        String id = unsent.remove(chance.percent(80) ? unsent.size() - 1 : chance.random.nextInt(unsent.size()));
        if (chance.fault("webhook lost", 150)) {
            return;
        }
        Node node = anyNode.get();
        env.scheduler.start("webhook for " + id, () -> {
            if (!completes(node, () -> receive(node, id)) || chance.fault("webhook repeated", 100)) {
                unsent.add(id);
            }
        });
    }

    /** An event names our payment, or the provider's charge if something has happened to that. */
    private static void receive(Node node, String id) {
        node.bean(Reconciler.class).requestCheck(id);
        node.bean(ChargeFollower.class).requestFollowUp(id);
    }

    void work() {
        Node node = anyNode.get();
        // These two hold a lock while they write, so they cannot be stalled.
        completes(node, node.bean(SharedRuns.class)::runOnce);
        completes(node, node.bean(RestoreService.class)::runOnce);
        env.scheduler.start(
                "workers",
                () -> completes(node, () -> {
                    node.bean(CircuitRegistry.class).runOnce();

                    if (node.bean(RestoreHold.class).ledgerMayBeBehind()) {
                        return;
                    }
                    node.bean(Reconciler.class).runOnce();
                    node.bean(ExpiryWorker.class).runOnce();
                    node.bean(ScheduledSender.class).runOnce();
                    node.bean(ChargeFollower.class).runOnce();
                    node.bean(ProviderSweep.class).runOnce();
                    node.bean(WorkflowRunner.class).runOnce();
                }));
    }

    private void sendNowOrLater(ClientRequest request) {
        Map<String, String> times = new TreeMap<>();
        if (chance.percent(30)) {
            times.put("wait_up_to", chance.oneOf(List.of("PT40S", "PT3H")));
            if (chance.percent(40)) {
                times.put(
                        "pay_at",
                        env.clock
                                .instant()
                                .plusSeconds(chance.oneOf(List.of(5, 60, 7000)))
                                .toString());
            }
        }
        send(request.with(times));
    }

    void send(ClientRequest request) {
        requests.add(request);
        checker.asked(request);
        start(request.toString(), request.keyHash(), node -> {
            SubmissionFactory submissions = node.bean(SubmissionFactory.class);
            Caller caller = node.caller(request.caller());
            Supplier<PaymentResult> send = () -> node.bean(PaymentService.class)
                    .submit(
                            request.refundOf() == null || request.asText()
                                    ? submissions.payment(
                                            caller,
                                            Entrance.REST,
                                            request.key(),
                                            RequestReader.bind(request.body(), PaymentRequest.class))
                                    : submissions.refund(
                                            caller,
                                            Entrance.REST,
                                            request.key(),
                                            request.refundOf(),
                                            RequestReader.bind(request.body(), RefundRequest.class)));
            return env.bug == PlantedBug.PAYS_INSIDE_A_TRANSACTION
                    ? node.bean(Transactions.class).write(send)
                    : noted(request, request.keyHash(), send.get());
        });
    }

    void start(String name, String keyHash, Function<Node, PaymentResult> route) {
        Node node = anyNode.get();
        List<ProviderBooks.Entry> paidBefore = env.books.paid().toList();
        env.scheduler.start(
                name,
                () -> completes(node, () -> {
                    if (keyHash != null && node.bean(RestoreHold.class).isOn()) {
                        // A filter in front of the routes keeps clients out.
                        return;
                    }
                    PaymentResult reply = route.apply(node);
                    node.process.mayCrash("before the reply");
                    String outcome = reply.code() != null
                            ? EnumNames.of(reply.code())
                            : reply instanceof PaymentResult.AboutPayment about
                                    ? EnumNames.of(about.payment().status())
                                    : "no payment";
                    chance.count("reply " + outcome);
                    chance.note("  reply: %s, charged %s, final %s, %s"
                            .formatted(outcome, reply.charged(), reply.isFinal(), reply.runId()));
                    checker.told(reply, keyHash, paidBefore);
                }));
    }

    /** A failed database is a 503 that promises nothing, and a late pay_at is a 400. Any other exception from a living process is a bug. */
    boolean completes(Node node, Runnable work) {
        try {
            work.run();
            return true;
        } catch (DataAccessException | TransactionException | ProcessState.Crashed | InvalidInputException failure) {
            chance.note("  no reply");
            return false;
        } catch (RuntimeException failure) {
            boolean lostWithTheBackup = env.restored
                    && failure instanceof RefusedException refused
                    && refused.code() == ErrorCode.NOT_FOUND;
            if (node.process.dead() || lostWithTheBackup) {
                return false;
            }
            throw failure;
        }
    }

    void withOne(String query, Consumer<String> action) {
        List<String> ids = env.ids(query + " order by id desc limit 2");
        if (!ids.isEmpty()) {
            action.accept(chance.oneOf(ids));
        }
    }

    private static Run run(Node node, String id) {
        return node.bean(RunRepository.class).find(id).orElseThrow();
    }
}
