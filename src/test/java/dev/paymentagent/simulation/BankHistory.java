package dev.paymentagent.simulation;

import static dev.paymentagent.testing.BankFiles.debit;
import static dev.paymentagent.testing.BankFiles.returned;
import static dev.paymentagent.testing.BankFiles.statement;
import static dev.paymentagent.testing.BankFiles.status;
import static dev.paymentagent.testing.BankFiles.transaction;
import static dev.paymentagent.testing.BankFiles.values;

import dev.paymentagent.bank.BankDesk;
import dev.paymentagent.bank.BankFileService;
import dev.paymentagent.incident.RestoreService;
import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payee.PayeeRequest;
import dev.paymentagent.payee.PayeeService;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.processing.ApprovalService;
import dev.paymentagent.processing.ExpiryWorker;
import dev.paymentagent.processing.PaymentRequest;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.RestoreCheck;
import dev.paymentagent.processing.ScheduledSender;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.reconciliation.Reconciler;
import dev.paymentagent.reconciliation.ResolutionService;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.testing.BankFiles;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.web.EditCondition;
import dev.paymentagent.web.RequestReader;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/**
 * One seed's history of bank payments, under the same crashes, stalls and restores as the others. The bank pays whatever file it is
 * given and notices only a repeated file, so nothing but the service keeps a payment from being paid twice.
 */
final class BankHistory implements SeededHistory {
    static final String OURS = "NL91ABNA0417164300";
    private static final int STEPS = 60;

    private final SharedEnvironment env;
    private final Chance chance;
    private final Node[] nodes;
    private final List<Runnable> steps = new ArrayList<>();
    private Node calm;

    /** The ids of the files that a reply has shown to the operator, and that the operator has not given up. */
    private final List<String> inHand = new ArrayList<>();

    private final Map<String, String> downloaded = new HashMap<>();
    private final Set<String> sent = new HashSet<>();
    private final Set<String> received = new HashSet<>();

    /** What the bank has paid and not got back, in cents. */
    private final Map<String, Long> debited = new TreeMap<>();

    private final List<String> reports = new ArrayList<>();
    private int orders;

    BankHistory(long seed, SimulatedDatabase database, PlantedBug bug) {
        env = new SharedEnvironment(seed, database, bug);
        env.hasBank = true;
        chance = env.chance;
        nodes = new Node[chance.percent(50) ? 1 : 2];
        addStep(10, this::order);
        addStep(
                3,
                () -> withOne(
                        "status = 'awaiting_approval'",
                        (node, payment) ->
                                node.bean(ApprovalService.class).approve(node.caller("boss"), payment, null, null)));
        addStep(2, this::withdrawPayment);
        addStep(5, this::export);
        addStep(2, this::race);
        addStep(5, this::send);
        addStep(1, this::withdrawFile);
        addStep(6, this::importSome);
        addStep(1, this::sendBack);
        addStep(2, this::resolve);
        addStep(3, this::work);
        addStep(1, () -> {
            finishStalledWork();
            env.clock.advance(Duration.ofHours(chance.oneOf(List.of(1, 30, 150))));
        });
    }

    @Override
    public Chance chance() {
        return chance;
    }

    @Override
    public void run() {
        try {
            calm = Node.faultless(env);
            calm.bean(PayeeService.class)
                    .put(
                            Samples.OPERATOR,
                            "nord",
                            bind(
                                    "{'name': 'Nord', 'bank_account': {'iban': 'DE89370400440532013000', 'holder': 'Nord'}}",
                                    PayeeRequest.class),
                            EditCondition.NONE);
            takeSteps(STEPS / 3);
            var backup = env.database.backUp();
            takeSteps(STEPS / 3);
            if (chance.percent(40)) {
                restore(backup);
            }
            takeSteps(STEPS / 3);
            chance.stopFaults();
            settle();
        } finally {
            env.scheduler.abandon();
        }
    }

    private void takeSteps(int count) {
        for (int left = count; left > 0; left--) {
            step(!env.scheduler.idle() && chance.percent(25) ? env.scheduler::resumeOne : chance.oneOf(steps));
        }
    }

    private void order() {
        String key = "key-" + orders++;
        String time = chance.percent(20) ? ", 'pay_at': '" + env.clock.instant().plusSeconds(3000) + "'" : "";
        PaymentRequest request = bind(
                "{'amount': %d, 'currency': 'EUR', 'payee': 'nord', 'invoice_number': 'N%d'%s}"
                        .formatted(chance.oneOf(List.of(10, 20, 2000)), chance.random.nextInt(25), time),
                PaymentRequest.class);
        start(
                "order " + key,
                node -> node.bean(PaymentService.class)
                        .submit(node.bean(SubmissionFactory.class)
                                .payment(node.caller("shop"), Entrance.REST, key, request)));
    }

