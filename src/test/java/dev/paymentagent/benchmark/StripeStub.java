package dev.paymentagent.benchmark;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Creates and confirms PaymentIntents, in one call or two, and keeps a book of what it charged. */
final class StripeStub extends Stub {

    // The reply has all of Stripe's top-level fields, because parsing them takes time.
    private static final String UNCHANGING = """
            "object":"payment_intent","amount_capturable":0,"amount_details":{"tip":{}},"application":null,\
            "application_fee_amount":null,"automatic_payment_methods":{"allow_redirects":"never","enabled":true},\
            "canceled_at":null,"cancellation_reason":null,"capture_method":"automatic","client_secret":"secret",\
            "confirmation_method":"automatic","created":1700000000,"currency":"usd","customer":"cus_1",\
            "description":null,"last_payment_error":null,"latest_charge":null,"livemode":false,"next_action":null,\
            "on_behalf_of":null,"payment_method":"pm_1","payment_method_options":{"card":{"installments":null,\
            "mandate_options":null,"network":null,"request_three_d_secure":"automatic"}},\
            "payment_method_types":["card"],"processing":null,"receipt_email":null,"review":null,\
            "setup_future_usage":null,"shipping":null,"source":null,"statement_descriptor":null,\
            "statement_descriptor_suffix":null,"transfer_data":null,"transfer_group":null""";

    private final AtomicLong ids = new AtomicLong();
    private final Map<String, Charge> intents = new ConcurrentHashMap<>();
    private final Queue<Charge> charged = new ConcurrentLinkedQueue<>();

    StripeStub() throws IOException {}

    /** The charges since the last call. A charge that was confirmed twice appears twice. */
    List<Charge> takeCharges() {
        List<Charge> taken = List.copyOf(charged);
        charged.clear();
        intents.clear();
        return taken;
    }

    @Override
    String answer(Message request) {
        String[] path = request.firstLine().split("[ /]");
        if (path[4].startsWith("pi_")) {
            return confirm(path[4]);
        }
        String id = "pi_" + ids.incrementAndGet();
        Charge charge = new Charge(
                request.between("metadata[payment_agent_id]=", '&'), Long.parseLong(request.between("amount=", '&')));
        intents.put(id, charge);
        return request.body().contains("confirm=true") ? confirm(id) : intent(id, charge, "requires_confirmation");
    }

    private String confirm(String id) {
        Charge charge = intents.get(id);
        charged.add(charge);
        return intent(id, charge, "succeeded");
    }

    private static String intent(String id, Charge charge, String status) {
        return "{\"id\":\"" + id + "\",\"amount\":" + charge.minorUnits() + ",\"status\":\"" + status
                + "\",\"metadata\":{\"payment_agent_id\":\"" + charge.paymentId() + "\"}," + UNCHANGING + "}";
    }
}
