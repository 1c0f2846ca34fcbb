import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.net.URL;
import java.security.ProtectionDomain;

/** An agent that prints the classes of the package t, and a guest that appends to the system loader. */
public class Spy {
    public static void premain(String options, Instrumentation instrumentation) {
        if ("fail".equals(options)) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
            throw new IllegalStateException("no licence");
        }
        System.out.println("started with " + options);
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
                if (name.startsWith("t/")) System.out.println(name + " of " + loader.getName());
                while (name.equals("t/Endless")) Thread.onSpinWait();
                return null;
            }
        });
    }

    public static void main(String[] args) { System.out.println("main"); }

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
