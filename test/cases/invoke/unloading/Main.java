// Neither reflection, call sites nor method handles keep a class alive, and a handle alone keeps its class usable.
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.net.*;
import java.nio.file.*;
import java.util.function.Supplier;

public class Main {
    public static class Plugin {
        public int count;
        record Point(int x) {}
        public static String work() throws Exception {
            Plugin plugin = new Plugin();
            MethodHandles.lookup().findVarHandle(Plugin.class, "count", int.class).compareAndSet(plugin, 0, 2);
            Supplier<String> text = () -> new Point(plugin.count) + "!";
            return text.get();
        }
    }
    public static class Ghost {
        public static int calls;
        public static String work() { return "call " + ++calls; }
    }

    static String fate(WeakReference<?> reference) {
        for (int i = 0; i < 5 && reference.get() != null; i++) System.gc();
        return reference.get() == null ? "unloaded" : "alive";
    }

    static WeakReference<?> usePlugin() throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of("classes").toUri().toURL()}, null)) {
            Class<?> type = loader.loadClass("Main$Plugin");
            Show.value("plug-in", () -> type.getMethod("work").invoke(null) + " " + type.getField("count").get(type.getConstructor().newInstance()));
            return new WeakReference<>(loader);
        }
    }

    static MethodHandle handle;

    static WeakReference<?> defineGhost() throws Exception {
        MethodHandles.Lookup ghost = MethodHandles.lookup().defineHiddenClass(Files.readAllBytes(Path.of("classes/Main$Ghost.class")), true);
        handle = ghost.findStatic(ghost.lookupClass(), "work", MethodType.methodType(String.class));
        return new WeakReference<>(ghost.lookupClass());
    }

    public static void main(String[] args) throws Throwable {
        System.out.println("its loader: " + fate(usePlugin()));
        WeakReference<?> ghost = defineGhost();
        System.out.println("with a handle: " + fate(ghost));
        Show.value("through it", () -> (String) handle.invokeExact());
        handle = null;
        System.out.println("without: " + fate(ghost));
    }
}
