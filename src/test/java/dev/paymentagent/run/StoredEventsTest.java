package dev.paymentagent.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.RunEvent;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredEventsTest {

    /** The lengths lie on both sides of the size where compression starts, and of the buffers that it uses. */
    @ParameterizedTest
    @ValueSource(ints = {0, 200, 400, 3_000, 8_000, 200_000})
    void textOfAnyLengthComesBackUnchanged(int length) {
        String text = new String(new Random(length).ints(length, 0x20, 0xD7FF).toArray(), 0, length);

        StoredEvents stored =
                StoredEvents.of(List.of(RunEvent.outsideRun("note", Instant.EPOCH, Map.of("text", text))));

        assertThat(stored.compressed != null).isEqualTo(length >= 400);
        assertThat(stored.read().at("/0/data/text").asString()).isEqualTo(text);
    }
}
