import java.beans.Introspector;
import java.io.*;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.net.*;
import java.security.Provider;
import java.security.Security;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.*;
import java.util.concurrent.*;
import java.util.logging.*;
import javax.imageio.spi.IIORegistry;
import javax.imageio.spi.ImageInputStreamSpi;
import javax.imageio.stream.ImageInputStream;
import javax.management.*;
import javax.net.ssl.HttpsURLConnection;

/** A plug-in that leaves things behind. Each method leaves one kind, and returns a test of whether that is still there. */
public class Untidy implements Serializable {
    public interface Check {
        boolean holds() throws Exception;
    }

    private static final List<Check> CHECKS = new ArrayList<>();
    private static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
    private static final Logger ROOT = Logger.getLogger("");
    private static final Set<Object> KEPT = new HashSet<>();
    private static String name;
    private static volatile String manner = "politely";

    public static void leave(String ownName, String kind) throws Exception {
        name = ownName;
        CHECKS.add((Check) Untidy.class.getDeclaredMethod(kind).invoke(null));
    }

    public static boolean isAllThere() throws Exception {
        for (Check check : CHECKS) {
            if (!check.holds()) return false;
        }
        return true;
    }

    public static void cleanUp(String how) {
        manner = how;
    }

    /** The plug-in's part of a removal. */
    static void sayGoodbye(String what) {
        Services.note(what);
        if (manner.equals("throwing")) throw new IllegalStateException("never");
        while (manner.equals("spinning")) {}
        if (manner.equals("blocking")) new Semaphore(0).acquireUninterruptibly();
        if (manner.equals("untidily")) Services.CURRENT.set(new Untidy());
    }

    public int getSize() {
        return 1;
    }

    // Threads

    static Check threadLocal() {
        LOCAL.set(new Untidy());
        return () -> LOCAL.get() instanceof Untidy;
    }

    static Check threadLocalOfWorker() throws Exception {
        ThreadLocal<Object> local = InheritableThreadLocal.withInitial(Untidy::new);
        Object value = Services.WORKER.submit(local::get).get();
        return () -> Services.WORKER.submit(local::get).get() == value;
    }

    static Check sharedThreadLocal() {
        Services.CURRENT.set(Map.of("list", new ArrayList<>(List.of(Optional.of(Untidy.class)))));
        return () -> true;
    }

    static Check forgottenThreadLocal() {
        new ThreadLocal<>().set(new Untidy[0]);
        return () -> true;
    }

    static Check manyThreadLocals() {
        for (int i = 0; i < 5000; i++) {
            ThreadLocal<Object> local = new ThreadLocal<>();
            local.set(new Untidy());
            KEPT.add(local);
        }
        return () -> true;
    }

    static Check contextLoader() throws Exception {
        Services.WORKER.submit(() -> Thread.currentThread().setContextClassLoader(Untidy.class.getClassLoader())).get();
        return () -> true;
    }

