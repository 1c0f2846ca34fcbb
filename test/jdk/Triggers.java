import java.io.*;
import java.lang.ref.*;
import java.net.URL;
import java.util.*;

/** One method for each way to set off a stage of the JDK's start-up, and a few that look at the host. */
public class Triggers {
    enum Color { RED }

    public static Object out() {
        System.out.print("out");
        return System.out.checkError();
    }

    public static Object err() {
        System.err.print("err");
        return System.err.checkError();
    }

    public static Object in() throws IOException { return System.in.read(); }
    public static Object reflectedStream() throws Exception { return System.class.getField("out").get(null) != null; }
    public static Object property() { return System.getProperty("given"); }
    public static Object lineSeparator() { return System.lineSeparator().length(); }
    public static Object boxing() { return Integer.valueOf(127) == Integer.valueOf(127); }
    public static Object enumConstant() { return Color.valueOf("RED"); }
    public static Object hiddenFields() { return ClassLoader.class.getDeclaredFields().length; }
    public static Object thread() { return Thread.currentThread().getThreadGroup().getName(); }
    public static Object contextLoader() { return Thread.currentThread().getContextClassLoader().getName(); }
    public static Object ownLoader() { return Triggers.class.getClassLoader().getParent().getName(); }
    public static Object systemLoader() { return ClassLoader.getSystemClassLoader().getParent().getName(); }
    public static Object newLoader() throws Exception { return new ClassLoader() {}.loadClass("java.sql.Date"); }
    public static Object module() { return java.sql.Date.class.getModule().isExported("java.sql"); }
    public static Object descriptor() { return Object.class.getModule().getDescriptor().name(); }
    public static Object layer() { return ModuleLayer.boot().findModule("java.sql").get(); }
    public static Object service() { return ServiceLoader.load(Runnable.class).findFirst(); }
    public static Object localeData() { return String.format(Locale.GERMANY, "%.1f", 0.5); }
    public static Object logger() { return java.util.logging.Logger.getLogger("").getLevel(); }
    public static Object cipher() throws Exception { return javax.crypto.Cipher.getInstance("AES").getProvider().getName(); }
    public static Object bootPackage() { return String.class.getPackage(); }
    public static Object domain() { return Triggers.class.getProtectionDomain().getClassLoader().getName(); }
    public static Object resource() { return Triggers.class.getResource("Triggers.class").getProtocol(); }
    public static Object stackTrace() { return new Throwable().getStackTrace()[0].getClassLoaderName(); }
    public static Object stackWalk() { return StackWalker.getInstance().walk(s -> s.findFirst()).get().getMethodName(); }

    public static Object newThread() throws InterruptedException {
        Thread thread = new Thread();
        thread.start();
        thread.join();
        return thread.getState();
    }

    public static Object reference() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> weak = new WeakReference<>(new Object(), queue);
        System.gc();
        return queue.remove(5_000) == weak;
    }

    public static String text(Object value) { return String.valueOf(value); }

    public static String threadName() { return Thread.currentThread().getName(); }
    public static void dropContextLoader() { Thread.currentThread().setContextClassLoader(null); }
    public static void loadLibrary() { System.loadLibrary("m"); }

    public static void exitWithHook() {
        Runtime.getRuntime().addShutdownHook(new Thread(Triggers::out));
        System.exit(3);
    }

    public static String[] urls(String name) throws IOException {
        return Collections.list(Triggers.class.getClassLoader().getResources(name)).stream()
                .map(URL::toString).toArray(String[]::new);
    }

    public static String read(String url, String relative) throws Exception {
        try (InputStream in = new URL(new java.net.URI(url).toURL(), relative).openStream()) {
            return new String(in.readAllBytes(), "UTF-8");
        }
    }
}
