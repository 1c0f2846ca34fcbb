import java.io.File;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Threads that wait for each other, for the tests of monitors, dumps, names and forks. */
public class Knots {
    static class Door {}

    static final Door door = new Door();
    static final ReentrantLock lock = new ReentrantLock();
    static final CountDownLatch bothInside = new CountDownLatch(2);
    static volatile Thread latest;
    static boolean isOpen;

    public static native void callHost();

    static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return latest = thread;
    }

    static void meet() {
        bothInside.countDown();
        while (bothInside.getCount() > 0) Thread.yield();
    }

    public static void tieMonitorAndLock() {
        start("one", () -> {
            synchronized (door) {
                meet();
                lock.lock();
            }
        });
        start("two", () -> {
            lock.lock();
            meet();
            pass();
        });
    }

    static class Hen {
        static {
            meet();
            Egg.touch();
        }

        static void touch() {}
    }

    static class Egg {
        static {
            meet();
            Hen.touch();
        }

        static void touch() {}
    }

    public static void tieInitializers() {
        start("hen", () -> Hen.touch());
        start("egg", () -> Egg.touch());
    }

    public static void pass() {
        latest = Thread.currentThread();
        synchronized (door) {
            isOpen = false;
        }
    }

    public static void holdAndCallHost() {
        synchronized (door) {
            callHost();
        }
    }

    public static void awaitOpening() throws InterruptedException {
        synchronized (door) {
            latest = Thread.currentThread();
            while (!isOpen) door.wait();
        }
    }

    public static void openForOneAndCallHost() {
        synchronized (door) {
            isOpen = true;
            door.notify();
            callHost();
        }
    }

    /** Whether the thread that arrived last is in `state`. It answers true once for each arrival. */
    public static boolean hasArrived(String state) {
        if (latest == null || !latest.getState().name().equals(state)) return false;
        latest = null;
        return true;
    }

    public static void startIdle(String name) {
        Thread idle = start(name, () -> {
            while (true) java.util.concurrent.locks.LockSupport.park();
        });
        while (idle.getState() != Thread.State.WAITING) Thread.yield();
    }

    public static void renameLatest(String name) {
        latest.setName(name);
    }

    public static void renameSelf(String name) {
        Thread.currentThread().setName(name);
    }

    /** Keeps the collector, the monitors and the registry of threads busy. */
    public static void churn() {
        start("collector", () -> {
            while (true) System.gc();
        });
        start("starter", () -> {
            while (true) {
                try {
                    start("brief", Knots::pass).join();
                } catch (InterruptedException stopped) {
                    return;
                }
            }
        });
    }

    /** The hook creates `trace`, and `scratch` is deleted. */
    public static void cleanUpAtExit(String trace, String scratch) {
        new File(scratch).deleteOnExit();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> new File(trace).mkdir()));
    }

    static java.io.InputStream kept;

    public static void keepOpen(String file) throws Exception {
        kept = new java.io.FileInputStream(file);
    }

    public int answer() {
        return 42;
    }
}
