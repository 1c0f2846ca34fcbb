import java.io.*;
import java.util.concurrent.*;
import java.util.logging.*;

/** A plug-in that uses and misuses the standard streams. */
public class Printer {
    static final ByteArrayOutputStream captured = new ByteArrayOutputStream();
    static final CountDownLatch release = new CountDownLatch(1);
    static volatile boolean holdsLock;
    static PrintStream saved;

    public static boolean print(String text) {
        System.out.print(text);
        return System.out.checkError();
    }

    public static void printEverywhere(String text) throws Exception {
        System.out.println(text);
        System.err.print(text);
        Thread thread = new Thread(() -> System.out.print("thread "));
        thread.start();
        thread.join();
        CountDownLatch done = new CountDownLatch(1);
        ForkJoinPool.commonPool().execute(() -> {
            System.out.printf("%s ", "pool");
            done.countDown();
        });
        done.await();
        new FileOutputStream(FileDescriptor.out).write("raw".getBytes());
    }

    public static void buffer(int letter) {
        System.out.write(letter);
    }

    public static void bufferInReplacement(String text) {
        System.setErr(new PrintStream(new BufferedOutputStream(System.err)));
        System.err.print(text);
    }

    public static void closeAll() throws IOException {
        new PrintWriter(System.out).close();
        new FileOutputStream(FileDescriptor.out).close();
        new FileOutputStream(FileDescriptor.out).getChannel().close();
    }

    public static void closeInput() throws IOException {
        System.in.close();
    }

    public static int read() throws IOException {
        return System.in.read();
    }

    public static void readAfterClosing() throws IOException {
        InputStream own = new BufferedInputStream(System.in);
        own.close();
        own.read();
    }

    public static void replaceInput() {
        System.setIn(new ByteArrayInputStream(new byte[] {42}));
    }

    /** Says whether System.out reads back as it was set. */
    public static boolean shout() throws Exception {
        saved = System.out;
        PrintStream loud = new PrintStream(saved, true) {
            @Override
            public void print(String text) {
                super.print(text.toUpperCase());
            }
        };
        System.setOut(loud);
        return System.out == loud && System.class.getField("out").get(null) == loud;
    }

    public static void restore() {
        System.setOut(saved);
    }

    public static void captureErrors() {
        System.setErr(new PrintStream(captured, true) {});
    }

    public static String captured() {
        return captured.toString();
    }

    public static void printTrace(String message) {
        new Exception(message).printStackTrace();
    }

    public static void log(String text, int times) {
        for (int i = 0; i < times; i++) Logger.getLogger("printer").info(text);
    }

    public static void logAsXml() {
        Logger.getLogger("").getHandlers()[0].setFormatter(new XMLFormatter());
    }

    static class Slow {
        @Override
        public String toString() {
            holdsLock = true;
            try {
                release.await();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            return "late";
        }
    }

    public static void block(String how) {
        if (how.equals("logging")) {
            Logger.getLogger("printer").log(Level.INFO, "{0}", new Slow());
            return;
        }
        synchronized (System.err) {
            System.err.printf("%s", new Slow());
        }
    }

    public static boolean holdsLock() {
        return holdsLock;
    }

    public static void release() {
        release.countDown();
    }
}
