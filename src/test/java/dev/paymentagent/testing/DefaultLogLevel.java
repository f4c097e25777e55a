package dev.paymentagent.testing;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.system.CapturedOutput;

/** The log level is the JVM's, and other tests quieten it. A test that reads the log gets the level that users have. */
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
