package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.NodeTools;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;
import org.springframework.test.util.TestSocketUtils;

/** Signing in to the console on PostgreSQL through oidc-provider, by authorization code with PKCE. */
@ExtendWith(Chromium.class)
class SingleSignOnConsoleIT {
    private static final String JWT = "spring.security.oauth2.resourceserver.jwt.";

    private Process issuer;
    private TestService service;
    private Browser browser;
    private String home;

    // Started for each test, because a skip in @BeforeAll is not reported.
    @BeforeEach
    void start(Browser shared) throws IOException {
        browser = shared;
        int port = TestSocketUtils.findAvailableTcpPort();
        home = "http://127.0.0.1:" + port + "/";
        issuer = NodeTools.start("issuer.mjs", home);
        service = new TestService(TestService.all(TestService.caller("shop", "client"), new String[] {
            "server.port=" + port,
            "spring.datasource.url=" + TestDatabases.newPostgresUrl(),
            JWT + "issuer-uri=" + issuer.inputReader().readLine(),
            JWT + "audiences=" + home,
            "payments.sso.groups.approver=finance",
            "payments.sso.console.client-id=console",
            "payments.sso.console.parameters.resource=" + home
        }));
    }

    @AfterEach
    void stop() throws IOException {
        browser.driver().get("about:blank");
        if (issuer != null) {
            issuer.destroy();
        }
        if (service != null) {
            service.close();
        }
        assertThat(browser.loggedErrors()).isEmpty();
    }

    @Test
    void anApproverFollowsALinkSignsInAndApproves() {
        Client shop = service.client().as("shop-key");
        String id = shop.pay("1500").at("id");
        browser.open(home + "#/approvals/" + id);

        signInAs("finance-1");

        browser.click("Approve");
        browser.click("Approve and pay");
        browser.seesIn("dialog .verdict", "Charged");
        assertThat(browser.driver().getCurrentUrl()).isEqualTo(home + "#/approvals/" + id);
        assertThat(shop.get("/payments/" + id).at("review/by")).isEqualTo("sso:finance-1");
        assertThat(service.sandbox().status().charges()).isOne();
    }

    @Test
    void eachWayToFailIsExplainedAndAKeyStillWorks() {
        browser.open(home + "?code=made-up&state=made-up");
        browser.sees("That sign-in did not start in this tab");
        signInAs("nobody");
        browser.sees("The identity provider did not sign you in");
        signInAs("stranger");
        browser.sees("this service cannot use your token");

        browser.type("key", "shop-key", Keys.ENTER);

        browser.sees("Make a payment");
    }

    @Test
    void aCodeIsUselessWithAnotherVerifier() {
        browser.open(home);
        browser.sees("Sign in");
        browser.run("""
            const keep = Storage.prototype.setItem;
            Storage.prototype.setItem = function (name, value) {
              keep.call(this, name, JSON.stringify({ ...JSON.parse(value), verifier: "x".repeat(43) }));
            };""");

        signInAs("finance-1");

        browser.sees("The identity provider refused this sign-in");
    }

    @Test
    void aLinkInANewTabNeedsNoSecondSignInAndSigningOutEndsBoth() {
        browser.open(home);
        signInAs("finance-1");
        browser.seesIn("#bar", "sso:finance-1");
        String first = browser.driver().getWindowHandle();

        browser.driver().switchTo().newWindow(WindowType.TAB).get(home + "#/approvals");
        try {
            browser.sees("Nothing is waiting");
            browser.click("Sign out");
            browser.sees("Sign in with your identity provider");
        } finally {
            browser.driver().close();
            browser.driver().switchTo().window(first);
        }

        browser.sees("You were signed out in another tab");
    }

    private void signInAs(String person) {
        browser.click("Sign in with your identity provider");
        browser.click(person);
    }
}
