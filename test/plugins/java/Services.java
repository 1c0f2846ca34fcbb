import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Cleaner;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** What a host shares with its plug-ins. */
public class Services {
    public static final ThreadLocal<Object> CURRENT = new ThreadLocal<>();
    public static final ExecutorService WORKER = Executors.newSingleThreadExecutor(task -> daemon(task, "worker"));
    public static final ThreadPoolExecutor BUSY =
            (ThreadPoolExecutor) Executors.newFixedThreadPool(1, task -> daemon(task, "busy"));
    public static final ScheduledThreadPoolExecutor SCHEDULER = new ScheduledThreadPoolExecutor(1);
    public static final ForkJoinPool FORKS = new ForkJoinPool(1);
    public static final CountDownLatch GO = new CountDownLatch(1);
    public static final Timer TIMER = new Timer("timer", true);
    public static final Cleaner CLEANER = Cleaner.create();
    public static final CompletableFuture<String> EVENT = new CompletableFuture<>();
    public static final MethodHandle IDENTITY = MethodHandles.identity(Object.class);
    public static final List<Object> REGISTRY = new CopyOnWriteArrayList<>();
    private static final List<String> NOTES = new ArrayList<>();

    static {
        WORKER.execute(() -> {});
        SCHEDULER.prestartAllCoreThreads();
        FORKS.submit(() -> GO.await(1, TimeUnit.HOURS));
        BUSY.submit(() -> new CountDownLatch(1).await(1, TimeUnit.HOURS));
    }

    /** A constant whose stack trace is that of its first user. */
    public static class Failures {
        public static final Exception FULL = new IllegalStateException("full");
    }

    private static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    public static synchronized void note(String text) {
        NOTES.add(text);
    }

    public static synchronized String notes() {
        String all = String.join(" ", NOTES);
        NOTES.clear();
        return all;
    }

    public static String traceOfConstant() {
        return Arrays.toString(Failures.FULL.getStackTrace());
    }

    /** Wraps the task, as hosts do to log its failures. */
    public static Future<?> schedule(Runnable task) {
        return SCHEDULER.scheduleAtFixedRate(() -> task.run(), 1, 1, TimeUnit.HOURS);
    }

    /** A task of the host's that serves all plug-ins. */
    public static Future<?> poll(Object first) {
        List<Object> clients = new ArrayList<>(List.of(first));
        return SCHEDULER.scheduleAtFixedRate(() -> clients.forEach(Object::hashCode), 1, 1, TimeUnit.HOURS);
    }

    private static final ThreadLocal<Object> HOT = ThreadLocal.withInitial(() -> "initial");
    private static final AtomicInteger WRONG_READS = new AtomicInteger();
    private static volatile Object offered;
    private static volatile boolean isReading;
    private static Future<?> reader;

    /** Has the worker put `value` in a thread local, and read that without a pause. */
    public static void keepReading(Object value) {
        offered = value;
        isReading = true;
        reader = WORKER.submit(() -> {
            HOT.set(offered);
            offered = null;
            while (isReading) {
                if (HOT.get() == null) WRONG_READS.incrementAndGet();
            }
        });
        while (offered != null) Thread.yield();
    }

    public static int wrongReads() throws Exception {
        isReading = false;
        reader.get();
        return WRONG_READS.get();
    }
}
