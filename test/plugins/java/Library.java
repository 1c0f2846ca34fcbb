import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** What the plug-ins of the tests of soft stops share. */
public class Library {
    public static final ReentrantLock LOCK = new ReentrantLock();
    public static final Condition READY = LOCK.newCondition();
    public static final StampedLock STAMPED = new StampedLock();
    public static final Object MONITOR = new Object();
    public static final List<String> NOTES = Collections.synchronizedList(new ArrayList<>());
    public static final AtomicInteger ATTEMPTS = new AtomicInteger();
    public static volatile boolean initializerMayEnd;

    public static void note(String text) { NOTES.add(text); }
    public static String notes() { synchronized (NOTES) { return String.join(" ", NOTES); } }

    public static void swallow(Runnable work) {
        try { work.run(); } catch (Throwable error) { note("swallowed " + error.getClass().getName()); }
    }

    public static void wrap(Runnable work) {
        try { work.run(); } catch (Throwable error) { throw new IllegalStateException(error); }
    }

    public static void retryForEver(Runnable work) {
        while (true) try { work.run(); } catch (Throwable error) { }
    }

    public static void spinAndSwallow() {
        while (true) try { while (true) { } } catch (Throwable error) { }
    }

    public static String runEach(Runnable first, Runnable second) {
        swallow(first);
        second.run();
        return notes();
    }

    public static void run(Runnable work) { work.run(); }

    public static void take(String lock) {
        if (lock.equals("lock")) LOCK.lock(); else STAMPED.writeLock();
    }

    public static void release(String lock) {
        if (lock.equals("lock")) LOCK.unlock(); else STAMPED.tryUnlockWrite();
    }

    public static void awaitSignal() {
        LOCK.lock();
        try { READY.awaitUninterruptibly(); } finally { if (LOCK.isHeldByCurrentThread()) LOCK.unlock(); }
    }

    public static int signalWaiters() {
        LOCK.lock();
        try { return LOCK.getWaitQueueLength(READY); } finally { LOCK.unlock(); }
    }

    public static void signal() {
        LOCK.lock();
        try { READY.signal(); } finally { LOCK.unlock(); }
    }

    // What the host has the library make, outside any initializer.
    public static ExecutorService pool;
    public static Timer timer;
    public static void open() { pool = Executors.newFixedThreadPool(1); timer = new Timer(true); }

    public static void letInitializerEnd() { initializerMayEnd = true; }

    public static class Slow {
        public static int value;
        static {
            ATTEMPTS.incrementAndGet();
            while (!initializerMayEnd) { }
            value = 42;
        }
    }

    public static class Timers {
        public static final Timer SHARED = new Timer(true);
    }
}
