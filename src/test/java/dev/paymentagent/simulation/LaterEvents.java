package dev.paymentagent.simulation;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.reconciliation.AdoptionService;
import dev.paymentagent.workflow.WorkflowDriver;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** Workflows, and what happens to a charge after it is paid: outside refunds, disputes and adoptions. */
final class LaterEvents {

    private int workflows;

    private final SharedEnvironment env;
    private final Actors actors;
    private final InvariantChecker checker;
    private final Supplier<Node> anyNode;

    LaterEvents(SharedEnvironment env, Actors actors, InvariantChecker checker, Supplier<Node> anyNode) {
        this.env = env;
        this.actors = actors;
        this.checker = checker;
        this.anyNode = anyNode;
    }

    /** Each step has its name as its memo, so the provider's books show if one is paid twice. */
    void startWorkflow() {
        String name = "flow-" + workflows++;
        ObjectNode body = Json.MAPPER.createObjectNode();
        for (int step = 0; step < 2; step++) {
            ClientRequest request =
                    new ClientRequest("shop", name, 8 + step, false, null, null, false, null, name + "-" + step);
            checker.asked(request);
            ObjectNode json = body.withArrayProperty("steps")
                    .addObject()
                    .put("id", "s" + step)
                    .put("amount", request.dollars())
                    .put("memo", request.conversation());
            if (step > 0) {
                json.putArray("after").add("s0");
            }
        }
        run("start " + name, node -> node.bean(WorkflowDriver.class).start(node.caller("shop"), name, body));
    }

    void changeWorkflow() {
        String action = env.chance.oneOf(List.of("retry", "retry", "cancel", "rollback"));
        actors.withOne(
                "select id from workflows",
                id -> run(action + " " + id, node -> {
                    checker.rollbackAsked |= action.equals("rollback");
                    if (node.bean(WorkflowDriver.class).change(node.caller("shop"), id, action)) {
                        env.chance.count("workflow " + action);
                    }
                }));
    }

    /** These books refuse nothing, so this waits until no refund of ours can be on its way. A real provider decides such a race. */
    void refundElsewhere() {
        if (env.scheduler.idle() && env.books.inTransit.isEmpty()) {
            withPaidCharge(env.books::refundElsewhere);
        }
    }

    void dispute() {
        withPaidCharge(env.books::advanceDispute);
    }

    void adopt() {
        String id = env.books.chargeElsewhere("cus_shop");
        run("adopt " + id, node -> {
            try {
                node.bean(AdoptionService.class)
                        .adopt(node.caller("boss"), new AdoptionService.Adoption(id, "shop", null, null, null));
                env.chance.count("adopted");
            } catch (RefusedException outage) {
                env.chance.note("  reply: " + outage.code());
            }
        });
    }

    private void withPaidCharge(Consumer<ProviderBooks.Entry> action) {
        List<ProviderBooks.Entry> charges = env.books
                .all()
                .filter(entry -> entry.isCharge() && entry.paid())
                .toList();
        if (!charges.isEmpty()) {
            action.accept(env.chance.oneOf(charges.subList(Math.max(0, charges.size() - 3), charges.size())));
        }
    }

    private void run(String name, Consumer<Node> work) {
        Node node = anyNode.get();
        env.scheduler.start(name, () -> actors.completes(node, () -> work.accept(node)));
    }
}