    static Check threadsHandler() throws Exception {
        Services.WORKER.submit(() -> Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {})).get();
        return () -> true;
    }

    static Check endedThread() throws Exception {
        Thread thread = new Thread(() -> {});
        thread.start();
        thread.join();
        Services.REGISTRY.add(thread);
        return () -> true;
    }

    static class Group extends ThreadGroup {
        Group() {
            super(name);
        }
    }

    static Check threadGroup() {
        Services.REGISTRY.add(new Thread(new Group(), (Runnable) null));
        return () -> true;
    }

    // Tasks

    static Check timerTask() {
        TimerTask task = new TimerTask() {
            public void run() {}
        };
        Services.TIMER.schedule(task, name.equals("neighbour") ? 7_200_000 : 3_600_000);
        return task::cancel;
    }

    static Check scheduledTask() {
        Future<?> task = Services.SCHEDULER.schedule(() -> {}, 1, TimeUnit.HOURS);
        return () -> !task.isDone() && Services.SCHEDULER.getQueue().contains(task);
    }

    static Check wrappedTask() {
        Future<?> task = Services.schedule(() -> {});
        return () -> !task.isDone();
    }

    static Check queuedTask() {
        Runnable task = () -> {};
        Services.BUSY.execute(task);
        return () -> Services.BUSY.getQueue().contains(task);
    }

    static Check forkedTasks() {
        ForkJoinTask<?> own = Services.FORKS.submit(new RecursiveAction() {
            protected void compute() {}
        });
        Services.FORKS.execute(() -> {});
        return () -> {
            Services.GO.countDown();
            return own.get() == null && Services.FORKS.submit(() -> true).get();
        };
    }

    static Check delayedTask() {
        Future<?> task = CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(1, TimeUnit.HOURS));
        return () -> !task.isDone();
    }

    static Check timeout() {
        Future<?> task = new CompletableFuture<>().completeOnTimeout(new Untidy(), 1, TimeUnit.HOURS);
        return () -> !task.isDone();
    }

    static Check callback() {
        Future<?> task = Services.EVENT.thenRun(() -> {});
        return () -> !task.isDone() && !Services.EVENT.isDone();
    }

    static Check threadFactory() {
        Services.SCHEDULER.setThreadFactory(task -> new Thread(task));
        return () -> true;
    }

    static Check cleaner() {
        boolean[] hasRun = {false};
        Services.CLEANER.register(KEPT, () -> {
            hasRun[0] = true;
            sayGoodbye("cleaned");
        });
        return () -> !hasRun[0];
    }

    // Registries

    static <T> T proxy(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(Untidy.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) ->
                method.getName().equals("toString") ? "a proxy" : null));
    }

    static Check driver() throws Exception {
        Driver driver = proxy(Driver.class);
        DriverManager.registerDriver(driver, () -> sayGoodbye("deregistered"));
        return () -> DriverManager.drivers().anyMatch(each -> each == driver);
    }

    public interface GaugeMBean {
        int getValue();
    }

    public static class Gauge implements GaugeMBean, MBeanRegistration {
        public int getValue() {
            return 7;
        }

        public ObjectName preRegister(MBeanServer server, ObjectName name) {
            return name;
        }

        public void postRegister(Boolean isDone) {}

        public void preDeregister() {
            sayGoodbye("unregistered");
        }

        public void postDeregister() {}
    }

    static Check mbean() throws Exception {
        ObjectName gauge = new ObjectName("acme:name=" + name);
        ManagementFactory.getPlatformMBeanServer().registerMBean(new Gauge(), gauge);
        return () -> ManagementFactory.getPlatformMBeanServer().getAttribute(gauge, "Value").equals(7);
    }

    static Check listenTo(ObjectName emitter) throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        NotificationListener listener = (notification, handback) -> {};
        server.addNotificationListener(emitter, listener, null, null);
        return () -> {
            server.removeNotificationListener(emitter, listener);
            return true;
        };
    }

    static Check serverListener() throws Exception {
        return listenTo(MBeanServerDelegate.DELEGATE_NAME);
    }

    static Check memoryListener() throws Exception {
        return listenTo(new ObjectName(ManagementFactory.MEMORY_MXBEAN_NAME));
    }

    static Check provider() {
        Provider provider = new Provider(name, "1", "") {};
        Security.addProvider(provider);
        return () -> Security.getProvider(name) == provider;
    }

    static class Images extends ImageInputStreamSpi {
        Images() {
            super("acme", "1", String.class);
        }

        public ImageInputStream createInputStreamInstance(Object input, boolean useCache, File folder) {
            return null;
        }

        public String getDescription(Locale locale) {
            return name;
        }
    }

    static Check imageProvider() {
        IIORegistry.getDefaultInstance().registerServiceProvider(new Images());
        return () -> IIORegistry.getDefaultInstance().getServiceProviderByClass(Images.class) != null;
    }

    // Logging

    static class Sink extends Handler {
        public void publish(LogRecord record) {}

        public void flush() {}

        public void close() {
            sayGoodbye("closed");
        }
    }

    static Check addToRoot(Handler handler) {
        ROOT.addHandler(handler);
        return () -> List.of(ROOT.getHandlers()).contains(handler);
    }

    static Check logHandler() {
        return addToRoot(new Sink());
    }

    static Check jdkLogHandler() {
        return addToRoot(new StreamHandler(new ByteArrayOutputStream(), new SimpleFormatter()));
    }

    static Logger sharedLogger(String suffix) {
        Logger logger = Logger.getLogger(name + suffix);
        Services.REGISTRY.add(logger);
        return logger;
    }

    static Check logFilter() {
        Logger logger = sharedLogger(".filtered");
        logger.setFilter(record -> true);
        return () -> logger.getFilter() != null;
    }

    static Check logLevel() {
        Logger logger = sharedLogger(".levelled");
        Level level = new Level("LOUD", 950) {};
        logger.setLevel(level);
        return () -> logger.getLevel() == level;
    }

    static Check logFormatter() {
        ROOT.getHandlers()[0].setFormatter(new SimpleFormatter() {});
        return () -> true;
    }

    static Check logger() {
        Logger own = new Logger(name + ".own", null) {};
        LogManager.getLogManager().addLogger(own);
        Logger child = sharedLogger(".own.child");
        return () -> child.getParent() == own;
    }

    static Check logListener() {
        LogManager.getLogManager().addConfigurationListener(() -> {});
        return () -> true;
    }

    public static boolean hasConsoleHandler() {
        return ROOT.getHandlers()[0] instanceof ConsoleHandler && ROOT.getHandlers()[0].getFormatter() != null;
    }

    // Defaults, of which there is one each

    static Check defaultHandler() {
        Thread.UncaughtExceptionHandler handler = (thread, error) -> {};
        Thread.setDefaultUncaughtExceptionHandler(handler);
        return () -> Thread.getDefaultUncaughtExceptionHandler() == handler;
    }

    static Check authenticator() {
        Authenticator authenticator = new Authenticator() {};
        Authenticator.setDefault(authenticator);
        return () -> Authenticator.getDefault() == authenticator;
    }

    static Check cookieHandler() {
        CookieHandler handler = new CookieManager(null, (uri, cookie) -> true);
        CookieHandler.setDefault(handler);
        return () -> CookieHandler.getDefault() == handler;
    }

    static Check proxySelector() {
        ProxySelector selector = new ProxySelector() {
            public List<java.net.Proxy> select(URI uri) {
                return List.of();
            }

            public void connectFailed(URI uri, SocketAddress address, IOException error) {}
        };
        ProxySelector.setDefault(selector);
        return () -> ProxySelector.getDefault() == selector;
    }

    static Check hostnameVerifier() {
        HttpsURLConnection.setDefaultHostnameVerifier((host, session) -> true);
        return () -> HttpsURLConnection.getDefaultHostnameVerifier().verify("", null);
    }

    static Check timeZone() {
        TimeZone.setDefault(new SimpleTimeZone(0, "Acme") {});
        return () -> TimeZone.getDefault().getID().equals("Acme");
    }

    static Check urlHandler() throws Exception {
        URL.setURLStreamHandlerFactory(protocol -> !protocol.equals("acme") ? null : new URLStreamHandler() {
            protected URLConnection openConnection(URL url) {
                return null;
            }
        });
        new URL("acme:first");
        return () -> new URL("acme:second").getPath().equals("second");
    }

    static Check allProperties() {
        Properties properties = new Properties() {};
        properties.putAll(System.getProperties());
        System.setProperties(properties);
        return () -> System.getProperties() == properties;
    }

    public static boolean haveDefaultsReturned() {
        return !HttpsURLConnection.getDefaultHostnameVerifier().verify("", null) && ProxySelector.getDefault() != null
                && !TimeZone.getDefault().getID().equals("Acme") && System.getProperty("java.home") != null;
    }

    // Caches

    static Check property() {
        System.getProperties().put(name, List.of(new Untidy()));
        return () -> System.getProperties().containsKey(name);
    }

    static Check classValue() {
        ClassValue<Object> values = new ClassValue<>() {
            protected Object computeValue(Class<?> type) {
                return new Untidy();
            }
        };
        Object value = values.get(String.class);
        return () -> values.get(String.class) == value;
    }

    static Check beanInfo() throws Exception {
        Object info = Introspector.getBeanInfo(Untidy.class);
        return () -> Introspector.getBeanInfo(Untidy.class) == info;
    }

    public static class Texts extends ListResourceBundle {
        protected Object[][] getContents() {
            return new Object[][] {{"key", "text"}};
        }
    }

    static Check resourceBundle() {
        ResourceBundle.getBundle("Untidy$Texts");
        return () -> ResourceBundle.getBundle("Untidy$Texts").getString("key").equals("text");
    }

    static Check serialization() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new ArrayList<>(List.of(new Untidy())));
        }
        Check reads = () -> new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject() != null;
        reads.holds();
        return reads;
    }

    static Check methodHandle() {
        MethodType type = MethodType.methodType(Untidy.class, Untidy.class);
        Services.IDENTITY.asType(type);
        return () -> Services.IDENTITY.asType(type).type() == type;
    }

    static Check constantException() {
        return Services.Failures.FULL.getMessage()::isEmpty;
    }

    static Check nothing() throws Exception {
        LOCAL.set(new Untidy());
        LOCAL.remove();
        Thread thread = new Thread(() -> LOCAL.set(new Untidy()));
        thread.start();
        thread.join();
        Services.WORKER.submit(() -> 1).get();
        Services.CLEANER.register(KEPT, () -> {}).clean();
        return () -> true;
    }

    // For single tests

    public static String readJar(String path) throws IOException {
        try (InputStream in = new URL("jar:file:" + path + "!/text").openStream()) {
            return new String(in.readAllBytes());
        }
    }

    public static String readZipFileSystem(String path) throws IOException {
        URI zip = URI.create("jar:file:" + path);
        return java.nio.file.Files.readString(java.nio.file.FileSystems.newFileSystem(zip, Map.of()).getPath("text"));
    }

    public static String readOpenZipFileSystem(String path) throws IOException {
        return java.nio.file.Files.readString(java.nio.file.Path.of(URI.create("jar:file:" + path + "!/text")));
    }

    public static void keep(Object foreign) {
        LOCAL.set(foreign);
    }

    public static Object kept() {
        return LOCAL.get();
    }

    public static void shareWith(Object foreign) {
        Services.CURRENT.set(List.of(new Untidy(), foreign));
    }

    public static boolean isShared() {
        return Services.CURRENT.get() != null;
    }
}
