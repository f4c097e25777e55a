package dev.paymentagent.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.StrictJson;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A file of cases: JSON Lines of instructions or packets, one packet, or a JSON array of either. */
public final class EvalFile {
    private static final int MAX_PROBLEMS = 10;

    /** Holds a sample or a recording. {@code place} is for people, such as "line 7 (rent-1)". */
    record Case(
            String place,
            @Nullable EvalCase sample,
            @Nullable Recording recording) {}

    private final String name;
    private final List<Case> cases = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    private EvalFile(String name) {
        this.name = name;
    }

    /** @throws InvalidInputException listing the bad lines by number */
    public static EvalFile read(String name, byte[] bytes) {
        EvalFile file = new EvalFile(name);
        String text = StrictJson.decode(name, bytes, UTF_8);
        List<String> lines = text.lines().toList();
        if (isOneDocument(lines)) {
            file.addDocument(text);
        } else {
            for (int i = 0; i < lines.size(); i++) {
                // Files that were joined end to end have a byte-order mark on later lines too.
                String line = lines.get(i).replaceFirst("^\uFEFF", "");
                if (!line.isBlank()) {
                    file.add("line " + (i + 1), () -> parseLine(line));
                }
            }
        }
        file.requireSound();
        return file;
    }

    String name() {
        return name;
    }

    List<Case> cases() {
        return cases;
    }

    /** The second line counts too, so that a packet below a stray line gets one error, and not one for every line. */
    private static boolean isOneDocument(List<String> lines) {
        return lines.stream()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .limit(2)
                .anyMatch(line -> line.equals("{") || line.startsWith("["));
    }

    private static JsonNode parseLine(String line) {
        try {
            return StrictJson.parse("it", line);
        } catch (InvalidInputException broken) {
            throw new InvalidInputException(requireNonNull(broken.getMessage()).replace("at line 1, ", "at "));
        }
    }

    private void addDocument(String text) {
        JsonNode document;
        try {
            document = StrictJson.parse("it", text);
        } catch (InvalidInputException broken) {
            throw new InvalidInputException(name + ": " + broken.getMessage());
        }
        if (!document.isArray()) {
            add("the document", () -> document);
            return;
        }
        for (int i = 0; i < document.size(); i++) {
            JsonNode item = document.get(i);
            add("item " + (i + 1), () -> item);
        }
    }

    private void add(String place, Supplier<JsonNode> parse) {
        try {
            JsonNode json = parse.get();
            boolean packet = json.has("format_version") || json.has("events");
            String id = json.path(packet ? "run_id" : "id").asString("");
            String named = id.isEmpty() ? place : place + " (" + RecordedValueReader.key(id) + ")";
            cases.add(packet ? new Case(named, null, Packet.read(json)) : new Case(named, EvalCase.read(json), null));
        } catch (InvalidInputException invalid) {
            problems.add(name + ", " + place + ": " + invalid.getMessage());
        }
    }

    private void requireSound() {
        if (!problems.isEmpty()) {
            int hidden = problems.size() - MAX_PROBLEMS;
            throw new InvalidInputException(
                    problems.stream().limit(MAX_PROBLEMS).collect(joining("\n"))
                            + (hidden > 0 ? "\nAnd " + hidden + " more." : ""));
        }
        RecordedValueReader.require(!cases.isEmpty(), name, "holds no instruction and no packet");
    }
}
