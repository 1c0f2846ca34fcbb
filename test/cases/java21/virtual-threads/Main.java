import java.time.Duration;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

public class Main {
    static class Slow {
        static final int VALUE;
        static { LockSupport.parkNanos(20_000_000); VALUE = 7; }
    }

    static <T> T onVirtual(Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofVirtual().name("v").start(task).join();
        return task.get();
    }

    public static void main(String[] args) {
        Show.value("identity", () -> onVirtual(() -> {
            Thread self = Thread.currentThread();
            return List.of(self.isVirtual(), self.isDaemon(), self.getName(), self.getThreadGroup().getName());
        }));
        Show.value("context loader", () -> onVirtual(() -> Thread.currentThread().getContextClassLoader().getName()));
        Show.value("not among all threads", () -> onVirtual(() ->
                Thread.getAllStackTraces().containsKey(Thread.currentThread())));
        Show.value("own stack", () -> onVirtual(() -> Thread.currentThread().getStackTrace()[1].getClassName()));
        Show.value("many wait for one initializer", () -> {
            AtomicInteger sum = new AtomicInteger();
            try (ExecutorService each = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < 200; i++) each.execute(() -> sum.addAndGet(Slow.VALUE));
            }
            return sum;
        });
        Show.value("park and unpark", () -> {
            Thread parked = Thread.startVirtualThread(LockSupport::park);
            while (parked.getState() != Thread.State.WAITING) Thread.yield();
            LockSupport.unpark(parked);
            return parked.join(Duration.ofSeconds(60)) + " " + parked.getState();
        });
        Show.failure("interrupted sleep", () -> onVirtual(() -> {
            Thread.currentThread().interrupt();
            Thread.sleep(Duration.ofDays(1));
            return null;
        }));
        Show.value("uncaught", () -> {
            CompletableFuture<Throwable> seen = new CompletableFuture<>();
            Thread.ofVirtual().uncaughtExceptionHandler((thread, error) -> seen.complete(error))
                    .start(() -> { throw new IllegalStateException("lost"); });
            return seen.get();
        });
        // It does not keep the program from ending.
        Thread.startVirtualThread(() -> { for (;;) LockSupport.park(); });
    }
}
