package dev.paymentagent.agent;

import dev.paymentagent.decision.ModelReply.Cause;
import dev.paymentagent.decision.ModelReply.Failure;
import dev.paymentagent.remote.HttpResult;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Finds the error in a model server's reply, even under status 200, and describes it without quoting the server. */
record ServerErrors(ModelServer.SettingNames settings) {

    private static final Set<String> QUOTA_CODES = Set.of("insufficient_quota", "billing_hard_limit_reached");
    private static final Set<String> FILTER_CODES =
            Set.of("content_filter", "content_policy_violation", "invalid_prompt");
    static final Failure FILTERED =
            new Failure(Cause.FILTERED, "The model or its content filter refused the text.", null);

    @Nullable
    Failure findIn(HttpResult.Reply reply, JsonNode json) {
        // Gemini wraps an error in a list.
        JsonNode body = json.isArray() ? json.path(0) : json;
        if (reply.status() / 100 != 2) {
            return classify(reply.status(), body.hasNonNull("error") ? body.path("error") : body, reply);
        }
        JsonNode choice = body.path("choices").path(0);
        for (JsonNode holder : List.of(body, choice)) {
            if (holder.hasNonNull("error")) {
                return classify(innerStatus(holder.path("error")), holder.path("error"), reply);
            }
        }
        String finish = choice.path("finish_reason").asString("");
        String refusal = choice.path("message").path("refusal").asString("");
        if (finish.startsWith("content_filter") || !refusal.isBlank()) {
            return FILTERED;
        }
        return finish.equals("error") ? classify(500, choice, reply) : null;
    }

    private static int innerStatus(JsonNode error) {
        String code = error.path("code").asString("");
        if (code.matches("[45][0-9][0-9]")) {
            return Integer.parseInt(code);
        }
        return switch (code) {
            case "rate_limit_exceeded" -> 429;
            case "invalid_api_key" -> 401;
            default -> error.path("type").asString("").equals("invalid_request_error") ? 400 : 500;
        };
    }

    private Failure classify(int status, JsonNode error, HttpResult.Reply reply) {
        // Only codes are trusted here. Some vendors write "quota exceeded" for a limit that lasts one second.
        String code = error.path("code").asString("");
        if (status == 402
                || QUOTA_CODES.contains(code)
                || QUOTA_CODES.contains(error.path("type").asString(""))) {
            return new Failure(Cause.QUOTA, "The model account is out of quota. Add credit or raise its limit.", null);
        }
        if (FILTER_CODES.contains(code) || error.path("metadata").has("flagged_input")) {
            return FILTERED;
        }
        if (code.equals("tool_use_failed")) {
            return new Failure(Cause.MALFORMED, "The model wrote a tool call that its server could not read.", null);
        }
        if (status == 401 || status == 403) {
            return new Failure(
                    Cause.UNAUTHORIZED, "The model server refused the key. Check " + settings.apiKey() + ".", null);
        }
        if (status == 429) {
            return new Failure(Cause.RATE_LIMITED, "The model server is limiting our rate.", reply.retryAfter());
        }
        if (status == 408 || status >= 500) {
            return new Failure(
                    Cause.SERVER_ERROR, "The model server failed with status " + status + ".", reply.retryAfter());
        }
        return new Failure(
                Cause.MISCONFIGURED,
                "The model server rejected the request with status " + status + ". " + remedy(status, error),
                null);
    }

    /** Chooses advice by keywords in the server's message. The message itself is never shown. */
    private String remedy(int status, JsonNode error) {
        String said = error.toString().toLowerCase(Locale.ROOT);
        if (status < 400) {
            return "Redirects are not followed: set " + settings.baseUrl() + " to the final address.";
        }
        // Anthropic and Gemini give these two as a plain 400.
        if (said.contains("credit balance")) {
            return "The model account has no credit left. Add some.";
        }
        if (said.contains("api key") || said.contains("api_key")) {
            return "The key is wrong or has expired. Check " + settings.apiKey() + ".";
        }
        if (said.contains("model_not_found") || said.contains("deprecated")) {
            return "The model is unknown or has been retired. Set " + settings.model()
                    + " to one that this server has.";
        }
        if (said.contains("v1/responses")) {
            return "Set " + settings.api() + " to responses, or set " + settings.reasoningEffort()
                    + " to none if the model allows it.";
        }
        if (said.contains("reasoning_effort") || said.contains("reasoning.effort")) {
            return "Set " + settings.reasoningEffort()
                    + " to none, which some models need for tools, or to an empty value if the model does not reason.";
        }
        if (said.contains("max_tokens") || said.contains("max_completion_tokens")) {
            return "Set " + settings.tokenLimitField()
                    + " to the name that this server takes: max_completion_tokens or max_tokens.";
        }
        if (said.contains("temperature")) {
            return "Unset spring.ai.openai.chat.temperature.";
        }
        if (said.contains("tool")) {
            return "Turn on tool calling in the server, or set " + settings.model() + " to a model that has it.";
        }
        return "Check " + settings.baseUrl() + " and " + settings.model()
                + (status == 404 ? ", and " + settings.api() + "." : ".");
    }
}
