import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

/** Selectors, interrupts, pipes, Unix-domain sockets and asynchronous channels. */
public class Main {
    static final InetSocketAddress HERE = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static ByteBuffer bytes(String text) { return ByteBuffer.wrap(text.getBytes()); }

    static String text(ByteBuffer buffer) { return new String(buffer.array(), 0, buffer.position()); }

    static String outcome(Future<?> task) throws InterruptedException {
        try {
            return String.valueOf(task.get());
        } catch (ExecutionException e) {
            return e.getCause().getClass().getName();
        }
    }

    static String interrupted(Callable<Object> wait) throws InterruptedException {
        FutureTask<Object> task = new FutureTask<>(wait);
        Thread thread = new Thread(task);
        thread.start();
        Thread.sleep(50);
        thread.interrupt();
        return outcome(task);
    }

    static void selectors() throws Exception {
        try (Selector selector = Selector.open(); ServerSocketChannel server = ServerSocketChannel.open().bind(HERE);
                SocketChannel client = SocketChannel.open()) {
            server.configureBlocking(false);
            System.out.println(server.accept() + " " + selector.select(10));
            SelectionKey accepting = server.register(selector, SelectionKey.OP_ACCEPT);
            client.configureBlocking(false);
            client.connect(server.getLocalAddress());
            System.out.println(selector.select() + " " + accepting.isAcceptable() + " " + client.finishConnect());
            selector.selectedKeys().clear();
            SocketChannel peer = server.accept();
            ByteBuffer[] parts = {ByteBuffer.allocate(4), ByteBuffer.allocate(20)};
            System.out.println(client.read(parts) + " " + peer.write(new ByteBuffer[] {bytes("gath"), bytes("ered")}));
            SelectionKey reading = client.register(selector, SelectionKey.OP_READ);
            System.out.println(selector.select() + " " + reading.isReadable() + " " + client.read(parts) + " " + text(parts[1]));
            selector.selectedKeys().clear();
            while (client.write(ByteBuffer.allocateDirect(1 << 20)) > 0) {}
            System.out.println(selector.wakeup().select() + " " + interrupted(selector::select));
            System.out.println(interrupted(() -> peer.write(ByteBuffer.allocateDirect(32 << 20))) + " " + peer.isOpen());
        }
        ServerSocketChannel server = ServerSocketChannel.open().bind(HERE);
        System.out.println(interrupted(server::accept));
    }

    static void pipes() throws Exception {
        Pipe pipe = Pipe.open();
        FutureTask<Integer> writing = new FutureTask<>(() -> pipe.sink().write(ByteBuffer.allocate(300_000)));
        new Thread(writing).start();
        for (ByteBuffer all = ByteBuffer.allocate(300_000); all.hasRemaining(); ) pipe.source().read(all);
        System.out.println(outcome(writing) + " " + interrupted(() -> pipe.source().read(ByteBuffer.allocate(1))));
        try {
            pipe.sink().write(bytes("to nobody"));
        } catch (java.io.IOException e) {
            System.out.println(e);
        }
    }

    static void unixDomain() throws Exception {
        Path folder = Files.createTempDirectory("channels");
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("socket"));
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                SocketChannel client = SocketChannel.open(address); SocketChannel peer = server.accept();
                FileChannel file = FileChannel.open(Files.writeString(folder.resolve("file"), "from a file"))) {
            ByteBuffer got = ByteBuffer.allocate(20);
            System.out.println(file.transferTo(0, 99, client) + " " + peer.read(got) + " " + text(got));
            System.out.println(peer.getLocalAddress().equals(address) + " [" + peer.getRemoteAddress() + "] "
                    + peer.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(Files.getOwner(folder)));
        }
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(folder.resolve("x".repeat(120))));
        } catch (SocketException e) {
            System.out.println(e);
        }
        for (String name : new String[] {"socket", "file", ""}) Files.delete(folder.resolve(name));
    }

    static void asynchronous(AsynchronousChannelGroup group) throws Exception {
        SocketAddress address;
        try (AsynchronousServerSocketChannel server = AsynchronousServerSocketChannel.open(group).bind(HERE);
                AsynchronousSocketChannel client = AsynchronousSocketChannel.open(group)) {
            address = server.getLocalAddress();
            Future<AsynchronousSocketChannel> accepted = server.accept();
            client.connect(address).get();
            ByteBuffer got = ByteBuffer.allocate(20);
            Future<Integer> reading = accepted.get().read(got);
            System.out.println(client.write(bytes("later")).get() + " " + reading.get() + " " + text(got));
            reading = accepted.get().read(got);
            accepted.get().close();
            System.out.println(outcome(reading));
        }
        System.out.println(outcome(AsynchronousSocketChannel.open(group).connect(address)));
    }

    public static void main(String[] args) throws Exception {
        selectors();
        pipes();
        unixDomain();
        asynchronous(null);
        AsynchronousChannelGroup group = AsynchronousChannelGroup.withFixedThreadPool(2, Thread::new);
        asynchronous(group);
        group.shutdownNow();
        System.out.println(group.awaitTermination(1, TimeUnit.MINUTES) + " " + System.inheritedChannel());
    }
}
