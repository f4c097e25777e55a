package dev.paymentagent.benchmark;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** One HTTP/1.1 request or reply. It is read by hand because the load shares its cores with what it measures. */
record Message(String firstLine, String body, boolean closes) {

    static Message read(Lines in) throws IOException {
        String firstLine = in.line();
        int length = 0;
        boolean chunked = false;
        boolean closes = false;
        for (String header = in.line(); !header.isEmpty(); header = in.line()) {
            if (is(header, "content-length:")) {
                length = Integer.parseInt(
                        header.substring(header.indexOf(':') + 1).strip());
            }
            chunked |= is(header, "transfer-encoding: chunked");
            closes |= is(header, "connection: close");
        }
        return new Message(firstLine, chunked ? chunks(in) : in.text(length), closes);
    }

    static byte[] write(String head, String json) {
        return (head + "\r\nContent-Type: application/json\r\nContent-Length: " + json.length() + "\r\n\r\n" + json)
                .getBytes(StandardCharsets.US_ASCII);
    }

    int status() {
        return Integer.parseInt(firstLine, 9, 12, 10);
    }

    /** The text after the first {@code start}, up to {@code end} or the end of the body. Empty if there is none. */
    String between(String start, char end) {
        int from = body.indexOf(start);
        if (from < 0) {
            return "";
        }
        int to = body.indexOf(end, from + start.length());
        return body.substring(from + start.length(), to < 0 ? body.length() : to);
    }

    private static boolean is(String header, String start) {
        return header.regionMatches(true, 0, start, 0, start.length());
    }

    private static String chunks(Lines in) throws IOException {
        StringBuilder body = new StringBuilder();
        int size;
        do {
            size = Integer.parseInt(in.line(), 16);
            body.append(in.text(size));
            in.line();
        } while (size > 0);
        return body.toString();
    }

    /** A buffer that takes no lock for each byte. */
    static final class Lines {
        private final InputStream in;
        private final byte[] buffer = new byte[8192];
        private String unread = "";
        private int at;

        Lines(InputStream in) {
            this.in = in;
        }

        String line() throws IOException {
            while (unread.indexOf('\n', at) < 0) {
                fill();
            }
            return text(unread.indexOf('\n', at) + 1 - at).stripTrailing();
        }

        String text(int length) throws IOException {
            while (unread.length() - at < length) {
                fill();
            }
            at += length;
            return unread.substring(at - length, at);
        }

        private void fill() throws IOException {
            int count = in.read(buffer);
            if (count < 0) {
                throw new EOFException("The connection was closed");
            }
            unread = unread.substring(at).concat(new String(buffer, 0, count, StandardCharsets.ISO_8859_1));
            at = 0;
        }
    }
}
