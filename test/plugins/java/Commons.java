import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.logging.*;

/** State that a host's own library keeps for all plug-ins. Each part has a class of its own, so it starts late. */
public class Commons {
    public static final AtomicLong KEYS = new AtomicLong();
    public static final ConcurrentHashMap<Integer, String> MAP = new ConcurrentHashMap<>();
    public static final ConcurrentSkipListMap<Long, String> SORTED = new ConcurrentSkipListMap<>();
    public static final Map<Integer, String> LOCKED_MAP = Collections.synchronizedMap(new HashMap<>());
    public static final CopyOnWriteArrayList<Long> LIST = new CopyOnWriteArrayList<>();
    public static final BlockingQueue<Object> QUEUE = new LinkedBlockingQueue<>();
    public static final ReentrantLock FAIR_LOCK = new ReentrantLock(true);
    private static final ReadWriteLock READ_WRITE = new ReentrantReadWriteLock();
    private static final Semaphore PERMIT = new Semaphore(1);

    public static <T> T locked(boolean writes, Supplier<T> work) {
        Lock lock = writes ? READ_WRITE.writeLock() : READ_WRITE.readLock();
        lock.lock();
        try { return work.get(); } finally { lock.unlock(); }
    }

    public static <T> T withPermit(Supplier<T> work) throws InterruptedException {
        PERMIT.acquire();
        try { return work.get(); } finally { PERMIT.release(); }
    }

    public static class Pools {
        public static final ExecutorService FIXED = Executors.newFixedThreadPool(2);
        public static final ExecutorService CACHED = Executors.newCachedThreadPool();
        public static final ScheduledExecutorService SCHEDULED = Executors.newScheduledThreadPool(1);
        public static final Timer TIMER = new Timer(true);
    }

    public static class Log {
        public static final Logger LOGGER = Logger.getLogger("commons");
        public static final PrintStream STREAM = new PrintStream(OutputStream.nullOutputStream());
        static {
            LOGGER.setUseParentHandlers(false);
            LOGGER.addHandler(new StreamHandler(STREAM, new SimpleFormatter()));
        }
    }

    public static class Json {
        public static final ObjectMapper MAPPER = new ObjectMapper();
    }

    public static class Database {
        private static final java.sql.Connection KEEPER = connect();
        static {
            try { KEEPER.createStatement().execute("create table if not exists t(k bigint primary key, v varchar)"); }
            catch (java.sql.SQLException e) { throw new IllegalStateException(e); }
        }

        public static java.sql.Connection connect() {
            try { return new org.h2.Driver().connect("jdbc:h2:mem:commons;LOCK_TIMEOUT=60000", new Properties()); }
            catch (java.sql.SQLException e) { throw new IllegalStateException(e); }
        }
    }
}
