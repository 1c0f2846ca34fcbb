import java.util.ArrayList;
import java.util.List;

// Each release and each notification wakes one thread, so a single lost wake-up leaves these threads waiting for good.
// Some waits time out and some are interrupted, at the moment at which they may be chosen.
public class Main {
    static final Object lock = new Object();
    static final int THREADS = 60, ROUNDS = 50;
    static int tokens, taken;

    static void take(int patience) {
        for (int round = 0; round < ROUNDS; ++round) {
            synchronized (lock) {
                while (tokens == 0) {
                    try {
                        lock.wait(patience);
                    } catch (InterruptedException again) {
                        // an interrupted wait has used up no notification
                    }
                }
                --tokens;
                ++taken;
                Thread.yield();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        List<Thread> takers = new ArrayList<>();
        for (int index = 0; index < THREADS; ++index) {
            int patience = index % 4 == 0 ? 1 : 0;
            takers.add(new Thread(() -> take(patience)));
            takers.get(index).start();
        }
        for (int given = 0; given < THREADS * ROUNDS; ++given) {
            takers.get(given % THREADS).interrupt();
            synchronized (lock) {
                ++tokens;
                if (given % 100 == 0) lock.notifyAll();
                else lock.notify();
            }
            Thread.yield();
        }
        for (Thread taker : takers) taker.join();
        System.out.println(taken + " taken, " + tokens + " left");
    }
}
