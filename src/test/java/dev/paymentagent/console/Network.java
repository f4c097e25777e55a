package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;

/** Loses and delays the page's requests and replies. What is late waits until the test releases it. */
record Network(Browser browser) {

    enum Fault {
        LOST_REQUEST,
        LOST_REPLY,
        LATE_REQUEST,
        LATE_REPLY
    }

    static final String CONFIRM = "POST /runs/[^/]+/answer";
    static final String PREVIEW = "POST .*/preview";
    static final String LOOK_UP = "GET (/runs/[^/]+/payment|/payments/pay_.*)";
    static final String ANY = ".*";

    /** @param pattern a regular expression for the method and the path */
    void cause(Fault fault, String pattern) {
        browser.run("""
                const rules = JSON.parse(sessionStorage.getItem("test.network")) ?? [];
                sessionStorage.setItem("test.network", JSON.stringify([{ fault: arguments[0], pattern: arguments[1] }, ...rules]));""", fault.name(), pattern);
    }

    /** Later requests work. What is already late stays so. */
    void mend() {
        browser.run("sessionStorage.removeItem('test.network')");
    }

    void awaitLate() {
        browser.eventually(() ->
                assertThat((Long) browser.run("return heldRequests.length")).isPositive());
    }

    void release() {
        end("resolve");
    }

    void loseWhatIsLate() {
        end("reject");
    }

    /** Waits for one more round trip, so that the page has dealt with the late reply when this returns. */
    private void end(String how) {
        awaitLate();
        mend();
        browser.run("""
                heldRequests.splice(0).forEach((held) => held[arguments[0]]());
                return fetch("/actuator/health").then(() => new Promise((done) => setTimeout(done, 200)));""", how);
    }
}
