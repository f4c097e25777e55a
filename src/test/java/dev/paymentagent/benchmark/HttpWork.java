package dev.paymentagent.benchmark;

import java.io.IOException;
import java.net.Socket;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One client's kept-alive connection to a port on loopback. */
final class HttpWork implements Load.Work {

    private static final int PATIENCE_MILLIS = 60_000;

    private final int port;
    private final int together;
    private final Supplier<byte[]> request;
    private final Predicate<Message> expected;
    private Socket socket;
    private Message.Lines in;

    HttpWork(int port, int together, Supplier<byte[]> request, Predicate<Message> expected) throws IOException {
        this.port = port;
        this.together = together;
        this.request = request;
        this.expected = expected;
        connect();
    }

    @Override
    public void once() throws IOException {
        for (int i = 0; i < together; i++) {
            exchange();
        }
    }

    private void exchange() throws IOException {
        socket.getOutputStream().write(request.get());
        Message reply = Message.read(in);
        if (!expected.test(reply)) {
            throw new IllegalStateException("Unexpected reply: " + reply);
        }
        if (reply.closes()) {
            close();
            connect();
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void connect() throws IOException {
        socket = new Socket("127.0.0.1", port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(PATIENCE_MILLIS);
        in = new Message.Lines(socket.getInputStream());
    }
}
