import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

/** Socket, ServerSocket and HttpURLConnection. */
public class Main {
    static final InetAddress HERE = InetAddress.getLoopbackAddress();

    static void show(String what, Callable<Object> step) {
        try {
            System.out.println(what + ": " + step.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    static <T> Future<T> inBackground(Callable<T> step) {
        FutureTask<T> task = new FutureTask<>(step);
        new Thread(task).start();
        return task;
    }

    static void options(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        socket.setSoLinger(true, 7);
        socket.setReceiveBufferSize(20000);
        socket.setTrafficClass(0x10);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 99);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 4);
        System.out.println(List.of(socket.getTcpNoDelay(), socket.getKeepAlive(), socket.getSoLinger(),
                socket.getReceiveBufferSize(), socket.getTrafficClass(), socket.getOOBInline(),
                socket.getOption(ExtendedSocketOptions.TCP_KEEPIDLE), socket.getOption(ExtendedSocketOptions.TCP_KEEPCOUNT)));
        socket.setSoLinger(false, 0);
        System.out.println(socket.getSoLinger());
    }

    static void http() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(HERE, 0), 0);
        Set<Integer> clientPorts = ConcurrentHashMap.newKeySet();
        server.createContext("/", exchange -> {
            clientPorts.add(exchange.getRemoteAddress().getPort());
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        for (String text : List.of("first", "second")) {
            URLConnection call = URI.create("http://localhost:" + server.getAddress().getPort()).toURL().openConnection(Proxy.NO_PROXY);
            call.setDoOutput(true);
            call.getOutputStream().write(text.getBytes());
            try (InputStream answer = call.getInputStream()) {
                System.out.println(new String(answer.readAllBytes()));
            }
        }
        System.out.println("connections: " + clientPorts.size());
        server.stop(0);
    }

    public static void main(String[] args) throws Exception {
        ServerSocket server = new ServerSocket(0, 5, HERE);
        int port = server.getLocalPort();
        show("bind twice", () -> new ServerSocket(port, 5, HERE));
        server.setSoTimeout(20);
        show("nobody comes", server::accept);
        server.setSoTimeout(0);

        try (Socket client = new Socket(HERE, port); Socket peer = server.accept()) {
            show("ends agree", () -> client.getLocalSocketAddress().equals(peer.getRemoteSocketAddress()));
            byte[] sent = new byte[12 << 20];
            Arrays.fill(sent, sent.length - 5, sent.length, (byte) 9);
            Future<byte[]> received = inBackground(() -> peer.getInputStream().readNBytes(sent.length));
            client.getOutputStream().write(sent);
            show("more than the buffers hold", () -> Arrays.equals(sent, received.get()));
            options(client);
            peer.setOOBInline(true);
            client.sendUrgentData(42);
            show("urgent", () -> peer.getInputStream().read());
            client.getOutputStream().write(new byte[3]);
            show("available", () -> peer.getInputStream().read() + " " + peer.getInputStream().available());
        }

        try (Socket client = new Socket(HERE, port); Socket peer = server.accept()) {
            peer.setSoLinger(true, 0);
            peer.close();
            show("reset", () -> client.getInputStream().read());
            show("write after it", () -> {
                client.getOutputStream().write(1);
                return "written";
            });
        }

        try (Socket client = new Socket(HERE, port); Socket peer = server.accept()) {
            Future<Integer> reading = inBackground(() -> client.getInputStream().read());
            Thread.sleep(50);
            client.close();
            try {
                reading.get();
            } catch (ExecutionException e) {
                System.out.println("closed under a reader: " + e.getCause().getClass() + " " + peer.getInputStream().read());
            }
        }
        server.close();
        show("nobody listens", () -> new Socket(HERE, port));
        http();
    }
}
