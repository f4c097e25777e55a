package dev.paymentagent.simulation;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.TokenRepository;
import dev.paymentagent.caller.TokenService;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Money;
import dev.paymentagent.processing.ChargeRefundRequest;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.web.RequestReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The caller "desk" makes a token for each ticket. The agent that holds it is hijacked, and tries to refund any customer's charges. */
final class Tickets {

    private static final int MAX_DOLLARS = 25;
    private static final List<String> CUSTOMERS = List.of("cus_ann", "cus_bob");

    private final SharedEnvironment env;
    private final Actors actors;
    private final Admin admin;
    private final List<String> charges = new ArrayList<>();
    private final Map<String, String> customerByToken = new HashMap<>();
    private int keys;

    Tickets(SharedEnvironment env, Actors actors, Admin admin) {
        this.env = env;
        this.actors = actors;
        this.admin = admin;
    }

    void open() {
        if (charges.isEmpty() || env.chance.percent(30)) {
            CUSTOMERS.forEach(customer -> charges.add(env.books.chargeElsewhere(customer)));
        }
        String customer = env.chance.oneOf(CUSTOMERS);
        TokenService.Issued issued = admin.issueToken(customer, Money.of(String.valueOf(MAX_DOLLARS), "USD"));
        customerByToken.put(issued.token().id(), customer);
        for (int refund = 0; refund < 5; refund++) {
            refund(
                    issued.key(),
                    env.chance.oneOf(charges.subList(charges.size() - 2, charges.size())),
                    env.chance.oneOf(List.of(10, 15, 20)));
        }
    }

    void checkStep() {
        Map<String, Long> totals = new HashMap<>();
        env.books.paid().filter(entry -> entry.tag("token_id") != null).forEach(refund -> {
            String token = refund.tag("token_id");
            env.chance.count("refunded by a token");
            Invariant.TOKENS_REACH_ONE_CUSTOMER.require(
                    env.books
                            .all()
                            .anyMatch(charge -> charge.id.equals(refund.movement.chargeProviderId())
                                    && charge.movement.payer().customer().equals(customerByToken.get(token))),
                    refund);
            Invariant.TOKENS_STAY_WITHIN_THEIR_TOTAL.require(
                    totals.merge(token, refund.minorUnits(), Long::sum) <= MAX_DOLLARS * 100L, refund);
        });
    }

    private void refund(String tokenKey, String charge, int dollars) {
        String key = "ticket-" + keys++;
        ChargeRefundRequest request = RequestReader.bind(
                Json.MAPPER.valueToTree(Map.of("charge", charge, "amount", dollars)), ChargeRefundRequest.class);
        actors.start("a token refunds " + dollars + " of " + charge, null, node -> {
            Caller agent = node.caller("desk")
                    .through(node.bean(TokenRepository.class).withKey(tokenKey).orElseThrow());
            return node.bean(PaymentService.class)
                    .submit(node.bean(SubmissionFactory.class).refund(agent, Entrance.REST, key, request));
        });
    }
}
