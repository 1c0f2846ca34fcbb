import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.security.ProtectionDomain;

/** An agent that prints the classes of the package t, and a guest that appends to the system loader. */
public class Spy {
    private static volatile boolean isInPhaser;

    public static void premain(String options, Instrumentation instrumentation) {
        if ("fail".equals(options)) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
            throw new IllegalStateException("no licence");
        }
        System.out.println("started with " + options);
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
                if (name.startsWith("t/")) System.out.println(name + " of " + loader.getName());
                if (name.contains("$Proxy")) System.out.println("a proxy in " + module);
                if (name.equals("t/Emptied")) return new byte[0];
                if (name.equals("java/util/concurrent/Phaser")) {
                    isInPhaser = true;
                    synchronized (Spy.class) { return null; }
                }
                while (name.equals("t/Endless")) Thread.onSpinWait();
                return null;
            }
        });
    }

    public static void main(String[] args) { System.out.println("main"); }

    public static String moduleOfProxy() {
        Class<?>[] types = {Runnable.class};
        return Proxy.newProxyInstance(Spy.class.getClassLoader(), types, (self, method, args) -> null).getClass().getModule().toString();
    }

    /** Loads a class of the JDK while another thread's transformer, which was given that class, waits for this thread. */
    public static boolean loadWhileAwaited() throws InterruptedException {
        Class<?>[] theirs = {null};
        Thread other = new Thread(() -> theirs[0] = java.util.concurrent.Phaser.class);
        Class<?> mine;
        synchronized (Spy.class) {
            other.start();
            while (!isInPhaser) Thread.sleep(1);
            mine = java.util.concurrent.Phaser.class;
        }
        other.join();
        return mine == theirs[0];
    }

    public static void append(String location) throws Throwable {
        ClassLoader system = ClassLoader.getSystemClassLoader();
        Field field = system.getClass().getSuperclass().getDeclaredField("ucp");
        field.setAccessible(true);
        URL url = location.startsWith("/") ? new File(location).toURI().toURL() : new URL(location);
        try {
            field.getType().getMethod("addURL", URL.class).invoke(field.get(system), url);
        } catch (java.lang.reflect.InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }
}
