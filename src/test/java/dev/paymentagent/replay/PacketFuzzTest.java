package dev.paymentagent.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.InvalidInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Assertions;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A mangled packet either replays or is refused with a clear error. Anything else that is thrown fails the test. */
class PacketFuzzTest {
    private static final List<String> PACKETS = packets();
    private static final Packet.RunRow ROW = new Packet.RunRow(null, "succeeded", null, Instant.EPOCH);
    private static final List<JsonNode> ODD =
            Json.MAPPER.readTree("""
            [null, "", " ", "x", "XXX", "JPY", "task", "decision", "model_call", "refund", "refer", "timeout", "enforce",
             0, -1, 1, 0.001, 2147483647, -2147483648, 9223372036854775807, 99999999999999999999, 1e999999999,
             "1e-999999999", "PT0S", "PT-5S", "PT2562047788015215H", "+1000000000-12-31T23:59:59Z",
             true, false, [], [null], [[]], ["x"], [{}], {}, {"a":null}, "\\u0000", "%s%n"]""").valueStream().toList();

    @Property(tries = 2000, seed = "5")
    void withValuesRemovedReplacedOrMoved(@ForAll long seed, @ForAll @IntRange(min = 1, max = 3) int edits) {
        Random random = new Random(seed);
        JsonNode packet = Json.MAPPER.readTree(pick(PACKETS, random));
        for (int i = 0; i < edits; i++) {
            List<JsonNode> containers = new ArrayList<>(List.of(packet));
            collect(packet.path("events"), containers);
            collect(packet.path("policies"), containers);
            JsonNode replacement = random.nextInt(6) == 0 ? pick(containers, random) : pick(ODD, random);
            edit(pick(containers, random), random.nextInt(5) == 0 ? null : replacement.deepCopy(), random);
        }
        replayOrRefuse(Json.MAPPER.writeValueAsBytes(packet));
        Statistics.coverage(replayed -> replayed.check(true).count(count -> count >= 300));
    }

    @Property(tries = 500, seed = "5")
    void withBytesChangedOrCutOff(@ForAll long seed, @ForAll @Size(max = 3) byte[] noise) {
        Random random = new Random(seed);
        byte[] bytes = pick(PACKETS, random).getBytes(UTF_8);
        for (byte one : noise) {
            bytes[random.nextInt(bytes.length)] = one;
        }
        replayOrRefuse(noise.length == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes);
        Statistics.coverage(replayed -> replayed.check(true).count(count -> count >= 10));
    }

    @Example
    void theErrorNamesThePlace() {
        assertThat(refusal("", "format_version", "2")).startsWith("format_version must be 1");
        assertThat(refusal("", "policies", "{}")).matches("policies\\.policy_\\w+ must be an object");
        assertThat(refusal("", "events", "[]")).isEqualTo("events must hold a task and its decision");
        assertThat(refusal("/events/0", "version", "2")).startsWith("events[0].version must be 1");
        assertThat(refusal("/events/0/data/request", "caller", "null"))
                .isEqualTo("events[0].data.request.caller is required");
        assertThat(refusal("/events/0/data", "preview", "[]")).isEqualTo("events[0].data.preview has the wrong form");
    }

    @Example
    void aPaymentThatNoLedgerCouldHoldIsRefused() {
        JsonNode packet = BrakePacketsTest.saved("policy:refundable");
        ((ObjectNode) packet.get("events").findValue("matches").get(0)).put("amount", "0.001");

        assertThatThrownBy(() -> Packet.read(packet))
                .hasMessageContaining("answer.matches[0]: amount has too many decimals");
    }

    private static String refusal(String pointer, String field, String value) {
        JsonNode packet = BrakePacketsTest.saved("loop:spin");
        ((ObjectNode) packet.at(pointer)).set(field, Json.MAPPER.readTree(value));
        return Assertions.assertThrows(InvalidInputException.class, () -> Packet.read(packet))
                .getMessage();
    }

    private static void replayOrRefuse(byte[] bytes) {
        EvalFile file;
        try {
            file = EvalFile.read("mangled.json", bytes);
        } catch (InvalidInputException refused) {
            assertThat(refused.getMessage()).startsWith("mangled.json").doesNotContain("Exception", "jackson");
            Statistics.collect(false);
            return;
        }
        Statistics.collect(true);
        Recording recording = (Recording) file.entries().get(0).content();
        assertThat(Replays.deterministic(recording))
                .isEqualTo(Replays.deterministic(Packet.read(Json.MAPPER.valueToTree(Packet.of(recording, ROW)))));
    }

    private static void edit(JsonNode container, JsonNode replacement, Random random) {
        if (container instanceof ObjectNode object) {
            String name = pick(List.copyOf(object.propertyNames()), random);
            object.remove(name);
            Optional.ofNullable(replacement).ifPresent(value -> object.set(name, value));
        } else if (container instanceof ArrayNode array) {
            int index = random.nextInt(array.size());
            array.remove(index);
            Optional.ofNullable(replacement).ifPresent(value -> array.insert(index, value));
        }
    }

    private static void collect(JsonNode node, List<JsonNode> containers) {
        if (!node.isEmpty()) {
            containers.add(node);
            node.forEach(child -> collect(child, containers));
        }
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> packets() {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> files = Files.list(BrakePacketsTest.FOLDER)) {
            for (Path file : files.sorted().toList()) {
                texts.add(Files.readString(file));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return texts;
    }
}
