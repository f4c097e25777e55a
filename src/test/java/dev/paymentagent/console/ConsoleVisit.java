package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** A service and a browser. Every test ends by checking that the page logged no error and broke no policy. */
@ExtendWith(Chromium.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConsoleVisit {

    TestService service;
    Client client;
    Browser browser;

    abstract String[] settings();

    @BeforeAll
    void start(Browser shared) {
        browser = shared;
        service = new TestService(settings());
        client = service.client();
    }

    @AfterAll
    void stop() throws IOException {
        if (service != null) {
            service.close();
        }
    }

    @BeforeEach
    void reset() {
        service.reset();
        browser.resize(1280, 900);
    }

    @AfterEach
    void leave() {
        browser.run("sessionStorage.clear()");
        browser.driver().get("about:blank");
        assertThat(browser.complaints()).isEmpty();
    }

    void visit(String page) {
        browser.open(client.baseUrl() + "/#/" + page);
    }

    long charges() {
        return service.sandbox().status().charges();
    }
}
