package dev.paymentagent.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeAgent.Reply;
import dev.paymentagent.json.Json;
import dev.paymentagent.remote.LoopbackServer.Request;
import dev.paymentagent.remote.LoopbackServer.Response;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentCardTest extends AgentFixture {

    private final Response card = FakeAgent.card(agent.url() + "/rpc");

    @ParameterizedTest
    @CsvSource({"'public, max-age=60', 60", "public, 300", "max-age=999999999999, 3600"})
    void isKeptAsLongAsItsHeadersSay(String cacheControl, long seconds) {
        agent.cards(card.header("Cache-Control", cacheControl));
        RiskAgentClient agents = agents();

        agents.ask(call("dana", PATIENT));
        clock.advance(Duration.ofSeconds(seconds - 1));
        agents.ask(call("dana", PATIENT));
        assertThat(agent.cardFetches()).isOne();

        clock.advance(Duration.ofSeconds(1));
        agents.ask(call("dana", PATIENT));
        assertThat(agent.cardFetches()).isEqualTo(2);
    }

    @Test
    void isFetchedAgainWhenTheEndpointHasGone() {
        agent.cards(card, FakeAgent.card(agent.url() + "/moved")).then(Reply.raw(404, ""), Reply.allow());
        RiskAgentClient agents = agents();

        agents.ask(call("dana", PATIENT));

        assertThat(agents.ask(call("dana", PATIENT))).isEqualTo(ALLOWED);
        assertThat(agent.httpRequests()).extracting(Request::path).endsWith("/moved");
    }

    @Test
    void ofVersionZeroPointThreeIsAnUnsupportedProtocolAndNoOutage() {
        agent.cards(Response.of(
                200,
                Json.write(Map.of(
                        "name",
                        "risk",
                        "protocolVersion",
                        "0.3.0",
                        "url",
                        agent.url() + "/rpc",
                        "preferredTransport",
                        "JSONRPC"))));

        assertThat(ask()).isEqualTo(noVerdict("unsupported_protocol"));
        assertThat(agent.count()).isZero();
    }

    @Test
    void isTriedThreeTimes() {
        Response down = Response.of(503, "");
        agent.cards(down, down, down, down, down, card);

        assertThat(ask()).isEqualTo(failed("server_error"));
        assertThat(agent.cardFetches()).isEqualTo(3);
        assertThat(ask()).isEqualTo(ALLOWED);
    }

    @ParameterizedTest
    @CsvSource({"/, /.well-known/agent-card.json", "/risk, /risk/.well-known/agent-card.json", "/a.json, /a.json"})
    void isFoundBelowTheConfiguredAddress(String configured, String fetched) {
        settings.setProperty("payments.agents.risk.url", agent.url() + configured);

        ask();

        assertThat(agent.httpRequests().get(0).path()).isEqualTo(fetched);
    }

    @Test
    void picksTheFirstUsableInterfaceAndRepeatsItsTenant() {
        agent.cards(Response.of(200, """
                {"supportedInterfaces":[
                 {"url":"%1$s/grpc","protocolBinding":"GRPC","protocolVersion":"1.0"},
                 {"url":"%1$s/old","protocolBinding":"JSONRPC","protocolVersion":"0.3"},
                 {"url":"%1$s/new","protocolBinding":"JSONRPC","protocolVersion":"1.0","tenant":"eu"}]}""".formatted(agent.url())));

        assertThat(ask()).isEqualTo(ALLOWED);
        assertThat(agent.httpRequests().get(1).path()).isEqualTo("/new");
        assertThat(agent.params("SendMessage").get(0).get("tenant").asString()).isEqualTo("eu");
    }

    @Test
    void anUnusableCardGetsNoPayment() {
        agent.cards(Response.of(200, "<html>"), Response.of(404, ""), Response.of(200, "{\"supportedInterfaces\":[]}"));

        assertThat(List.of(ask(), ask(), ask()))
                .containsExactly(failed("bad_card"), failed("bad_card"), noVerdict("unsupported_protocol"));
        assertThat(agent.count()).isZero();
    }

    @Test
    void neitherACardNorARedirectLeadsOffTheOrigin() {
        try (FakeAgent other = new FakeAgent()) {
            Response redirect = Response.of(307, "").header("Location", other.url() + "/rpc");
            for (String url : List.of(
                    other.url(),
                    agent.url().replace("http", "https"),
                    agent.url().replace("127.0.0.1", "localhost"),
                    "/rpc")) {
                agent.cards(FakeAgent.card(url));
                assertThat(ask()).isEqualTo(failed("card_off_origin"));
            }
            agent.cards(redirect, card).then(call -> redirect);

            assertThat(List.of(ask(), ask())).containsOnly(failed("redirect"));
            assertThat(other.httpRequests()).isEmpty();
        }
    }
}
