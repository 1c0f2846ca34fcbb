import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.math.*;
import java.nio.charset.*;
import java.security.*;
import java.sql.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.logging.*;
import java.util.stream.*;

/** Everyday work on state that plug-ins share. Each chore checks its own result. */
public class Chores {
    /** The host may throw from it. */
    static native void visitHost();

    /** Code of the plug-in that the JDK or a library calls back: a place where a stop can strike. */
    static <T> T own(T value) {
        for (int i = 0; i < 20; i++) { }
        visitHost();
        return value;
    }

    static void check(Object actual, Object expected) {
        if (!expected.equals(actual)) throw new AssertionError(actual + " is not " + expected);
    }

    public static class Bean implements Serializable, Formattable {
        private int size = 7;
        public int getSize() { return own(size); }
        public void setSize(int size) { this.size = own(size); }
        public List<String> tags = List.of("a", "b");
        @Override public String toString() { return own("bean"); }
        @Override public void formatTo(java.util.Formatter to, int flags, int width, int precision) { to.format("%s", toString()); }
        private void readObject(ObjectInputStream in) throws Exception { own(in).defaultReadObject(); }
    }

    static final String[] NAMES = {
        "logging", "rootLogging", "printing", "concurrentMap", "skipList", "synchronizedMap", "copyOnWrite", "queue",
        "fairLock", "readWriteLock", "semaphore", "fixedPool", "cachedPool", "scheduledPool", "timer", "futures",
        "parallelStream", "formatting", "dates", "regex", "classLoading", "proxies", "methodHandles", "serialization",
        "security", "jackson", "h2"};

    public static String[] names() { return NAMES; }

    public static void repeat(String name) throws Throwable {
        while (true) run(name);
    }

