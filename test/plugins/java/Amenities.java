import java.io.File;
import java.util.*;
import java.util.concurrent.*;

/** A library that plug-ins share. */
public class Amenities {
    public static final InheritableThreadLocal<Object> INHERITED = new InheritableThreadLocal<>();
    public static final Map<String, Object> KEPT = new ConcurrentHashMap<>();
    private static final List<String> NOTES = new CopyOnWriteArrayList<>();

    /** The first plug-in that uses it runs its initializer. */
    public static class Services {
        public static final ExecutorService POOL = Executors.newFixedThreadPool(1);
        public static final ForkJoinPool FORK_JOIN = new ForkJoinPool(1);
        public static final Timer TIMER = new Timer("shared timer");
        public static final Thread HOOK = new Thread(() -> System.out.println("shared hook"));
    }

    public static void note(String text) { NOTES.add(text); }
    public static String notes() { return String.join(" ", NOTES); }
    /** Calls the host. */
    public static native void callBack();

    public static int ask(ExecutorService pool) throws Exception { return pool.submit(() -> 42).get(); }
    public static int askKept() throws Exception { return ask((ExecutorService) KEPT.get("pool")); }
    public static boolean isCancelled() { return ((Future<?>) KEPT.get("future")).isCancelled(); }
    public static void markFile(String path) { new File(path).deleteOnExit(); }
    public static void addHook(String text) { Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(text))); }

    public static void useServices() throws Exception {
        ask(Services.POOL);
        ask(Services.FORK_JOIN);
        CountDownLatch done = new CountDownLatch(3);
        ForkJoinPool.commonPool().execute(done::countDown);
        CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS, Runnable::run).execute(done::countDown);
        Services.TIMER.schedule(new TimerTask() { public void run() { done.countDown(); } }, 0);
        done.await();
    }

    public static Object[] daemonsAndWorkers() {
        return Thread.getAllStackTraces().keySet().stream().filter(each -> !each.getName().matches("main|host.*|Ref.*|Fin.*")).toArray();
    }

    public static String inheritanceOfWorker() throws Exception {
        return Services.POOL.submit(() -> Thread.currentThread().getContextClassLoader().getName() + " " + INHERITED.get()).get();
    }

    public static void main(String[] arguments) {
        addHook("hook");
        if (arguments[0].equals("halt")) Runtime.getRuntime().halt(3);
        if (arguments[0].equals("exit")) System.exit(3);
    }
}
