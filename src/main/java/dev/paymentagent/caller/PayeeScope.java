package dev.paymentagent.caller;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.paymentagent.language.Identifiers;
import dev.paymentagent.payment.InvalidInputException;
import java.util.List;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** The payees that a caller may pay. In JSON it is {@code "*"} or a list of ids. */
@JsonDeserialize(using = PayeeScope.Reader.class)
public record PayeeScope(List<String> ids) {

    private static final String ANY = "*";
    private static final int MAX_IDS = 1000;
    public static final PayeeScope ALL = new PayeeScope(List.of(ANY));
    public static final PayeeScope NONE = new PayeeScope(List.of());

    public boolean isAll() {
        return ids.contains(ANY);
    }

    public boolean includes(String payeeId) {
        return isAll() || ids.contains(payeeId);
    }

    @JsonValue
    Object toJson() {
        return isAll() ? ANY : ids;
    }

    static final class Reader extends ValueDeserializer<PayeeScope> {
        @Override
        public PayeeScope deserialize(JsonParser parser, DeserializationContext context) {
            JsonNode given = parser.readValueAsTree();
            if (given.isString() && given.asString().strip().equals(ANY)) {
                return ALL;
            }
            if (!given.isArray()
                    || given.size() > MAX_IDS
                    || !given.valueStream().allMatch(JsonNode::isString)) {
                throw new InvalidInputException("must be \"*\", or an array of at most 1,000 payee ids");
            }
            return new PayeeScope(given.valueStream()
                    .map(id -> id.asString().strip())
                    .map(id -> id.equals(ANY) ? id : Identifiers.checked("ids", id))
                    .distinct()
                    .toList());
        }
    }
}
