package dev.paymentagent.story;

import dev.paymentagent.testing.Response;
import org.junit.jupiter.api.BeforeEach;

/** Each test starts with two bank payments in one file. */
abstract class AbstractExportedFileTest extends AbstractBankTest {
    Response first;
    Response second;
    String file;

    @BeforeEach
    void exportTwo() {
        first = order("nord", "100", "1");
        second = order("sud", "20.50", "2");
        file = export();
    }
}
