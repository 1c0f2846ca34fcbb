import java.util.concurrent.CountDownLatch;

/** Many threads on one monitor: Crowd THREADS. Each thread has the same work, so the time should be linear. */
public final class Crowd {
    private static final int ROUNDS = 100;
    private static int count;

    public static void main(String[] args) throws InterruptedException {
        CountDownLatch go = new CountDownLatch(1);
        Thread[] threads = new Thread[Integer.parseInt(args[0])];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> contend(go));
            threads[i].start();
        }
        go.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        if (count != threads.length * ROUNDS) {
            System.exit(2);
        }
        System.out.println(count);
    }

    private static void contend(CountDownLatch go) {
        try {
            go.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        for (int round = 0; round < ROUNDS; round++) {
            synchronized (Crowd.class) {
                count++;
                Thread.yield(); // so that the others have to wait
            }
        }
    }
}
