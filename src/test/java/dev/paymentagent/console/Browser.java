package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.springframework.util.FileSystemUtils;

/** Drives a page, finding elements by their visible text. Each step waits for the page to update. */
record Browser(ChromeDriver driver, Path folder) implements AutoCloseable {

    /** Sets the clock of the pages that are loaded from now on. It then runs at the usual speed. */
    void setClock(Instant now) {
        String source = """
          {
            const RealDate = (window.RealDate ??= Date);
            const now = () => RealDate.now() + %d;
            window.Date = class extends RealDate {
              static now = now;
              constructor(...parts) { super(...(parts.length > 0 ? parts : [now()])); }
            };
          }""".formatted(Duration.between(Instant.now(), now).toMillis());
        driver.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", source));
    }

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
        eventually(() -> field(field).clear());
        field(field).sendKeys(keys);
    }

    /** The driver's click on an option leaves out the input event that a person's click sends. */
    void choose(String field, String value) {
        eventually(() -> field(field)
                .findElement(By.cssSelector("[value='" + value + "']"))
                .click());
        run("arguments[0].dispatchEvent(new Event('input', { bubbles: true }))", field(field));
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

    /** Checks that the element is drawn: it has a size, nothing covers it, and its picture is more than a background. */
    void paints(String selector) {
        eventually(() -> {
            WebElement element = find(selector);
            assertThat(run("""
   const element = arguments[0];
   element.scrollIntoView({ block: "center" });
   const box = element.getBoundingClientRect();
   return box.width > 8 && box.height > 8 && element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));""", element)).as(selector + " is in view").isEqualTo(true);
            BufferedImage picture = ImageIO.read(new ByteArrayInputStream(element.getScreenshotAs(OutputType.BYTES)));
            int[] middle = picture.getRGB(
                    0,
                    picture.getHeight() / 3,
                    picture.getWidth(),
                    picture.getHeight() / 3,
                    null,
                    0,
                    picture.getWidth());
            assertThat(IntStream.of(middle).distinct().count())
                    .as("The colours of " + selector)
                    .isGreaterThan(8);
        });
    }

    /** The reader's own time zone. An empty name ends it. */
    void moveTo(String zone) {
        driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", zone));
    }

    /** For a date field, whose keys depend on the browser's language. */
    void fill(String field, String value) {
        run(
                "arguments[0].value = arguments[1]; ['input', 'change'].forEach((type) => arguments[0].dispatchEvent(new Event(type, { bubbles: true })))",
                field(field),
                value);
    }

    /** Pastes a text into an element, or drops each text on it as a file. */
    void transfer(String how, String selector, String... texts) {
        run("""
  const [how, selector, texts] = arguments;
  const data = new DataTransfer();
  texts.forEach((text) => (how === "paste" ? data.setData("text/plain", text) : data.items.add(new File([text], "invoice.txt"))));
  const looks = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  document.querySelector(selector).dispatchEvent(how === "paste" ? new ClipboardEvent(how, looks) : new DragEvent(how, looks));""", how, selector, List.of(texts));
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
                .atMost(Duration.ofSeconds(Long.getLong("browser.patience", 30)))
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

    void reload() {
        driver.navigate().refresh();
    }

    void back() {
        driver.navigate().back();
    }

    void lacks(String... texts) {
        eventually(() -> assertThat(text("body")).doesNotContain(texts));
    }

    void tick(String label) {
        eventually(() -> driver.findElement(By.xpath("//label[normalize-space()='" + label + "']/input"))
                .click());
    }

    void expand(String summary) {
        eventually(() -> driver.findElement(By.xpath("//summary[starts-with(., '" + summary + "')]"))
                .click());
    }

    String value(String field) {
        return field(field).getDomProperty("value");
    }

    boolean isInView(String label) {
        return (Boolean) run(
                "const box = arguments[0].getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight",
                control(label));
    }

    private WebElement field(String name) {
        return driver.findElements(By.cssSelector("dialog[open] [name='" + name + "']")).stream()
                .findFirst()
                .orElseGet(() -> find("[name='" + name + "']"));
    }
}
