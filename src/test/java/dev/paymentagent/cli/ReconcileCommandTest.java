package dev.paymentagent.cli;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.payment.InvalidInputException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReconcileCommandTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --import=yes                      | --import takes no value
            --imprt                           | reconcile does not take '--imprt'
            --from                            | --from must be like
            --to 03/01/2026                   | --to must be like
            --from=2026-03-02 --to=2026-03-01 | --from must be before --to
            """)
    void aMistypedOptionIsRefusedBeforeAnythingStarts(String words, String message) {
        assertThatThrownBy(() -> ReconcileCommand.run(Object.class, List.of(words.split(" ")), System.out))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith(message);
    }
}
