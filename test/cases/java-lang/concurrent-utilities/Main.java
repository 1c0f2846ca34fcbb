import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

public class Main {
    static int guarded;

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        ConcurrentHashMap<Integer, Integer> counts = new ConcurrentHashMap<>();
        LongAdder adder = new LongAdder();
        ReentrantLock lock = new ReentrantLock();
        CyclicBarrier barrier = new CyclicBarrier(4);
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int task = 0; task < 4; task++) {
            int id = task;
            tasks.add(() -> {
                barrier.await();
                for (int i = 0; i < 3000; i++) {
                    counts.merge(i % 3, 1, Integer::sum);
                    adder.increment();
                    lock.lock();
                    guarded++;
                    lock.unlock();
                }
                return id;
            });
        }
        for (Future<Integer> done : pool.invokeAll(tasks)) System.out.print(done.get() + " ");
        System.out.println(counts + " " + adder + " " + guarded);

        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(2);
        pool.submit(() -> {
            for (int i = 1; i <= 100; i++) queue.put(i);
            return null;
        });
        int sum = 0;
        for (int i = 0; i < 100; i++) sum += queue.take();
        System.out.println(sum + " " + queue.poll(5, TimeUnit.MILLISECONDS));

        Future<?> endless = pool.submit(() -> new SynchronousQueue<>().take());
        try {
            endless.get(5, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            System.out.println("cancelled: " + endless.cancel(true));
        }
        pool.shutdown();
        System.out.println("terminated: " + pool.awaitTermination(20, TimeUnit.SECONDS));

        System.out.println(CompletableFuture.supplyAsync(() -> 6).thenCombine(
                CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b).get());
        System.out.println(IntStream.range(0, 10_000).parallel().asLongStream().sum());
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        System.out.println(timer.schedule(() -> "later", 5, TimeUnit.MILLISECONDS).get());
        timer.shutdown();
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        System.out.println(ThreadLocalRandom.current().nextInt(5, 6));
    }
}
