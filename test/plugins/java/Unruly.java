import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** The code that the tests of soft stops stop. */
public class Unruly {
    static final ReentrantLock LOCK = new ReentrantLock();
    static final ExecutorService POOL = Executors.newFixedThreadPool(1);
    static final Map<String, Thread> THREADS = new ConcurrentHashMap<>();
    static volatile long turns;

    static native void callHost();

    public static void spin() { while (true) turns++; }
    public static long turns() { return turns; }
    public static int answer() { return 42; }
    public static Runnable spinner() { return Unruly::spin; }
    public static Runnable noter() { return () -> Library.note("ran"); }

    static void stopBy(String how) {
        switch (how) {
            case "spinning": spin(); break;
            case "exit": System.exit(3); break;
            default: callHost();
        }
    }

    public static void withEveryHandler(String how) {
        LOCK.lock();
        try (AutoCloseable resource = () -> Library.note("closed")) {
            try {
                try {
                    synchronized (Library.MONITOR) { stopBy(how); }
                } catch (Error error) {
                    Library.note("rethrown");
                    throw error;
                }
            } catch (Throwable error) {
                Library.note("caught");
            } finally {
                try { Integer.parseInt("x"); } catch (NumberFormatException expected) { Library.note("finally"); }
            }
            Library.note("went on");
        } catch (Throwable error) {
            Library.note("wrapped");
            throw new IllegalStateException(error);
        } finally {
            LOCK.unlock();
        }
    }

    public static boolean isLocked() { return LOCK.isLocked(); }

    public static void afterSwallowed(String how) { Library.swallow(() -> stopBy(how)); turns = -1; }
    public static void afterWrapped(String how) { try { Library.wrap(() -> stopBy(how)); } catch (IllegalStateException e) { turns = -1; } }
    public static void afterFuture(String how) { new FutureTask<Void>(() -> stopBy(how), null).run(); turns = -1; }
    public static void afterReflection(String how) {
        try { Unruly.class.getDeclaredMethod("stopBy", String.class).invoke(null, how); } catch (Exception e) { }
        turns = -1;
    }
    public static void afterReturningFinally(String how) { returningFinally(how); turns = -1; }
    @SuppressWarnings("finally")
    static void returningFinally(String how) { try { stopBy(how); } finally { return; } }
    @SuppressWarnings("finally")
    public static void afterContinuingFinally(String how) {
        for (int round = 0; round < 2; round++) try { if (round == 0) stopBy(how); else turns = -1; } finally { continue; }
    }
    public static void afterThrowingFinally(String how) {
        try { try { stopBy(how); } finally { Integer.parseInt("x"); } } catch (NumberFormatException e) { turns = -1; }
    }

    public static void spinInFinally() {
        LOCK.lock();
        try { try { spin(); } finally { spin(); } } finally { LOCK.unlock(); }
    }
    public static void recurseInFinally() { try { spin(); } finally { recurseInFinally(); } }
    public static void retryInLibrary() { Library.retryForEver(Unruly::spin); }
    public static void spinInLibrary() { Library.spinAndSwallow(); }
    public static void spinInJdk() { "a".repeat(60).matches("(.*a){40}\\1b"); }
    public static void recurseWithoutLoop() { branch(200); }
    static void branch(int depth) { if (depth > 0) { branch(depth - 1); branch(depth - 1); } }

    public static void block(String how) throws Exception {
        try {
            switch (how) {
                case "sleep": Thread.sleep(Long.MAX_VALUE); break;
                case "wait": synchronized (LOCK) { LOCK.wait(); } break;
                case "park": while (true) LockSupport.park();
                case "queue": new LinkedBlockingQueue<String>().take(); break;
                case "latch": new CountDownLatch(1).await(); break;
                case "future": new CompletableFuture<String>().join(); break;
                default: Thread.currentThread().join();
            }
        } catch (InterruptedException e) {
            Library.note("caught");
        }
    }
    public static boolean isInterrupted() { return Thread.currentThread().isInterrupted(); }
    public static void interruptSelf() { Thread.currentThread().interrupt(); }

