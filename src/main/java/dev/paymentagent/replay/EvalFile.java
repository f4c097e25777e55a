package dev.paymentagent.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.json.StrictJson;
import dev.paymentagent.payment.InvalidInputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** A file of evaluation cases. It is JSON Lines, a JSON array, or one packet. */
public record EvalFile(String name, List<Entry> entries) {

    private static final int MAX_PROBLEMS = 10;

    /** @param place where the case stands, such as "line 7 (rent-1)" */
    record Entry(String place, EvalCase content) {}

    /** @throws InvalidInputException listing the bad lines by number */
    public static EvalFile read(String name, byte[] bytes) {
        List<Entry> entries = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        itemsIn(name, StrictJson.decode(name, bytes, UTF_8)).forEach((place, item) -> {
            try {
                entries.add(entry(place, item.get()));
            } catch (InvalidInputException invalid) {
                problems.add(name + ", " + place + ": " + invalid.getMessage());
            }
        });
        if (!problems.isEmpty()) {
            int hidden = problems.size() - MAX_PROBLEMS;
            throw new InvalidInputException(
                    problems.stream().limit(MAX_PROBLEMS).collect(joining("\n"))
                            + (hidden > 0 ? "\nAnd " + hidden + " more." : ""));
        }
        RecordedValues.require(!entries.isEmpty(), name, "holds no instruction and no packet");
        return new EvalFile(name, entries);
    }

    /** The JSON of each case, by its place. Lines are parsed one at a time, so that every bad line can be reported. */
    private static Map<String, Supplier<JsonNode>> itemsIn(String name, String text) {
        Map<String, Supplier<JsonNode>> items = new LinkedHashMap<>();
        if (isOneDocument(text)) {
            JsonNode document = StrictJson.parseFile(name + ": it", text);
            if (!document.isArray()) {
                return Map.of("the document", () -> document);
            }
            document.forEach(item -> items.put("item " + (items.size() + 1), () -> item));
            return items;
        }
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            // Files that were concatenated have a byte-order mark on later lines too.
            String line = lines.get(i).replaceFirst("^\uFEFF", "");
            if (!line.isBlank()) {
                items.put("line " + (i + 1), () -> parseLine(line));
            }
        }
        return items;
    }

    /** The second line counts too, so that a packet below a stray line gets one error, and not one for every line. */
    private static boolean isOneDocument(String text) {
        return text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .limit(2)
                .anyMatch(line -> line.equals("{") || line.startsWith("["));
    }

    private static JsonNode parseLine(String line) {
        try {
            return StrictJson.parseFile("it", line);
        } catch (InvalidInputException broken) {
            throw new InvalidInputException(requireNonNull(broken.getMessage()).replace("at line 1, ", "at "));
        }
    }

    private static Entry entry(String place, JsonNode json) {
        boolean packet = json.has("format_version") || json.has("events");
        String id = json.path(packet ? "run_id" : "id").asString("");
        return new Entry(
                id.isEmpty() ? place : place + " (" + StrictJson.printable(id) + ")",
                packet ? Packet.read(json) : LabelledText.read(json));
    }
}
