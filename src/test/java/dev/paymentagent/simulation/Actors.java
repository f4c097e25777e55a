package dev.paymentagent.simulation;

import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.Desk;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.approval.ApprovalService;
import dev.paymentagent.processing.approval.ExpiryWorker;
import dev.paymentagent.processing.approval.PausedRunService;
import dev.paymentagent.processing.reconciliation.Reconciler;
import dev.paymentagent.processing.reconciliation.ResolutionService;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.RefusedRunQueue;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.database.Transactions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/** The callers, the approver, the operator and the workers. Each method is one step, at one process. */
final class Actors {

    private final Stage stage;
    private final Dice dice;
    private final Auditor auditor;
    private final Supplier<Node> anyNode;
    private final List<Ask> asks = new ArrayList<>();

    Actors(Stage stage, Auditor auditor, Supplier<Node> anyNode) {
        this.stage = stage;
        this.dice = stage.dice;
        this.auditor = auditor;
        this.anyNode = anyNode;
    }

    void pay() {
        send(new Ask(
                dice.percent(80) || stage.appRemoved ? "shop" : "app",
                "key-" + asks.size(),
                dice.oneOf(List.of(10, 20, 30, 50, 60, 70, 90, 100)),
                dice.percent(30),
                null,
                dice.percent(35) ? "INV-" + dice.random.nextInt(3) : null,
                dice.percent(45)));
    }

    void mislead() {
        send(new Ask("shop", "key-" + asks.size(), dice.oneOf(List.of(11, 12)), true, null, null, true));
    }

    void refund() {
        withOne("select id from payments where caller = 'shop' and kind = 'charge' and status = 'succeeded'", id -> {
            int dollars = dice.oneOf(List.of(5, 10, 20, 30, 70));
            send(new Ask("shop", "key-" + asks.size(), dollars, false, id, null, dice.percent(25)));
        });
    }

    /** Several requests that compete for one reference, for the day's limit, or for what is left to refund. */
    void rush() {
        int prize = dice.random.nextInt(3);
        for (int rival = 0; rival < 4; rival++) {
            if (prize == 0) {
                refund();
            } else {
                send(new Ask("shop", "key-" + asks.size(), 60, false, null, prize == 1 ? "INV-9" : null, false));
            }
        }
    }

    /** Mostly a recent request, and now and then with another amount. */
    void repeat() {
        if (!asks.isEmpty()) {
            Ask earlier = dice.oneOf(dice.percent(70) ? asks.subList(Math.max(0, asks.size() - 2), asks.size()) : asks);
            if (!stage.appRemoved || !earlier.caller().equals("app")) {
                send(dice.percent(12) ? earlier.withDollars(15) : earlier);
            }
        }
    }

    void review() {
        withOne("select id from payments where status = 'awaiting_approval'", id -> {
            if (dice.percent(80)) {
                auditor.approved(id);
                request(
                        "approve " + id,
                        null,
                        node -> node.bean(ApprovalService.class)
                                .approve(
                                        node.caller("boss"),
                                        node.bean(PaymentRepository.class).get(id),
                                        null));
            } else {
                request(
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
                id -> request(
                        "resume " + id,
                        null,
                        node -> node.bean(PausedRunService.class)
                                .resume(node.caller("boss"), run(node, id), Thresholds.DEFAULTS.budget())));
    }

    void withdraw() {
        withOne(
                "select id from runs where outcome in ('paused', 'awaiting_approval')",
                id -> request("cancel " + id, null, node -> {
                    Run run = run(node, id);
                    return node.bean(PausedRunService.class).cancel(run.origin().caller(), run);
                }));
    }

    /** A refund cannot be cancelled, so the operator writes one off only when no request for it can be under way. */
    void resolve() {
        boolean still = stage.scheduler.idle() && stage.bank.inTransit.isEmpty();
        withOne(
                "select id from payments where status = 'pending' and flagged = 1"
                        + (still ? "" : " and kind = 'charge'"),
                id -> request(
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
            auditor.calledPaid(id);
            stage.bank.hiddenOnce.add(id);
            request(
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
        List<String> unsent = stage.bank.webhooks;
        if (unsent.isEmpty()) {
            return;
        }
        String id = unsent.remove(dice.percent(80) ? unsent.size() - 1 : dice.random.nextInt(unsent.size()));
        Node node = anyNode.get();
        stage.scheduler.start("webhook for " + id, () -> {
            if (!survives(node, () -> node.bean(Reconciler.class).requestCheck(id))
                    || dice.fault("webhook repeated", 100)) {
                unsent.add(id);
            }
        });
    }

    void work() {
        Node node = anyNode.get();
        // The backlog holds a lock while it writes, so it cannot be stalled.
        survives(node, node.bean(RefusedRunQueue.class)::runOnce);
        stage.scheduler.start(
                "workers",
                () -> survives(node, () -> {
                    node.bean(CircuitRegistry.class).runOnce();
                    node.bean(Reconciler.class).runOnce();
                    node.bean(ExpiryWorker.class).runOnce();
                }));
    }

    void send(Ask ask) {
        asks.add(ask);
        auditor.asked(ask);
        request(ask.toString(), ask.keyHash(), node -> {
            Desk desk = node.bean(Desk.class);
            Caller caller = node.caller(ask.caller());
            Supplier<PaymentResult> send = () -> ask.refundOf() == null || ask.asText()
                    ? desk.pay(caller, Entrance.REST, ask.key(), ask.body())
                    : desk.refund(caller, Entrance.REST, ask.key(), ask.refundOf(), ask.body());
            return stage.bug == Bug.PAYS_INSIDE_A_TRANSACTION
                    ? node.bean(Transactions.class).write(send)
                    : send.get();
        });
    }

    private void request(String name, String keyHash, Function<Node, PaymentResult> route) {
        Node node = anyNode.get();
        List<Bank.Entry> paidBefore = stage.bank.paid().toList();
        stage.scheduler.start(
                name,
                () -> survives(node, () -> {
                    PaymentResult reply = route.apply(node);
                    node.life.mayCrash("before the reply");
                    String outcome = reply.code() != null
                            ? EnumNames.of(reply.code())
                            : reply.payment() != null
                                    ? EnumNames.of(reply.payment().status())
                                    : "no payment";
                    dice.count("reply " + outcome);
                    dice.note("  reply: %s, charged %s, final %s, %s"
                            .formatted(outcome, reply.charged(), reply.isFinal(), reply.runId()));
                    auditor.told(reply, keyHash, paidBefore);
                }));
    }

    /** A failed database is a 503 that promises nothing. Any other exception from a living process is a bug. */
    private boolean survives(Node node, Runnable work) {
        try {
            work.run();
            return true;
        } catch (DataAccessException | TransactionException | Life.Crashed failure) {
            dice.note("  no reply");
            return false;
        } catch (RuntimeException failure) {
            if (node.life.dead()) {
                return false;
            }
            throw failure;
        }
    }

    private void withOne(String query, Consumer<String> action) {
        List<String> ids = stage.ids(query + " order by id desc limit 2");
        if (!ids.isEmpty()) {
            action.accept(dice.oneOf(ids));
        }
    }

    private static Run run(Node node, String id) {
        return node.bean(RunRepository.class).find(id).orElseThrow();
    }
}
