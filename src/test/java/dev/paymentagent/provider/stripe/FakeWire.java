package dev.paymentagent.provider.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Just enough HTTP/1.1 on plain sockets, since a real server will not drop, trickle or vanish on request. */
final class FakeWire implements AutoCloseable {

    private final Function<FakeRequest, FakeReply> handler;
    private final Set<Socket> connections = new HashSet<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "fake-stripe");
        thread.setDaemon(true);
        return thread;
    });
    private ServerSocket listener;
    private CompletableFuture<Void> accepting;
    private int port;

    FakeWire(Function<FakeRequest, FakeReply> handler) {
        this.handler = handler;
    }

    synchronized int port() {
        return port;
    }

    synchronized void listen() {
        if (listener != null && !listener.isClosed()) {
            return;
        }
        try {
            ServerSocket socket = new ServerSocket();
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress("127.0.0.1", port), 1024);
            port = socket.getLocalPort();
            listener = socket;
            accepting = CompletableFuture.runAsync(() -> accept(socket), threads);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    synchronized void stopListening() {
        closeQuietly(listener);
        // The port is only free once the thread has left accept().
        accepting.join();
        synchronized (connections) {
            connections.forEach(FakeWire::closeQuietly);
        }
    }

    @Override
    public void close() {
        stopListening();
        threads.shutdownNow();
    }

    private void accept(ServerSocket socket) {
        try {
            while (true) {
                Socket connection = socket.accept();
                synchronized (connections) {
                    connections.add(connection);
                }
                threads.execute(() -> converse(connection));
            }
        } catch (IOException stopped) {
            closeQuietly(socket);
        }
    }

    private void converse(Socket connection) {
        try (connection) {
            connection.setTcpNoDelay(true);
            // Latin-1 keeps one character for each byte, and forms are ASCII.
            var in =
                    new BufferedReader(new InputStreamReader(connection.getInputStream(), StandardCharsets.ISO_8859_1));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (!send(handler.apply(read(line, in)), connection.getOutputStream())) {
                    return;
                }
            }
        } catch (IOException | InterruptedException | CancellationException overEarly) {
            closeQuietly(connection);
        } finally {
            synchronized (connections) {
                connections.remove(connection);
            }
        }
    }

    private static FakeRequest read(String requestLine, BufferedReader in) throws IOException {
        Map<String, String> headers = new TreeMap<>();
        for (String line = in.readLine(); !"".equals(line); line = in.readLine()) {
            if (line == null) {
                throw new EOFException();
            }
            String[] header = line.split(":", 2);
            headers.put(header[0].toLowerCase(Locale.ROOT), header[1].strip());
        }
        char[] body = new char[Integer.parseInt(headers.getOrDefault("content-length", "0"))];
        for (int filled = 0; filled < body.length; ) {
            int count = in.read(body, filled, body.length - filled);
            if (count < 0) {
                throw new EOFException();
            }
            filled += count;
        }
        String[] words = requestLine.split(" ");
        return FakeRequest.of(words[0], words[1], headers, new String(body));
    }

    /** Returns whether the connection stays open. */
    private boolean send(FakeReply reply, OutputStream out) throws IOException, InterruptedException {
        byte[] body = reply.body().getBytes(UTF_8);
        StringBuilder head =
                new StringBuilder("HTTP/1.1 " + reply.status() + " Fake\r\nContent-Type: application/json\r\n");
        reply.headers().forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        head.append("Content-Length: " + body.length + "\r\n\r\n");
        switch (reply.delivery()) {
            case WHOLE -> out.write((head + reply.body()).getBytes(UTF_8));
            case TRICKLE -> {
                out.write(head.toString().getBytes(UTF_8));
                for (byte next : body) {
                    Thread.sleep(20);
                    out.write(next);
                }
            }
            case DROP -> {
                return false;
            }
            case DROP_AND_STOP_LISTENING -> stopListening();
        }
        return true;
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