    public static void passThrough(String lock) { Library.take(lock); Library.release(lock); }
    public static void awaitSignal() { Library.awaitSignal(); }
    public static int useSlow() { return Library.Slow.value; }

    public static void start(String name, String how) {
        Thread thread = new Thread(() -> {
            try {
                if (how.equals("spin")) spin();
                if (how.equals("fail")) throw new IllegalStateException("lost");
                while (how.equals("monitor")) synchronized (THREADS) { turns++; }
                while (how.equals("lock")) { LOCK.lock(); try { turns++; } finally { LOCK.unlock(); } }
                block(how);
            } catch (RuntimeException e) {
                throw e;
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        THREADS.put(name, thread);
        thread.start();
    }
    public static void startAndSpin(String name, String how) { start(name, how); spin(); }
    public static boolean isAlive(String name) { return THREADS.get(name).isAlive(); }
    public static boolean outlivesMoment(String name) throws Exception { THREADS.get(name).join(200); return isAlive(name); }
    public static void respawnAndSpin() { respawn(); spin(); }
    static void respawn() { new Thread(Unruly::respawn).start(); }

    public static void requeue() { ForkJoinPool.commonPool().execute(Unruly::requeue); }

    public static void startManyInJdk() {
        CountDownLatch go = new CountDownLatch(1);
        for (int i = 0; i < 20; i++) {
            new Thread(() -> {
                try { go.await(); spinInJdk(); } catch (InterruptedException e) { spinInJdk(); } finally { spin(); }
            }).start();
        }
        go.countDown();
    }
    public static void fillCommonPool() {
        for (int i = 0; i <= ForkJoinPool.getCommonPoolParallelism(); i++) ForkJoinPool.commonPool().execute(Unruly::spin);
    }

    public static int askPool() throws Exception { return POOL.submit(() -> 42).get(); }
    public static void askPoolAndSpin() throws Exception { askPool(); spin(); }
    public static void spinOn(String where) {
        switch (where) {
            case "submit": POOL.submit(Unruly::spin); break;
            case "execute": POOL.execute(Unruly::spin); break;
            case "common": ForkJoinPool.commonPool().submit(Unruly::spin); break;
            case "delayer": CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS, Runnable::run).execute(Unruly::spin); break;
            default: timer(where).schedule(new TimerTask() { public void run() { spin(); } }, 0);
        }
    }
    public static int ask(String where) throws Exception {
        CompletableFuture<Integer> answer = new CompletableFuture<>();
        Runnable task = () -> answer.complete(42);
        switch (where) {
            case "submit": case "execute": POOL.execute(task); break;
            case "common": ForkJoinPool.commonPool().execute(task); break;
            case "delayer": CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS, Runnable::run).execute(task); break;
            default: timer(where).schedule(new TimerTask() { public void run() { task.run(); } }, 0);
        }
        return answer.get();
    }

    static class Own { static final Timer TIMER = new Timer(); }
    static Timer timer(String which) {
        return which.equals("own") ? Own.TIMER : which.equals("host's") ? Library.timer : Library.Timers.SHARED;
    }
    public static void spinRepeatedlyOn(String which) {
        timer(which).scheduleAtFixedRate(new TimerTask() { public void run() { spin(); } }, 0, 1);
    }

    public static void viaHostAndSpin() { callHost(); spin(); }
    public static void spinAndThenStart(String name, String how) { try { spin(); } finally { start(name, how); } }
    public static void askLibraryPoolAndSpin() throws Exception { Library.pool.submit(() -> 42).get(); spin(); }
    public static int waitOnLibraryPool() throws Exception {
        return Library.pool.submit(() -> { Library.awaitSignal(); return 42; }).get();
    }
    public static void joinOwnTask() { new RecursiveAction() { protected void compute() { } }.join(); }
    public static void parkOnce() { LockSupport.park(); }

    public static void count(int times) { for (int i = 0; i < times; i++) turns++; }
    public static int depth() { try { return depth() + 1; } catch (StackOverflowError e) { return 0; } }
    public static String contextName() { return Thread.currentThread().getContextClassLoader().getName(); }
    public static void viaHost() { callHost(); }
}