    private void withdrawPayment() {
        withOne(
                "status in ('pending', 'scheduled')",
                (node, payment) -> node.bean(ApprovalService.class).withdraw("shop", payment.id()));
    }

    private void export() {
        start("export", node -> {
            String id = desk(node).export();
            node.process.mayCrash("before the reply");
            chance.count("file made");
            inHand.add(id);
        });
    }

    private void race() {
        env.scheduler.overlapping(true);
        export();
        withdrawPayment();
        export();
        finishStalledWork();
        env.scheduler.overlapping(false);
    }

    /** Now and then the operator uploads a file a second time. */
    private void send() {
        if (!inHand.isEmpty()) {
            send(chance.oneOf(inHand));
        }
    }

    private void send(String id) {
        String xml = desk(calm).download(id);
        Invariant.IN_ONE_LIVE_FILE.require(
                downloaded.computeIfAbsent(id, any -> BankFiles.checked(xml)).equals(xml), id);
        if (!sent.add(id)) {
            chance.count("file sent twice");
            reports.add(status(id, "<GrpSts>RJCT</GrpSts>" + BankFiles.reason("DU01"), ""));
            return;
        }
        List<String> payments = values(xml, "EndToEndId").stream()
                .map(reference -> reference.replace('-', '_'))
                .toList();
        for (int line = 0; line < payments.size(); line++) {
            String payment = payments.get(line);
            String amount = values(xml, "InstdAmt").get(line);
            Invariant.IN_ONE_LIVE_FILE.require(received.add(payment), payment + " at the bank");
            boolean rejected = chance.percent(15);
            reports.add(status(id, "", transaction(payment, rejected ? "RJCT" : "ACCP", rejected ? "AC04" : "")));
            if (!rejected) {
                debited.put(payment, new BigDecimal(amount).movePointRight(2).longValueExact());
                reports.add(statement(OURS, debit(payment, amount)));
            }
        }
    }

    /** The list of files also has those whose reply was lost. */
    private void withdrawFile() {
        List<String> unsent =
                liveFiles().stream().filter(id -> !sent.contains(id)).toList();
        if (!unsent.isEmpty() && env.scheduler.idle()) {
            String id = chance.oneOf(unsent);
            inHand.remove(id);
            chance.count("file withdrawn");
            start("withdraw " + id, node -> desk(node).withdraw(id));
            finishStalledWork();
        }
    }

    private void sendBack() {
        if (!debited.isEmpty()) {
            String payment = chance.oneOf(List.copyOf(debited.keySet()));
            chance.count("payment returned");
            reports.add(statement(
                    OURS,
                    returned(
                            payment,
                            BigDecimal.valueOf(debited.remove(payment), 2).toPlainString())));
        }
    }

    /** A process takes one upload at a time, so this step is finished before the next. */
    private void importSome() {
        if (!reports.isEmpty()) {
            byte[] upload = BankFiles.zip(
                    Stream.generate(() -> chance.oneOf(reports)).limit(3).toArray(String[]::new));
            start("import", node -> desk(node).importReport(upload));
            finishStalledWork();
        }
    }

    /** The operator asks the bank, and lets a payment go on only if the bank has never had it. */
    private void resolve() {
        withOne("flagged = 1 and status in ('pending', 'awaiting_approval')", (node, payment) -> {
            if (!received.contains(payment.id())) {
                node.bean(ResolutionService.class).resolve(node.caller("boss"), payment, payment.status(), "why");
            }
        });
    }

    private void work() {
        start("workers", node -> {
            node.bean(RestoreCheck.class).ensureChecked();
            node.bean(ScheduledSender.class).runOnce();
            node.bean(Reconciler.class).runOnce();
            node.bean(ExpiryWorker.class).runOnce();
            node.bean(BankFileService.class).runOnce();
        });
    }

    /** The operator throws away the downloads that were not sent, as the manual says. */
    private void restore(Map<String, List<Map<String, Object>>> backup) {
        Stream.of(nodes).filter(Objects::nonNull).forEach(node -> node.process.end());
        finishStalledWork();
        env.clock.advance(Duration.ofMinutes(15));
        env.database.restore(backup);
        env.restored = true;
        inHand.clear();
        chance.count("bank payments restored");
        calm = Node.withBugOnly(env);
        calm.bean(RestoreHold.class).begin(env.clock.instant());
        calm.bean(RestoreService.class).release(Samples.OPERATOR);
        // A file in the backup may have been withdrawn since, and its payments sent in a later one.
        for (String id : liveFiles().stream().filter(id -> !sent.contains(id)).toList()) {
            desk(calm).withdraw(id);
        }
    }

