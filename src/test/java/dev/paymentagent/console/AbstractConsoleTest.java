package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

/** A service and a browser. Every test ends by checking that the page logged no error and broke no policy. */
@ExtendWith(Chromium.class)
abstract class AbstractConsoleTest extends AbstractServiceTest {

    Client client;
    Browser browser;
    Network network;

    @BeforeEach
    void connect(Browser shared) {
        client = service.client();
        browser = shared;
        network = new Network(browser);
        browser.resize(1280, 900);
    }

    @AfterEach
    void leave() {
        browser.run("sessionStorage.clear()");
        browser.driver().get("about:blank");
        assertThat(browser.loggedErrors()).isEmpty();
    }

    void visit(String page) {
        browser.setClock(service.clock.instant());
        browser.open(client.baseUrl() + "/#/" + page);
    }

    long charges() {
        return service.sandbox().status().charges();
    }

    long refunds() {
        return service.sandbox().status().refunds();
    }

    /** Types an instruction into Try it, and has it read. */
    void say(String instruction) {
        browser.type("instruction", instruction, Keys.ENTER);
    }

    void addPayee(Client operator, String id, String name, String account, String... aliases) {
        assertThat(operator.put(
                                "/payees/" + id,
                                Json.write(Map.of("name", name, "account", account, "aliases", aliases)))
                        .status())
                .isLessThan(300);
    }

    Client as(String caller) {
        return client.as(caller + "-key");
    }

    void signIn(String caller, String page) {
        visit(page);
        browser.type("key", caller + "-key", Keys.ENTER);
        browser.seesIn("#bar", caller);
    }
}
