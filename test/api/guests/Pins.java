package guest;

import java.util.concurrent.CountDownLatch;

/** The ways in which a loader's object outstays its welcome. */
public class Pins {
    public static Object cache;
    private static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
    private static final CountDownLatch RELEASED = new CountDownLatch(1);
    private static Thread holder;

    public static void inThreadLocal(Object value) { LOCAL.set(value); }
    public static void clearThreadLocal() { LOCAL.remove(); }

    public static void inThread(Object value) {
        holder = new Thread(() -> {
            try {
                RELEASED.await();
            } catch (InterruptedException e) {
                throw new IllegalStateException(String.valueOf(value));
            }
        }, "holder");
        holder.start();
    }

    public static void endThread() throws InterruptedException {
        RELEASED.countDown();
        holder.join();
        holder = null;
    }
}
