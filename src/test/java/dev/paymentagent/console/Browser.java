package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.springframework.util.FileSystemUtils;

/** Drives a page, finding elements by their visible text. Each step waits for the page to update. */
record Browser(ChromeDriver driver, Path folder) implements AutoCloseable {

    /** Loads a blank page first, so that only session storage remains from the previous page. */
    void open(String url) {
        driver.get("about:blank");
        driver.get(url);
    }

    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    void click(String label) {
        eventually(() -> control(label).click());
    }

    void doubleClick(String label) {
        eventually(() -> new Actions(driver)
                .click(control(label))
                .pause(Duration.ofMillis(150))
                .click()
                .perform());
    }

    void type(String field, CharSequence... keys) {
        eventually(() -> find("[name=" + field + "]").clear());
        find("[name=" + field + "]").sendKeys(keys);
    }

    void choose(String field, String value) {
        eventually(() -> find("[name=" + field + "] [value=" + value + "]").click());
    }

    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void tabTo(String name) {
        for (int presses = 0; presses < 40 && !focused().equals(name); presses++) {
            press(Keys.TAB);
        }
        assertThat(focused()).isEqualTo(name);
    }

    String focused() {
        return driver.switchTo().activeElement().getAccessibleName();
    }

    void sees(String... texts) {
        seesIn("body", texts);
    }

    void seesIn(String selector, String... texts) {
        eventually(() -> assertThat(text(selector)).contains(texts));
    }

    String text(String selector) {
        return String.valueOf(run("return document.querySelector(arguments[0])?.innerText", selector))
                .replaceAll("\\s+", " ");
    }

    List<String> buttons() {
        return driver.findElements(By.cssSelector("main button")).stream()
                .map(WebElement::getText)
                .toList();
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** The errors logged since the last call, apart from the API's refusals, which Chromium also logs. */
    List<String> loggedErrors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> message.contains("/console/")
                        || message.contains("favicon")
                        || !message.contains("the server responded with a status of"))
                .toList();
    }

    void eventually(ThrowingRunnable step) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(30))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step);
    }

    @Override
    public void close() throws IOException {
        driver.quit();
        FileSystemUtils.deleteRecursively(folder);
    }

    /** An open dialog is modal, so the search stays inside it. */
    private WebElement control(String label) {
        String scope = driver.findElements(By.cssSelector("dialog[open]")).isEmpty() ? "" : "//dialog";
        return driver.findElement(By.xpath(scope
                + "//*[self::button or self::a][normalize-space()='%1$s' or @aria-label='%1$s']".formatted(label)));
    }
}
