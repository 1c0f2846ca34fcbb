import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

/** Both ends of the tests' connections, all on loopback. */
public class Peer {
    static final InetAddress HERE = InetAddress.getLoopbackAddress();
    static final List<Object> kept = new CopyOnWriteArrayList<>();
    static ServerSocket server;
    static DatagramChannel datagrams;
    static HttpServer http;

    static InetSocketAddress at(int port) { return new InetSocketAddress(HERE, port); }

    static <T> T keep(T resource) {
        kept.add(resource);
        return resource;
    }

    public static int listen(int port) throws IOException {
        server = keep(new ServerSocket(port, 1000, HERE));
        return server.getLocalPort();
    }

    public static void connect(String host, int port) throws IOException { new Socket(host, port).close(); }

    public static void connectChannel(int port) throws IOException { SocketChannel.open(at(port)).close(); }

    public static void connectAsynchronously(int port) throws Throwable {
        try (AsynchronousSocketChannel channel = AsynchronousSocketChannel.open()) {
            channel.connect(at(port)).get();
        } catch (ExecutionException e) {
            throw e.getCause();
        }
    }

    public static void connectFromOwnPort(int port) throws IOException { new Socket(HERE, port, HERE, 0).close(); }

    public static void probe() throws IOException { HERE.isReachable(10_000); }

    public static boolean seesLoopback() throws IOException { return NetworkInterface.getByInetAddress(HERE) != null; }

    public static String lookUpUntilInterrupted() throws Exception {
        Thread.currentThread().interrupt();
        try {
            return lookUpLocalhost();
        } catch (java.io.InterruptedIOException interrupted) {
            return "interrupted: " + Thread.interrupted();
        }
    }

    public static String lookUpLocalhost() throws IOException { return InetAddress.getByName("localhost").toString(); }

    public static void listenAt(String path) throws IOException {
        keep(ServerSocketChannel.open(StandardProtocolFamily.UNIX)).bind(UnixDomainSocketAddress.of(path));
    }

    public static void connectTo(String path) throws IOException { SocketChannel.open(UnixDomainSocketAddress.of(path)).close(); }

    public static int bindDatagrams() throws IOException {
        datagrams = keep(DatagramChannel.open(StandardProtocolFamily.INET)).bind(at(0));
        return datagrams.socket().getLocalPort();
    }

    public static void send(String host, int port, String text) throws IOException {
        datagrams.send(ByteBuffer.wrap(text.getBytes()), new InetSocketAddress(host, port));
    }

    public static void connectAndDisconnect(int port) throws IOException { datagrams.connect(at(port)).disconnect(); }

    public static String receive() throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(100);
        datagrams.receive(buffer);
        return new String(buffer.array(), 0, buffer.position());
    }

    public static int serveHttp() throws IOException {
        http = HttpServer.create(at(0), 0);
        http.createContext("/", exchange -> {
            exchange.getResponseHeaders().set("Connection", "keep-alive");
            exchange.getResponseHeaders().set("Keep-Alive", "timeout=600");
            exchange.sendResponseHeaders(200, 1);
            exchange.getResponseBody().write(7);
            exchange.close();
        });
        http.start();
        return http.getAddress().getPort();
    }

    public static void stopHttp() { http.stop(0); }

    public static int fetch(int port) throws IOException {
        try (InputStream body = URI.create("http://127.0.0.1:" + port).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return body.readAllBytes()[0];
        }
    }

    /** For how many keys the JDK keeps idle connections. Those would hold a plug-in's trust manager. */
    public static int idleConnectionKeys() throws Exception {
        java.lang.reflect.Field cache = Class.forName("sun.net.www.http.HttpClient").getDeclaredField("kac");
        cache.setAccessible(true);
        return ((Map<?, ?>) cache.get(null)).size();
    }

    public static void acceptOnThreads(int count) {
        for (int number = 0; number < count; number++) new Thread(new FutureTask<>(server::accept)).start();
    }

    /** One thread reads from the connection and another writes to it. The server at `port` never answers. */
    public static void readAndWrite(int port) throws IOException {
        Socket socket = keep(new Socket(HERE, port));
        new Thread(new FutureTask<>(socket.getInputStream()::read)).start();
        new Thread(new FutureTask<>(() -> {
            while (true) socket.getOutputStream().write(new byte[1 << 16]);
        })).start();
    }

    public static int fetchWithClient(int port) throws Exception {
        HttpClient client = keep(HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build());
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port)).build();
        return client.send(request, HttpResponse.BodyHandlers.ofByteArray()).body()[0];
    }

    /** Needs JDK 21. The thread waits for the answer through the JDK's pollers. */
    public static int fetchOnVirtualThread(int port) throws Exception {
        FutureTask<Integer> task = new FutureTask<>(() -> fetch(port));
        ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).join();
        return task.get();
    }

    /** Accepts one connection in the default group, and then waits there for bytes. */
    public static int acceptAsynchronously() throws IOException {
        AsynchronousServerSocketChannel channel = keep(AsynchronousServerSocketChannel.open()).bind(at(0));
        channel.accept(null, new CompletionHandler<AsynchronousSocketChannel, Object>() {
            public void completed(AsynchronousSocketChannel peer, Object none) {
                peer.read(ByteBuffer.allocate(1));
                channel.accept(null, this);
                keep(peer);
            }

            public void failed(Throwable error, Object none) {}
        });
        return ((InetSocketAddress) channel.getLocalAddress()).getPort();
    }

    public static void awaitKept(int count) throws InterruptedException {
        while (kept.size() < count) Thread.sleep(2);
    }

    public static void holdConnection(int port) throws IOException { keep(new Socket(HERE, port)); }

    /** Every `step`th connection gets a thread that reads from it. */
    public static void holdIdleConnections(int port, int count, int step) throws Exception {
        CountDownLatch started = new CountDownLatch(count / step);
        for (int number = 1; number <= count; number++) {
            InputStream input = keep(new Socket(HERE, port)).getInputStream();
            if (number % step != 0) continue;
            new Thread(() -> {
                try {
                    started.countDown();
                    input.read();
                } catch (IOException closed) {
                }
            }).start();
        }
        started.await();
    }

    /** Returns the simple name of what the interrupted wait throws. */
    public static String interruptIn(String what, String path) throws Exception {
        FutureTask<Object> wait = new FutureTask<>(() -> switch (what) {
            case "open" -> new FileOutputStream(path);
            case "read" -> new FileInputStream(path).getChannel().read(ByteBuffer.allocate(1));
            default -> new FileOutputStream(path).getChannel().lock();
        });
        Thread waiter = new Thread(wait);
        waiter.start();
        Thread.sleep(50);
        waiter.interrupt();
        try {
            return "returned " + wait.get();
        } catch (ExecutionException e) {
            return e.getCause().getClass().getSimpleName();
        }
    }

    /** Prints a line just before it waits for ever. The server at `port` never answers. */
    public static void waitIn(String what, int port) throws Exception {
        Callable<Object> wait = switch (what) {
            case "accept" -> new ServerSocket(0, 1, HERE)::accept;
            case "read" -> new Socket(HERE, port).getInputStream()::read;
            case "write" -> {
                SocketChannel channel = SocketChannel.open(at(port));
                yield () -> channel.write(ByteBuffer.allocateDirect(32 << 20));
            }
            case "select" -> Selector.open()::select;
            case "pipe" -> {
                Pipe pipe = Pipe.open();
                yield () -> pipe.source().read(ByteBuffer.allocate(1));
            }
            default -> {
                bindDatagrams();
                yield Peer::receive;
            }
        };
        System.out.println("waiting");
        wait.call();
    }
}
