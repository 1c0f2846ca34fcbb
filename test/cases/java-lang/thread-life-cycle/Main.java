import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** A thread's states, interruption and end. */
public class Main {
    interface Body {
        void run() throws InterruptedException;
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
        System.out.println(thread.getName() + " is " + state);
    }

    static void interrupt(String name, Thread.State state, Body body) throws InterruptedException {
        Thread thread = new Thread(() -> {
            try {
                body.run();
                System.out.println(name + " returned, flag " + Thread.interrupted());
            } catch (InterruptedException e) {
                System.out.println(name + " threw " + e.getMessage() + ", flag " + Thread.interrupted());
            }
        }, name);
        thread.start();
        await(thread, state);
        thread.interrupt();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        ThreadGroup group = main.getThreadGroup();
        System.out.println(main.getName() + " " + main.getPriority() + " " + main.isDaemon() + " " + main.getState());
        System.out.println(group.getName() + " in " + group.getParent().getName() + ", active " + group.activeCount());

        Object lock = new Object();
        interrupt("sleeper", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interrupt("waiter", Thread.State.WAITING, () -> {
            synchronized (lock) {
                lock.wait();
            }
        });
        interrupt("parker", Thread.State.WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.park();
        });

        Thread blocked = new Thread(() -> {
            synchronized (lock) {
                System.out.println("holds the lock: " + Thread.holdsLock(lock));
            }
        }, "blocked");
        System.out.println(blocked.getState() + " " + blocked.isAlive());
        synchronized (lock) {
            blocked.start();
            await(blocked, Thread.State.BLOCKED);
            System.out.println("in " + blocked.getStackTrace()[0].getMethodName().replaceAll("[0-9]", ""));
            System.out.println("listed: " + Thread.getAllStackTraces().containsKey(blocked));
        }
        blocked.join();
        System.out.println(blocked.getState() + " " + blocked.isAlive() + " " + blocked.getThreadGroup());
        try {
            blocked.start();
        } catch (IllegalThreadStateException e) {
            System.out.println("starts only once");
        }
        try {
            lock.wait();
        } catch (IllegalMonitorStateException e) {
            System.out.println("wait needs the lock");
        }

        InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
        inherited.set("from main");
        Thread failing = new Thread(() -> {
            throw new IllegalStateException(inherited.get());
        });
        failing.setPriority(7);
        failing.setUncaughtExceptionHandler((t, e) -> System.out.println(t.getName() + " " + t.getPriority() + " " + e));
        failing.start();
        failing.join();

        Thread daemon = new Thread(() -> {
            while (true) LockSupport.park();
        });
        daemon.setDaemon(true);
        daemon.start();
        CountDownLatch hooked = new CountDownLatch(1);
        new Thread(() -> {
            try {
                hooked.await();
                main.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println("outlives main, which is " + main.getState());
        }).start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        hooked.countDown();
    }
}
