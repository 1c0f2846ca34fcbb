import java.net.*;
import java.nio.channels.Selector;
import java.util.*;
import java.util.concurrent.*;

/** Virtual threads wait for sockets through the JDK's pollers. */
public class Main {
    static String outcome(Future<?> task) throws InterruptedException {
        try {
            return String.valueOf(task.get());
        } catch (ExecutionException e) {
            return e.getCause().getClass().getName();
        }
    }

    public static void main(String[] args) throws Exception {
        InetAddress here = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 50, here); var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> answers = new ArrayList<>();
            for (int count = 0; count < 10; count++) {
                int question = count;
                threads.submit(() -> {
                    try (Socket peer = server.accept()) {
                        peer.getOutputStream().write(peer.getInputStream().read() * 2);
                    }
                    return null;
                });
                answers.add(threads.submit(() -> {
                    try (Socket client = new Socket(here, server.getLocalPort())) {
                        client.getOutputStream().write(question);
                        return client.getInputStream().read();
                    }
                }));
            }
            for (Future<Integer> answer : answers) System.out.print(answer.get() + ";");
            System.out.println();

            try (Socket client = new Socket(here, server.getLocalPort()); Selector selector = Selector.open()) {
                client.setSoTimeout(20);
                System.out.println(outcome(threads.submit(() -> client.getInputStream().read())));
                System.out.println(outcome(threads.submit(() -> selector.select(20))));
                client.setSoTimeout(0);
                FutureTask<Integer> reading = new FutureTask<>(() -> client.getInputStream().read());
                Thread reader = Thread.startVirtualThread(reading);
                Thread.sleep(50);
                reader.interrupt();
                System.out.println(outcome(reading) + " " + client.isClosed());
                server.accept().close();
            }
            Future<Socket> accepting = threads.submit(server::accept);
            Thread.sleep(50);
            server.close();
            System.out.println(outcome(accepting));
        }
    }
}
