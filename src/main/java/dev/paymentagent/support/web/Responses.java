package dev.paymentagent.support.web;

import dev.paymentagent.processing.Documents;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Json;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** Builds responses with their type already set, so that no Accept header can turn a payment's reply into an error. */
public final class Responses {

    private Responses() {}

    public static ResponseEntity<byte[]> ok(Object body) {
        return json(ResponseEntity.ok(), MediaType.APPLICATION_JSON, body);
    }

    /** For a request that may move money: 201 if it has, 202 if it yet may, 200 if it was a question. */
    public static ResponseEntity<byte[]> ofAttempt(PaymentResult reply, Documents documents) {
        int success = !reply.isFinal() ? 202 : reply.payment() != null ? 201 : 200;
        return of(reply, success, documents.reply(reply));
    }

    public static ResponseEntity<byte[]> ofChange(PaymentResult reply, Documents documents) {
        return of(reply, 200, documents.reply(reply));
    }

    public static ResponseEntity<byte[]> ofProblem(PaymentResult reply) {
        return of(reply, 500, Documents.problem(reply));
    }

    public static ResponseEntity<byte[]> json(ResponseEntity.BodyBuilder response, MediaType type, Object body) {
        return response.contentType(type).body(Json.MAPPER.writeValueAsBytes(body));
    }

    private static ResponseEntity<byte[]> of(PaymentResult reply, int successStatus, Object body) {
        ErrorCode code = reply.code();
        ResponseEntity.BodyBuilder response = ResponseEntity.status(code == null ? successStatus : code.httpStatus());
        if (code == null && reply.payment() != null) {
            response.header(HttpHeaders.LOCATION, "/payments/" + reply.payment().id());
        }
        if (code == ErrorCode.UNAUTHENTICATED) {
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
