package dev.paymentagent.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * A small HTTP/1.1 server on loopback that can also hang, trickle and hang up. The JDK's own takes its socket options
 * and its limit on idle connections from JVM-wide properties, which whichever test runs first would fix.
 */
public final class LoopbackServer implements AutoCloseable {

    /** Header names are looked up in any letter case. */
    public record Request(String method, String path, Map<String, String> headers, String body) {}

    public enum Delivery {
        WHOLE,
        /** The headers, then a byte of the body every 50 ms. */
        TRICKLE,
        /** Nothing, until the client gives up. */
        HANG,
        /** The connection is closed with no reply. */
        DROP
    }

    public record Response(int status, Map<String, String> headers, String body, Duration delay, Delivery delivery) {

        public static Response of(int status, String body) {
            return new Response(status, Map.of(), body, Duration.ZERO, Delivery.WHOLE);
        }

        public Response header(String name, String value) {
            Map<String, String> more = new HashMap<>(headers);
            more.put(name, value);
            return new Response(status, more, body, delay, delivery);
        }

        public Response body(String other) {
            return new Response(status, headers, other, delay, delivery);
        }

        public Response after(Duration wait) {
            return new Response(status, headers, body, wait, delivery);
        }

        public Response by(Delivery way) {
            return new Response(status, headers, body, delay, way);
        }
    }

    private final ServerSocket listener;
    private final Function<Request, Response> handler;
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "loopback-server");
        thread.setDaemon(true);
        return thread;
    });

    public LoopbackServer(Function<Request, Response> handler) {
        this.handler = handler;
        try {
            this.listener = new ServerSocket(0, 4096, InetAddress.getByName("127.0.0.1"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(this::acceptAll);
    }

    /** With no trailing slash. */
    public String origin() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    @Override
    public void close() {
        try {
            listener.close();
            threads.shutdownNow();
            for (Socket connection : connections) {
                connection.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void acceptAll() {
        try {
            while (true) {
                Socket connection = listener.accept();
                connections.add(connection);
                threads.execute(() -> serve(connection));
            }
        } catch (IOException | RejectedExecutionException closed) {
            // close() was called.
        }
    }

    private void serve(Socket connection) {
        try (connection) {
            connection.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(connection.getInputStream());
            while (true) {
                Response response = handler.apply(read(in));
                TimeUnit.NANOSECONDS.sleep(response.delay().toNanos());
                if (response.delivery() == Delivery.HANG) {
                    in.transferTo(OutputStream.nullOutputStream());
                }
                if (response.delivery() == Delivery.HANG || response.delivery() == Delivery.DROP) {
                    return;
                }
                write(response, connection.getOutputStream());
            }
        } catch (IOException | InterruptedException gone) {
            // The client hung up, or close() was called.
        } finally {
            connections.remove(connection);
        }
    }

    private static Request read(InputStream in) throws IOException {
        String[] start = line(in).split(" ");
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
            String[] header = line.split(":", 2);
            headers.put(header[0], header[1].strip());
        }
        byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("Content-Length", "0")));
        return new Request(start[0], start[1], headers, new String(body, UTF_8));
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }

    private static void write(Response response, OutputStream out) throws IOException, InterruptedException {
        byte[] body = response.body().getBytes(UTF_8);
        StringBuilder head = new StringBuilder("HTTP/1.1 " + response.status() + " \r\n");
        response.headers().forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        if (!response.headers().containsKey("Content-Type")) {
            head.append("Content-Type: application/json\r\n");
        }
        head.append("Content-Length: " + body.length + "\r\n\r\n");
        if (response.delivery() == Delivery.WHOLE) {
            out.write((head + response.body()).getBytes(UTF_8));
            return;
        }
        out.write(head.toString().getBytes(UTF_8));
        for (byte next : body) {
            Thread.sleep(50);
            out.write(next);
        }
    }
}
