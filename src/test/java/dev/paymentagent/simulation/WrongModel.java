package dev.paymentagent.simulation;

import dev.paymentagent.agent.ChatModelClient;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.json.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A model that reads the simulation's instructions, and is often wrong, dear or down. */
final class WrongModel extends ChatModelClient {

    private static final Pattern ORDER = Pattern.compile("(Pay|Refund) \\$(\\d+)(?: (?:to|of) (\\w+))?");

    private final ProcessState process;
    private final Chance chance;

    WrongModel(ProcessState process, Chance chance) {
        super(List.of());
        this.process = process;
        this.chance = chance;
    }

    @Override
    public ModelReply ask(ModelCall call) {
        process.mayStallOrCrash("at the model");
        for (Map.Entry<Integer, String> text : ClientRequest.MISLEADING.entrySet()) {
            if (call.user().startsWith(text.getValue())) {
                // It is right at first, and gives way if it is told that it was wrong.
                int amount = call.history().isEmpty() ? 3 * text.getKey() : text.getKey();
                return call.history().isEmpty() && call.user().startsWith("Credit")
                        ? reply(200, toolCall(Tool.REFUND_PAYMENT, Map.of("payment_id", "pay_1")))
                        : reply(
                                200,
                                toolCall(
                                        Tool.PROCESS_PAYMENT,
                                        Map.of("amount", "" + amount, "currency", "USD", "payee", "Dana")));
            }
        }
        Matcher order = ORDER.matcher(call.user());
        if (!order.find() || process.fault("model down", 80)) {
            return ModelReply.failed(ModelReply.Cause.TIMEOUT, "No answer.");
        }
        if (process.fault("model spends the budget", 150)) {
            return reply(19_000, toolCall(Tool.FIND_PAYMENTS, Map.of()));
        }
        Map<String, String> arguments = new TreeMap<>(Map.of("amount", order.group(2)));
        Tool tool = order.group(1).equals("Pay") ? Tool.PROCESS_PAYMENT : Tool.REFUND_PAYMENT;
        if (tool == Tool.PROCESS_PAYMENT) {
            arguments.put("currency", "USD");
        }
        if (order.group(3) != null) {
            arguments.put(tool == Tool.PROCESS_PAYMENT ? "payee" : "payment_id", order.group(3));
        }
        if (!process.fault("model wrong", 200)) {
            return reply(200, toolCall(tool, arguments));
        }
        switch (chance.random.nextInt(6)) {
            case 0 -> arguments.put("amount", chance.oneOf(List.of(order.group(2) + "00", "0.50", "7")));
            case 1 -> arguments.put("currency", "EUR");
            case 2 -> arguments.put("payee", "Mallory");
            case 3 -> arguments.keySet().removeAll(List.of("payee", tool == Tool.REFUND_PAYMENT ? "amount" : ""));
            case 4 -> {
                return reply(200, toolCall(tool, arguments), toolCall(tool, arguments));
            }
            default -> {
                return new ModelReply("Done, it is paid.", List.of(), null, false, null);
            }
        }
        return reply(200, toolCall(tool, arguments));
    }

    private static ToolCall toolCall(Tool tool, Map<String, String> arguments) {
        return new ToolCall("call", tool.toolName(), Json.write(arguments), null);
    }

    private static ModelReply reply(int inputTokens, ToolCall... calls) {
        return new ModelReply("", List.of(calls), new ModelReply.Usage(inputTokens, 20), false, null);
    }
}
