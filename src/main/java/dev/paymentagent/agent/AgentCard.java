package dev.paymentagent.agent;

import static dev.paymentagent.agent.NoVerdictException.agentFailed;
import static dev.paymentagent.agent.NoVerdictException.requestRejected;

import dev.paymentagent.json.ForeignJson;
import dev.paymentagent.remote.HttpResult;
import dev.paymentagent.remote.HttpSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * The part of an A2A agent card that says where to call the agent.
 *
 * @param tenant empty when the card names none
 */
record AgentCard(URI endpoint, String tenant, Instant expires) {

    private static final Pattern MAX_AGE = Pattern.compile("max-age=([0-9]{1,18})");
    private static final long DEFAULT_SECONDS = 300;
    private static final long MAX_SECONDS = 3600;

    static URI addressFor(URI agent) {
        return agent.getRawPath().endsWith(".json") ? agent : HttpSettings.below(agent, "/.well-known/agent-card.json");
    }

    static AgentCard read(HttpResult.Reply reply, URI address, Instant now) {
        JsonNode card = ForeignJson.read(reply.body());
        JsonNode interfaces = card.path("supportedInterfaces");
        // Before version 1.0, a card had one url at its top and no list of interfaces.
        if (reply.status() == 200
                && interfaces.isMissingNode()
                && card.path("url").isString()) {
            throw requestRejected("unsupported_protocol");
        }
        if (reply.status() != 200 || !interfaces.isArray()) {
            throw agentFailed("bad_card");
        }
        JsonNode chosen = interfaces
                .valueStream()
                .filter(offer -> offer.path("protocolBinding").asString("").equals("JSONRPC"))
                .filter(offer -> offer.path("protocolVersion").asString("").matches("1\\.0(\\.[0-9]+)?"))
                .findFirst()
                .orElseThrow(() -> requestRejected("unsupported_protocol"));
        return new AgentCard(
                onOrigin(address, chosen.path("url").asString("")),
                chosen.path("tenant").asString(""),
                now.plusSeconds(secondsToKeep(reply)));
    }

    /** A card must not be able to send the payment, or our token, to anyone else. */
    private static URI onOrigin(URI origin, String url) {
        try {
            URI endpoint = new URI(url);
            if (origin.getScheme().equalsIgnoreCase(endpoint.getScheme())
                    && origin.getHost().equalsIgnoreCase(endpoint.getHost())
                    && port(origin) == port(endpoint)
                    && endpoint.getRawUserInfo() == null) {
                return endpoint;
            }
        } catch (URISyntaxException unreadable) {
            throw agentFailed("bad_card");
        }
        throw agentFailed("card_off_origin");
    }

    private static int port(URI url) {
        int usual = url.getScheme().equalsIgnoreCase("https") ? 443 : 80;
        return url.getPort() < 0 ? usual : url.getPort();
    }

    private static long secondsToKeep(HttpResult.Reply reply) {
        String control =
                String.join(",", reply.headers().allValues("cache-control")).toLowerCase(Locale.ROOT);
        if (control.contains("no-store") || control.contains("no-cache")) {
            return 0;
        }
        Matcher maxAge = MAX_AGE.matcher(control);
        return maxAge.find() ? Math.min(Long.parseLong(maxAge.group(1)), MAX_SECONDS) : DEFAULT_SECONDS;
    }
}
