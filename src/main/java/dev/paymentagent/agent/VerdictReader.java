package dev.paymentagent.agent;

import dev.paymentagent.decision.AgentReply;
import dev.paymentagent.decision.AgentReply.Verdict;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a verdict from data parts. Text parts are ignored, so nothing that an agent writes is passed on. */
final class VerdictReader {

    private static final int MAX_SCORE_DIGITS = 40;

    private VerdictReader() {}

    /** Empty unless there is a decision, every one is valid, and all agree. */
    static Optional<AgentReply> in(Iterable<JsonNode> artifactsOrMessages) {
        Set<Optional<AgentReply>> found = new HashSet<>();
        for (JsonNode holder : artifactsOrMessages) {
            for (JsonNode part : holder.path("parts")) {
                if (part.path("data").has("decision")) {
                    found.add(read(part.path("data")));
                }
            }
        }
        return found.size() == 1 ? found.iterator().next() : Optional.empty();
    }

    private static Optional<AgentReply> read(JsonNode data) {
        BigDecimal score = score(data.path("score"));
        return switch (data.path("decision").asString("")) {
            case "allow" -> Optional.of(new AgentReply(Verdict.ALLOW, score, null, null));
            case "deny" -> Optional.of(new AgentReply(Verdict.DENY, score, null, null));
            case "review" -> Optional.of(new AgentReply(Verdict.REVIEW, score, null, null));
            case "refer" ->
                Optional.of(data.path("to").asString(""))
                        .filter(RiskAgentSettings.NAME.asMatchPredicate())
                        .map(to -> new AgentReply(Verdict.REFER, score, to, null));
            default -> Optional.empty();
        };
    }

    /** The score only informs a reviewer, so an unusable one is dropped and the decision stands. */
    private static @Nullable BigDecimal score(JsonNode sent) {
        if (!sent.isNumber()) {
            return null;
        }
        BigDecimal score = sent.decimalValue();
        // Written out in full, 1e999999999 would exhaust the heap.
        return score.precision() + Math.abs((long) score.scale()) <= MAX_SCORE_DIGITS ? score : null;
    }
}
