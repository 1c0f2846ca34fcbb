package guest;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Code that a host has to survive. */
public class Unruly {
    private static final Object LOCK = new Object();
    public static volatile boolean handlerRan;

    public static class Spins {
        static { spin(); }
    }

    public static native void started();

    public static int answer() { return 42; }

    public static void spin() {
        while (true) {
            try {
                while (!handlerRan) {}
            } catch (Throwable ignored) {
                handlerRan = true;
            }
        }
    }

    public static void announceAndSpin() { started(); spin(); }
    public static void announceAndSleep() throws InterruptedException { started(); sleep(); }
    public static void sleep() throws InterruptedException { Thread.sleep(Long.MAX_VALUE); }
    public static int recurse(int depth) { return recurse(depth + 1) + 1; }
    public static void exit() { System.exit(7); }

    public static synchronized void leaveGuarded(boolean halts) {
        try {
            if (halts) Runtime.getRuntime().halt(7);
            exit();
        } finally {
            handlerRan = true;
        }
    }

    public static synchronized boolean canLock() { return true; }

    public static void onNewThread(boolean exits) {
        new Thread(exits ? Unruly::exit : Unruly::spin).start();
    }

    /** The JDK makes this one in an initializer of its own, if a property names it. */
    public static class SpinningLogs extends java.util.logging.LogManager {
        public SpinningLogs() { spin(); }
    }

    public static void log() { java.util.logging.LogManager.getLogManager(); }

    public static void makeNoise() throws Exception {
        System.out.println("out");
        System.err.println("err");
        new java.io.FileOutputStream(java.io.FileDescriptor.out).write('x');
        Thread failing = new Thread(() -> { throw new IllegalStateException("uncaught"); });
        failing.start();
        failing.join();
    }

    public static void awaitClearedReference() throws InterruptedException {
        java.lang.ref.ReferenceQueue<Object> queue = new java.lang.ref.ReferenceQueue<>();
        Object reference = new java.lang.ref.WeakReference<>(new Object(), queue);
        System.gc();
        if (queue.remove() != reference) throw new IllegalStateException();
    }

    public static void hoard() {
        List<long[]> kept = new ArrayList<>();
        while (true) kept.add(new long[1000]);
    }

    public static void addHook() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print("hook")));
    }

    public static String read(String path) throws java.io.IOException {
        try (java.io.InputStream in = new java.io.FileInputStream(path)) {
            return new String(in.readAllBytes());
        }
    }

    private interface Task { void run() throws Exception; }

    private static void start(CountDownLatch running, Task task) {
        new Thread(() -> {
            running.countDown();
            try {
                task.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }).start();
    }

    public static void startSleepers(int count) {
        for (int i = 0; i < count; i++) start(new CountDownLatch(1), Unruly::sleep);
    }

    /** Leaves threads that spin, sleep, wait, park and block. */
    public static void startEveryKind() throws InterruptedException {
        CountDownLatch running = new CountDownLatch(6);
        Object signal = new Object();
        start(running, Unruly::spin);
        start(running, () -> { synchronized (LOCK) { sleep(); } });
        start(running, () -> { synchronized (LOCK) { sleep(); } });
        start(running, () -> { synchronized (signal) { while (true) signal.wait(); } });
        start(running, () -> { while (true) LockSupport.park(); });
        start(running, () -> new CountDownLatch(1).await());
        running.await();
    }

    public static void main(String[] arguments) {
        addHook();
        new Thread(() -> {
            LockSupport.parkNanos(20_000_000);
            System.out.print("worker ");
            if (arguments.length > 0) System.exit(Integer.parseInt(arguments[0]));
        }).start();
        if (arguments.length == 0) throw new IllegalStateException("no arguments");
    }
}
