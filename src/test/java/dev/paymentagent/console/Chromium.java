package dev.paymentagent.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.springframework.core.io.ClassPathResource;

/** Gives tests one headless Chromium from PATH. Without one they skip, or fail under {@code -Drequire.tools=true}. */
final class Chromium implements ExecutionCondition, ParameterResolver {

    /** Silences Selenium's warning about DevTools. The field keeps the logger from being garbage collected. */
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private static final Optional<File> PROGRAM = onPath("chromium", "chromium-browser", "google-chrome");
    private static final Optional<File> DRIVER = onPath("chromedriver");
    private static final String REMEDY = "needs chromium and chromedriver on PATH (Debian: chromium, chromium-driver)";

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        if (PROGRAM.isPresent() && DRIVER.isPresent()) {
            return ConditionEvaluationResult.enabled("found " + PROGRAM.get());
        }
        if (Boolean.getBoolean("require.tools")) {
            throw new AssertionError(REMEDY);
        }
        // Maven shows how many tests were skipped, but not why.
        System.err.println("Skipping " + context.getDisplayName() + ": " + REMEDY);
        return ConditionEvaluationResult.disabled(REMEDY);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Browser.class;
    }

    @Override
    public Browser resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(Browser.class, type -> start(), Browser.class);
    }

    private static Browser start() {
        SELENIUM.setLevel(Level.SEVERE);
        try {
            Path folder = Files.createTempDirectory("chromium");
            ChromeOptions options = new ChromeOptions()
                    .setBinary(PROGRAM.orElseThrow())
                    .addArguments("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run")
                    .addArguments("--disable-quic", "--disable-background-networking", "--disable-sync")
                    .addArguments("--disable-component-update", "--user-data-dir=" + folder.resolve("profile"));
            if (System.getProperty("user.name").equals("root")) {
                options.addArguments("--no-sandbox");
            }
            options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING"));
            options.setExperimentalOption("prefs", Map.of("download.default_directory", folder.toString()));
            // Naming the driver keeps Selenium from running its manager, which would download one.
            ChromeDriverService driver = new ChromeDriverService.Builder()
                    .usingDriverExecutable(DRIVER.orElseThrow())
                    .withEnvironment(Map.of("TMPDIR", folder.toString(), "XDG_CONFIG_HOME", folder.toString()))
                    .build();
            ChromeDriver chrome = new ChromeDriver(driver, options);
            String faults = new ClassPathResource("console/network.js").getContentAsString(UTF_8);
            chrome.executeCdpCommand(
                    "Page.addScriptToEvaluateOnNewDocument",
                    Map.of("source", "if (location.protocol === 'http:' && window === top) {" + faults + "}"));
            return new Browser(chrome, folder);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Optional<File> onPath(String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(folder -> new File(folder, name)))
                .filter(File::canExecute)
                .findFirst();
    }
}
