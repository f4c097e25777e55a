package dev.paymentagent.webhook;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An approval event in the form that a Slack incoming webhook takes. Users' text is escaped and goes only into plain-text
 * fields, so that it cannot mention anyone, hide a link or pass for our own lines.
 *
 * @param text what a notification shows. Slack reads it as markup, so it holds no user's text
 */
record SlackMessage(String text, List<Section> blocks) {

    record Section(String type, Text text) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Text(String type, String text, @Nullable Boolean emoji) {}

    /** Slack refuses a text of more than 3,000 characters, and escaping can make one five times as long. */
    private static final int MAX_LINE = 550;

    private static final List<Map.Entry<String, String>> LINES = List.of(
            Map.entry("caller", "Asked by"),
            Map.entry("customer_name", "Customer"),
            Map.entry("customer", "Customer's id"),
            Map.entry("order", "Order"),
            Map.entry("payee_name", "Payee"),
            Map.entry("memo", "Memo, in the caller's words"),
            Map.entry("pay_at", "To be paid at"),
            Map.entry("reason", "Why it waits"),
            Map.entry("approved_by", "Approved so far by"),
            Map.entry("expires_at", "Expires"));

    static Optional<SlackMessage> about(EventPublisher.Topic topic, Map<String, ?> data) {

        boolean reminder = topic == EventPublisher.Topic.PAYMENT_APPROVAL_REMINDER
                || topic == EventPublisher.Topic.BATCH_APPROVAL_REMINDER;
        if (!reminder
                && topic != EventPublisher.Topic.PAYMENT_APPROVAL_NEEDED
                && topic != EventPublisher.Topic.BATCH_APPROVAL_NEEDED) {
            return Optional.empty();
        }
        JsonNode event = Json.MAPPER.valueToTree(data);
        String headline = "%s %s."
                .formatted(
                        subjectOf(event),
                        reminder
                                ? "still needs approval, and will soon expire"
                                : event.hasNonNull("approved_by") ? "needs a second approval" : "needs approval");
        List<Section> blocks = new ArrayList<>(List.of(markup("*" + headline + "*")));
        LINES.stream()
                .filter(line -> event.hasNonNull(line.getKey()))
                .forEach(line -> blocks.add(
                        plain(line.getValue() + ": " + event.path(line.getKey()).asString())));
        blocks.add(markup("<" + escape(event.path("console_url").asString()) + "|Open it in the console>"));
        return Optional.of(new SlackMessage(headline, blocks));
    }

    private static String subjectOf(JsonNode event) {
        if (event.has("batch_id")) {
            return "A payment run of "
                    + event.path("totals")
                            .valueStream()
                            .map(SlackMessage::moneyOf)
                            .collect(joining(" and ")) + " in "
                    + event.path("count").asInt() + " rows";
        }
        return (event.path("kind").asString().equals("refund") ? "A refund of " : "A payment of ") + moneyOf(event);
    }

    private static String moneyOf(JsonNode total) {
        return total.path("amount").asString() + " " + total.path("currency").asString();
    }

    private static Section markup(String text) {
        return new Section("section", new Text("mrkdwn", text, null));
    }

    private static Section plain(String text) {
        String line = text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+", " ");
        String shown = line.codePointCount(0, line.length()) > MAX_LINE
                ? line.substring(0, line.offsetByCodePoints(0, MAX_LINE)) + "..."
                : line;
        return new Section("section", new Text("plain_text", escape(shown), false));
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
