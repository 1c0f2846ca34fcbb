import java.io.File;
import java.lang.ref.Cleaner;
import java.util.*;
import java.util.concurrent.*;

/** A plug-in that leaves things running. */
public class Lodger implements AutoCloseable {
    static final List<Object> KEPT = new ArrayList<>();
    public static volatile String closing = "";

    public int answer() { return 42; }

    @Override
    public void close() {
        if (closing.equals("throws")) throw new IllegalStateException("cannot close");
        if (closing.equals("spins")) spin();
        Amenities.note("closed");
    }

    public static void spin() { while (true) {} }
    public static void callBack() { Amenities.callBack(); Amenities.note("returned"); }
    public static void callBackAndSpin() { Amenities.callBack(); spin(); }
    public static void callBackOnThread() { new Thread(Lodger::callBackAndSpin, "caller").start(); }
    public static void noteAndSpin() { Amenities.note("spinning"); spin(); }
    public static void addHook(String text) { hook(() -> System.out.println(text)); }
    public static void addSpinningHook() { hook(Lodger::spin); }
    public static void addSleepingHook() { hook(Lodger::sleep); }
    public static void addThrowingHook() { hook(() -> { throw new IllegalStateException("a bad hook"); }); }
    public static void addSharedHook() { Runtime.getRuntime().addShutdownHook(Amenities.Services.HOOK); }
    public static void markFile(String path) { new File(path).deleteOnExit(); }
    public static void startSleeper() { new Thread(Lodger::sleep, "sleeper").start(); }
    public static void startSpinner() { new Thread(Lodger::spin, "spinner").start(); }
    public static void startCleaner() { KEPT.add(Cleaner.create()); }
    public static void keepSelf() { Amenities.KEPT.put("lodger", new Lodger()); }
    public static void sharePool() { Amenities.KEPT.put("pool", Executors.newFixedThreadPool(1)); }
    public static int askKept() throws Exception { return Amenities.askKept(); }
    public static void shareThread() { Amenities.KEPT.put("thread", new Thread(Lodger::sleep)); }
    public static void startKept() { ((Thread) Amenities.KEPT.get("thread")).start(); }

    static void hook(Runnable action) { Runtime.getRuntime().addShutdownHook(new Thread(action, "hook")); }

    static void sleep() {
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException e) {
            Amenities.note("interrupted");
            throw new IllegalStateException(e);
        }
    }

    /** Each hook waits for the other, and one of them needs the plug-in's pool. */
    public static void addHooksThatMeet() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        Phaser both = new Phaser(2);
        hook(both::arriveAndAwaitAdvance);
        hook(() -> {
            both.arriveAndAwaitAdvance();
            CompletableFuture.runAsync(() -> System.out.println("met"), pool).join();
            pool.shutdown();
        });
    }

    public static void startPools() throws Exception {
        for (ExecutorService pool : List.of(Executors.newFixedThreadPool(2), Executors.newScheduledThreadPool(1), new ForkJoinPool(1))) {
            KEPT.add(pool);
            pool.submit(() -> {}).get();
            if (pool instanceof ScheduledExecutorService) ((ScheduledExecutorService) pool).schedule(() -> {}, 1, TimeUnit.DAYS);
        }
        new Timer("ticker").schedule(new TimerTask() { public void run() {} }, 0, 20);
    }

    public static void queueBehindSleeper() {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.submit(Lodger::sleep);
        Amenities.KEPT.put("future", pool.submit(() -> {}));
    }

    public static void startVirtual() throws Exception {
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, (Runnable) Lodger::sleep);
        ((Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)).execute(Lodger::sleep);
    }

    public static void restartForEver() {
        new Thread(() -> {
            try {
                Thread.sleep(1);
            } catch (InterruptedException ignored) {
            } finally {
                restartForEver();
            }
        }).start();
    }

    public static void sleepOnCommonPool() {
        ForkJoinPool.commonPool().execute(() -> { Amenities.note("sleeping"); sleep(); });
    }

    public static void useServices() throws Exception {
        Amenities.INHERITED.set(new Lodger());
        Amenities.useServices();
        Amenities.INHERITED.remove();
    }

    public static void useServicesAndSpin() throws Exception {
        useServices();
        Amenities.askKept();
        noteAndSpin();
    }

    public static void spinOnNewPool() throws Exception {
        Executors.newCachedThreadPool().submit(Lodger::noteAndSpin).get();
    }
}