    private void settle() {
        finishStalledWork();
        env.clock.advance(Duration.ofDays(2));
        importAll();
        step(this::work);
        finishStalledWork();
        for (String id : env.ids("select id from payments where flagged = 1 and status = 'pending'")) {
            calm.bean(ResolutionService.class)
                    .resolve(
                            calm.caller("boss"),
                            calm.bean(PaymentRepository.class).get(id),
                            received.contains(id) ? PaymentStatus.FAILED : PaymentStatus.PENDING,
                            "why");
        }
        for (int round = 0; round < 3; round++) {
            step(this::export);
            finishStalledWork();
            liveFiles().stream().filter(id -> !sent.contains(id)).forEach(this::send);
            for (String id : env.ids("select id from payments where flagged = 1")) {
                Payment flagged = calm.bean(PaymentRepository.class).get(id);
                calm.bean(ResolutionService.class).resolve(calm.caller("boss"), flagged, flagged.status(), "why");
            }
        }
        importAll();
        List<String> known = env.ids("select id from payments");
        List<String> onStatement = debited.entrySet().stream()
                .filter(paid -> known.contains(paid.getKey()))
                .map(paid -> paid.getKey() + " " + paid.getValue())
                .toList();
        Invariant.STATEMENT_AGREES.require(
                env.ids(
                                        "select id || ' ' || amount_minor from payments where status in ('succeeded', 'pending') order by id")
                                .equals(onStatement)
                        && env.ids("select id from payments where status = 'pending'")
                                .isEmpty()
                        && (env.restored || onStatement.size() == debited.size()),
                onStatement);
        Invariant.STATEMENT_AGREES.require(env.books.entries.isEmpty(), "the provider");
    }

    private void importAll() {
        if (!reports.isEmpty()) {
            Collections.shuffle(reports, chance.random);
            desk(calm).importReport(BankFiles.zip(reports.toArray(String[]::new)));
        }
    }

    private void step(Runnable step) {
        step.run();
        chance.count("bank step");
        List<String> twice = env.ids("""
                select payment_id from bank_file_payments join bank_files on bank_files.id = file_id
                where withdrawn_at is null group by payment_id having count(*) > 1""");
        Invariant.IN_ONE_LIVE_FILE.require(twice.isEmpty(), twice);
        if (!env.restored) {
            List<String> calledUnpaid =
                    env.ids("select id from payments where status in ('declined', 'failed', 'cancelled')");
            Invariant.NO_MEANS_NO.require(calledUnpaid.stream().noneMatch(debited::containsKey), calledUnpaid);
            List<String> invoices = debited.keySet().stream()
                    .flatMap(id -> env.ids("select invoice_number from payments where id = '" + id + "'").stream())
                    .toList();
            Invariant.ONCE_PER_INVOICE.require(Set.copyOf(invoices).size() == invoices.size(), invoices);
        }
    }

    private List<String> liveFiles() {
        return env.ids("select id from bank_files where withdrawn_at is null order by id");
    }

    private void withOne(String condition, BiConsumer<Node, Payment> action) {
        List<String> ids = env.ids("select id from payments where " + condition + " order by id desc limit 3");
        if (!ids.isEmpty()) {
            String id = chance.oneOf(ids);
            start(
                    condition + ": " + id,
                    node -> action.accept(
                            node, node.bean(PaymentRepository.class).get(id)));
        }
    }

    private void start(String name, Consumer<Node> work) {
        int index = chance.random.nextInt(nodes.length);
        if (nodes[index] == null || nodes[index].process.dead()) {
            nodes[index] = Node.withFaults(env, nodes.length == 1, movement -> {});
        }
        Node node = nodes[index];
        env.scheduler.start(name, () -> {
            try {
                work.accept(node);
            } catch (DataAccessException
                    | TransactionException
                    | ProcessState.Crashed
                    | RefusedException
                    | InvalidInputException failure) {
                chance.note("  no reply: " + failure.getMessage());
            } catch (RuntimeException failure) {
                if (!node.process.dead()) {
                    throw failure;
                }
            }
        });
    }

    private void finishStalledWork() {
        while (!env.scheduler.idle()) {
            step(env.scheduler::resumeOne);
        }
    }

    private void addStep(int weight, Runnable step) {
        steps.addAll(Collections.nCopies(weight * chance.oneOf(List.of(1, 1, 3)), step));
    }

    private static BankDesk desk(Node node) {
        return node.bean(BankDesk.class);
    }

    private static <T> T bind(String json, Class<T> type) {
        return RequestReader.bind(Json.MAPPER.readTree(json.replace('\'', '"')), type);
    }
}
