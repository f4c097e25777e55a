package dev.paymentagent.erasure;

import dev.paymentagent.database.Where;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Payee;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A payee or a customer, and how a stored record may refer to them. */
final class Person {

    /** Each has the name of its column in {@code payments}. */
    enum Kind {
        PAYEE,
        CUSTOMER
    }

    /** A status, a kind or a currency. A name that is spelled like one must not spoil it. */
    private static final Pattern CODE = Pattern.compile("[a-z0-9_:.-]*|[A-Z]{3}");

    private static final Set<String> ID_FIELDS = Set.of("payee", "payee_id", "payees", "customer", "ids");

    /** These say who is paid and which debt. A change to one could pay a debt twice. */
    private static final Set<String> KEPT_FIELDS =
            Set.of("id", "caller", "callers", "reference", "invoice_number", "number", "order");

    /** These hold someone's words, even where a value looks like a code. */
    private static final Set<String> TEXT_FIELDS = Set.of(
            "payee_name",
            "customer_name",
            "account",
            "previous_account",
            "destination",
            "memo",
            "description",
            "words",
            "seller",
            "metadata");

    private final Kind kind;
    private final List<String> ids;
    private final Set<String> nameKeys;
    private final Mentions all;
    private final Mentions unmistakable;

    /**
     * @param words every name, address and account that the person has had
     * @param unmistakable those of them that can only mean this person, even in someone else's record
     */
    Person(Kind kind, List<String> ids, Collection<String> words, Collection<String> unmistakable) {
        this.kind = kind;
        this.ids = ids;
        this.nameKeys = words.stream().map(Names::key).collect(Collectors.toSet());
        this.all = new Mentions(words);
        this.unmistakable = new Mentions(unmistakable);
    }

    Kind kind() {
        return kind;
    }

    List<String> ids() {
        return ids;
    }

    /** The condition on a payment that it is this person's. */
    Where payments() {
        return new Where().andIn(EnumNames.of(kind), ids);
    }

    /** For a text that is known to be about this person. */
    Mentions inOwnText() {
        return all;
    }

    boolean isNamedIn(String anyonesText) {
        return unmistakable.areIn(anyonesText);
    }

    /** For a text that may be anyone's. */
    String blank(String text) {
        return unmistakable.blank(text);
    }

    /** The same for every string of a JSON value. Ids, labels and codes stay. */
    JsonNode blank(JsonNode json) {
        return blank(json, false);
    }

    /** For a value whose names and strings are all someone's words, as metadata is. */
    JsonNode blankWords(JsonNode json) {
        return blank(json, true);
    }

    boolean isMentionedIn(JsonNode json) {
        return isPartyTo(json) || !blank(json).equals(json);
    }

    /** Whether any part of the value has this person as its payee or its customer. */
    boolean isPartyTo(JsonNode json) {
        return isOwnEntry(json)
                || json.propertyStream()
                        .filter(field -> ID_FIELDS.contains(field.getKey())
                                && field.getKey().startsWith("payee") == (kind == Kind.PAYEE))
                        .flatMap(field -> field.getValue().isArray()
                                ? field.getValue().valueStream()
                                : Stream.of(field.getValue()))
                        .filter(JsonNode::isString)
                        .anyMatch(value -> ids.contains(value.asString()) || isUnmistakableName(value.asString()))
                || json.valueStream().anyMatch(this::isPartyTo);
    }

    /** Whether the value has another payee's entry, or is confined to another customer. A customer's own request may name any payee. */
    boolean isAboutOthers(JsonNode json) {
        if (kind == Kind.CUSTOMER && isPartyTo(json)) {
            return false;
        }
        return json.findParents("aliases").stream().anyMatch(entry -> !isOwnEntry(entry))
                || (json.findValue("scope") != null
                        && json.findParents("aliases").isEmpty());
    }

    private boolean isUnmistakableName(String value) {
        return nameKeys.contains(Names.key(value)) && unmistakable.areIn(value);
    }

    private boolean isOwnEntry(JsonNode json) {
        return kind == Kind.PAYEE
                && json.has("aliases")
                && ids.contains(json.path("id").asString(""));
    }

    private JsonNode blank(JsonNode json, boolean isText) {
        if (json.has("aliases")) {
            return isOwnEntry(json)
                    ? Json.MAPPER.valueToTree(new Payee(ids.get(0), Labels.ERASED, List.of(), Labels.ERASED))
                    : json;
        }
        if (json.isObject()) {
            ObjectNode copy = Json.MAPPER.createObjectNode();
            json.forEachEntry((name, value) -> {
                boolean kept = !isText && !value.isObject() && (KEPT_FIELDS.contains(name) || ID_FIELDS.contains(name));
                copy.set(
                        isText ? blank(name) : name, kept ? value : blank(value, isText || TEXT_FIELDS.contains(name)));
            });
            return copy;
        }
        if (json.isArray()) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(json.valueStream()
                            .map(value -> blank(value, isText))
                            .toList());
        }
        return json.isString() && (isText || !CODE.matcher(json.asString()).matches())
                ? Json.MAPPER.stringNode(blank(json.asString()))
                : json;
    }
}
