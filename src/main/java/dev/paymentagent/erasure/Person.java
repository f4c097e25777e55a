package dev.paymentagent.erasure;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.database.Where;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Payee;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A payee or a customer, with the names, addresses and accounts by which a stored text may mention them. */
final class Person {

    /** Each has the name of its column in {@code payments}. */
    enum Kind {
        PAYEE,
        CUSTOMER
    }

    /** An initial would match too much. Two signs make a whole name in some scripts. */
    private static final Pattern TOO_SHORT = Pattern.compile("\\p{ASCII}{0,2}|.");

    /** A name must not be found inside a longer word, unless its script puts no spaces between words. */
    private static final String WORD_SIGN =
            "[\\p{L}\\p{N}&&[^\\p{IsIdeographic}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}]]";

    /** A status, an id or a currency. A name that is spelled like one must not spoil it. */
    private static final Pattern CODE = Pattern.compile("[a-z0-9_:.-]*|[A-Z]{3}");

    private static final Set<String> ID_FIELDS = Set.of("payee", "payee_id", "payees", "customer", "ids");
    private static final Set<String> TEXT_FIELDS = Set.of(
            "payee_name",
            "customer_name",
            "aliases",
            "holder",
            "account",
            "previous_account",
            "destination",
            "identifiers",
            "memo",
            "description",
            "words",
            "seller");

    private final Kind kind;
    private final List<String> ids;
    private final Pattern mention;
    private final Set<String> foldedWords;

    Person(Kind kind, List<String> ids, Collection<String> words) {
        this.kind = kind;
        this.ids = ids;
        this.foldedWords = words.stream()
                .filter(word -> !Labels.ERASED.equals(word))
                .map(Names::key)
                .collect(Collectors.toSet());
        String any = words.stream()
                .filter(word ->
                        !Labels.ERASED.equals(word) && !TOO_SHORT.matcher(word).matches())
                .flatMap(word -> Stream.of(word, Names.key(word)))
                .distinct()
                .sorted(Comparator.comparing(String::length).reversed())
                .map(Person::howeverSpaced)
                .collect(joining("|"));
        this.mention = Pattern.compile(
                any.isEmpty() ? "(?!)" : "(?<!" + WORD_SIGN + ")(?:" + any + ")(?!" + WORD_SIGN + ")",
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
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

    /** The text, with a mark in the place of each mention. */
    String blank(String text) {
        return mention.matcher(text).replaceAll(Labels.ERASED);
    }

    /** The same for every string of a JSON value. Ids and codes stay. */
    JsonNode blank(JsonNode json) {
        return blank("", json);
    }

    boolean isMentionedIn(JsonNode json) {
        return hasIdIn(json) || !blank(json).equals(json);
    }

    /** Whether any part of the value names this person as its payee or its customer. */
    boolean hasIdIn(JsonNode json) {
        return isEntry(json)
                || json.propertyStream()
                        .filter(field -> ID_FIELDS.contains(field.getKey())
                                && field.getKey().startsWith("payee") == (kind == Kind.PAYEE))
                        .flatMap(field -> field.getValue().isArray()
                                ? field.getValue().valueStream()
                                : Stream.of(field.getValue()))
                        .filter(JsonNode::isString)
                        .anyMatch(value ->
                                ids.contains(value.asString()) || foldedWords.contains(Names.key(value.asString())))
                || json.valueStream().anyMatch(this::hasIdIn);
    }

    private JsonNode blank(String field, JsonNode json) {
        if (json.isObject()) {
            ObjectNode copy = Json.MAPPER.createObjectNode();
            // A namesake keeps the shared name, so the person's own entry is recognised by its id.
            (isEntry(json) ? erasedPayee() : json).forEachEntry((name, value) -> copy.set(name, blank(name, value)));
            return copy;
        }
        if (json.isArray()) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(json.valueStream().map(value -> blank(field, value)).toList());
        }
        boolean text = json.isString()
                && (TEXT_FIELDS.contains(field)
                        || !CODE.matcher(json.asString()).matches());
        return text ? Json.MAPPER.stringNode(blank(json.asString())) : json;
    }

    private boolean isEntry(JsonNode json) {
        return kind == Kind.PAYEE
                && json.has("aliases")
                && ids.contains(json.path("id").asString(""));
    }

    private JsonNode erasedPayee() {
        return Json.MAPPER.valueToTree(new Payee(ids.get(0), Labels.ERASED, List.of(), Labels.ERASED));
    }

    /** An IBAN is often written in groups, and a name may be broken across lines. */
    private static String howeverSpaced(String word) {
        return word.matches("[A-Za-z]{2}\\d[A-Za-z\\d ]{6,}")
                ? String.join("\\h?", word.replace(" ", "").split(""))
                : Stream.of(word.split("\\s+")).map(Pattern::quote).collect(joining("[\\s\\h]+"));
    }
}
