package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** A service and a browser. Every test ends by checking that the page logged no error and broke no policy. */
@ExtendWith(Chromium.class)
abstract class AbstractConsoleTest extends AbstractServiceTest {

    Client client;
    Browser browser;

    @BeforeEach
    void connect(Browser shared) {
        client = service.client();
        browser = shared;
        browser.resize(1280, 900);
    }

    @AfterEach
    void leave() {
        browser.run("sessionStorage.clear()");
        browser.driver().get("about:blank");
        assertThat(browser.loggedErrors()).isEmpty();
    }

    void visit(String page) {
        browser.open(client.baseUrl() + "/#/" + page);
    }

    long charges() {
        return service.sandbox().status().charges();
    }
}
