package dev.paymentagent.testing;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.system.CapturedOutput;

/** Sets the log level to INFO for a test that reads the log. Other tests in the same JVM may have raised it. */
public final class DefaultLogLevel implements BeforeEachCallback, AfterEachCallback {

    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private Level before;

    @Override
    public void beforeEach(ExtensionContext test) {
        before = root.getLevel();
        if (List.of(test.getRequiredTestMethod().getParameterTypes()).contains(CapturedOutput.class)) {
            root.setLevel(Level.INFO);
        }
    }

    @Override
    public void afterEach(ExtensionContext test) {
        root.setLevel(before);
    }
}