    public static void run(String name) throws Throwable {
        long key = Commons.KEYS.incrementAndGet();
        switch (name) {
            case "logging": Commons.Log.LOGGER.log(Level.INFO, "{0} and {1}", new Object[] {new Bean(), key}); break;
            case "rootLogging": Logger.getLogger("chores." + key % 5).log(Level.WARNING, "{0}", new Bean()); break;
            case "printing":
                Commons.Log.STREAM.printf("%s %d%n", new Bean(), key);
                System.out.printf("%s%n", new Bean());
                break;
            case "concurrentMap":
                for (int i = 0; i < 40; i++) check(Commons.MAP.computeIfAbsent(i, k -> own("v" + k)), "v" + i);
                for (int i = 0; i < 40; i++) Commons.MAP.compute(i, (k, v) -> own(null));
                break;
            case "skipList":
                check(Commons.SORTED.merge(key, "a", (x, y) -> own(x + y)), "a");
                check(Commons.SORTED.merge(key, "b", (x, y) -> own(x + y)), "ab");
                check(Commons.SORTED.remove(key), "ab");
                break;
            case "synchronizedMap":
                for (int i = 0; i < 40; i++) check(Commons.LOCKED_MAP.computeIfAbsent(i, k -> own("v" + k)), "v" + i);
                Commons.LOCKED_MAP.values().removeIf(v -> own(true));
                break;
            case "copyOnWrite":
                Commons.LIST.add(key);
                check(Commons.LIST.removeIf(each -> own(each == key)), true);
                break;
            case "queue":
                Commons.QUEUE.put("item");
                Commons.QUEUE.removeIf(each -> own(false));
                check(Commons.QUEUE.take(), "item");
                break;
            case "fairLock":
                Commons.FAIR_LOCK.lock();
                try { check(own(Commons.FAIR_LOCK.getHoldCount()), 1); } finally { Commons.FAIR_LOCK.unlock(); }
                break;
            case "readWriteLock": check(Commons.locked(key % 2 == 0, () -> own(key)), key); break;
            case "semaphore": check(Commons.withPermit(() -> own(key)), key); break;
            case "fixedPool": check(Commons.Pools.FIXED.submit(() -> own(key)).get(), key); break;
            case "cachedPool":
                Callable<Long> task = () -> own(key);
                for (Future<Long> each : Commons.Pools.CACHED.invokeAll(List.of(task, task))) check(each.get(), key);
                break;
            case "scheduledPool":
                check(Commons.Pools.SCHEDULED.schedule(() -> own(key), 100, TimeUnit.MICROSECONDS).get(), key);
                break;
            case "timer":
                CountDownLatch done = new CountDownLatch(1);
                Commons.Pools.TIMER.schedule(new TimerTask() {
                    @Override public void run() { try { own(key); } finally { done.countDown(); } }
                }, 0);
                done.await();
                break;
            case "futures":
                check(new CompletableFuture<Long>().completeOnTimeout(key, 100, TimeUnit.MICROSECONDS)
                          .thenApply(Chores::own).thenApplyAsync(Chores::own, ForkJoinPool.commonPool()).join(), key);
                break;
            case "parallelStream": check(IntStream.range(0, 100).parallel().map(i -> own(i)).sum(), 4950); break;
            case "formatting":
                check(String.format(Locale.US, "%s %,.2f %x", new Bean(), 1234.5, 255), "bean 1,234.50 ff");
                check(new MessageFormat("{0} {1,number}", Locale.GERMANY).format(new Object[] {new Bean(), 1.5}), "bean 1,5");
                check(own(new BigDecimal("1.25").pow(3)).toString(), "1.953125");
                break;
            case "dates":
                ZonedDateTime time = Instant.EPOCH.atZone(ZoneId.of("Europe/Paris")).with(each -> own(each));
                check(DateTimeFormatter.ofPattern("EEEE HH:mm", Locale.US).format(time), "Thursday 01:00");
                break;
            case "regex": check(java.util.regex.Pattern.compile("\\d+").matcher("a1b22").replaceAll(m -> own("#")), "a#b#"); break;
            case "classLoading":
                ClassLoader loader = new ClassLoader(Chores.class.getClassLoader()) {
                    @Override protected Class<?> findClass(String wanted) throws ClassNotFoundException {
                        try (InputStream in = getResourceAsStream("Chores$Leaf.class")) {
                            byte[] bytes = own(in.readAllBytes());
                            return defineClass(null, bytes, 0, bytes.length);
                        } catch (IOException e) {
                            throw new ClassNotFoundException(wanted, e);
                        }
                    }
                };
                check(((Supplier<?>) loader.loadClass("other").getConstructor().newInstance()).get(), "leaf");
                check(ServiceLoader.load(java.nio.file.spi.FileSystemProvider.class).stream().map(Chores::own).count() > 0, true);
                break;
            case "proxies":
                Class<?>[] faces = {LongSupplier.class, key % 2 == 0 ? Runnable.class : Closeable.class};
                check(((LongSupplier) Proxy.newProxyInstance(Commons.class.getClassLoader(), faces, (p, m, a) -> own(key))).getAsLong(), key);
                break;
            case "methodHandles":
                MethodHandle size = MethodHandles.lookup().findVirtual(Bean.class, "getSize", MethodType.methodType(int.class));
                check(MethodHandles.dropArguments(size, 1, long.class).invoke(new Bean(), key), 7);
                check(Bean.class.getMethod("getSize").invoke(new Bean()), 7);
                break;
            case "serialization":
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(new ArrayList<>(List.of(new Bean()))); }
                check(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject().toString(), "[bean]");
                break;
            case "security":
                check(own(MessageDigest.getInstance("SHA-256")).digest("a".getBytes(Charset.forName("UTF-16LE"))).length, 32);
                check(own(UUID.randomUUID()).version(), 4);
                break;
            case "jackson":
                String json = Commons.Json.MAPPER.writeValueAsString(Commons.Json.MAPPER.readValue("{\"size\":3}", Bean.class));
                check(Commons.Json.MAPPER.readTree(json).get("size").asInt(), 3);
                break;
            case "h2":
                try (Connection db = Commons.Database.connect()) {
                    PreparedStatement insert = db.prepareStatement("insert into t values(?, ?)");
                    insert.setLong(1, key);
                    insert.setCharacterStream(2, new StringReader("row") {
                        @Override public int read(char[] to, int at, int most) throws IOException { return own(super.read(to, at, most)); }
                    });
                    insert.executeUpdate();
                    ResultSet rows = db.createStatement().executeQuery("select v from t where k = " + own(key));
                    check(rows.next() ? rows.getString(1) : null, "row");
                }
                break;
            default: throw new IllegalArgumentException(name);
        }
    }

    public static class Leaf implements Supplier<String> {
        @Override public String get() { return "leaf"; }
    }
}
