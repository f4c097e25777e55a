package dev.paymentagent.web;

/** The body of a request that has no API key. It is read under a deadline before the request reaches Spring. */
@FunctionalInterface
public interface BufferedBody {

    String ATTRIBUTE = "dev.paymentagent.bufferedBody";

    /** @throws UnreadableRequestException if the body was too large or too slow, or the service had no room to read it */
    byte[] bytes();
}
