package dev.paymentagent.web;

import dev.paymentagent.api.Documents;
import dev.paymentagent.cashier.Reply;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Json;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** Builds responses with their type already set, so that no Accept header can turn a payment's reply into an error. */
final class Responses {

    private Responses() {}

    static ResponseEntity<byte[]> ok(Object body) {
        return json(ResponseEntity.ok(), MediaType.APPLICATION_JSON, body);
    }

    /** For a request that may move money: 201 if it has, 202 if it yet may, 200 if it was a question. */
    static ResponseEntity<byte[]> ofAttempt(Reply reply, Documents documents) {
        int success = !reply.isFinal() ? 202 : reply.payment() != null ? 201 : 200;
        return of(reply, success, documents.reply(reply));
    }

    static ResponseEntity<byte[]> ofChange(Reply reply, Documents documents) {
        return of(reply, 200, documents.reply(reply));
    }

    static ResponseEntity<byte[]> ofProblem(Reply reply) {
        return of(reply, 500, Documents.problem(reply));
    }

    static ResponseEntity<byte[]> json(ResponseEntity.BodyBuilder response, MediaType type, Object body) {
        return response.contentType(type).body(Json.MAPPER.writeValueAsBytes(body));
    }

    private static ResponseEntity<byte[]> of(Reply reply, int successStatus, Object body) {
        Code code = reply.code();
        ResponseEntity.BodyBuilder response = ResponseEntity.status(code == null ? successStatus : code.httpStatus());
        if (code == null && reply.payment() != null) {
            response.header(HttpHeaders.LOCATION, "/payments/" + reply.payment().id());
        }
        if (code == Code.UNAUTHENTICATED) {
            response.header(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        if (reply.retryAfter() != null) {
            response.header(HttpHeaders.RETRY_AFTER, String.valueOf(Documents.wholeSeconds(reply.retryAfter())));
        }
        if (reply.repeated()) {
            response.header("Idempotent-Replayed", "true");
        }
        return json(response, code == null ? MediaType.APPLICATION_JSON : MediaType.APPLICATION_PROBLEM_JSON, body);
    }
}
