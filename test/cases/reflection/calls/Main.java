// Method.invoke and Constructor.newInstance: selection, conversions, and what is thrown for whose fault.
import java.lang.invoke.*;
import java.lang.reflect.*;

public class Main {
    interface Greeter { default String greet() { return "default"; } }
    static class Base implements Greeter {
        private String own() { return "base"; }
        String name() { return "base"; }
    }
    static class Derived extends Base {
        Derived() {}
        Derived(long size, String text) { if (text == null) throw new IllegalStateException("size " + size); }
        String own() { return "derived"; }
        @Override String name() { return "derived"; }
    }
    abstract static class Abstract {}
    enum Level { LOW }

    static String mix(byte b, long j, char c, double d, boolean z, Object o) { return b + " " + j + " " + c + " " + d + " " + z + " " + o; }
    static float half(float value) { return value / 2; }
    static void fail() throws Exception { throw new Exception("checked"); }
    static int dive(Method self) throws Exception { return (int) self.invoke(null, self) + 1; }

    static Method method(Class<?> type, String name) {
        for (Method method : type.getDeclaredMethods()) if (method.getName().equals(name)) return method;
        throw new AssertionError(name);
    }

    public static void main(String[] args) throws Exception {
        Show.value("overridden", () -> method(Base.class, "name").invoke(new Derived()));
        Show.value("private", () -> method(Base.class, "own").invoke(new Derived()));
        Show.value("default", () -> method(Greeter.class, "greet").invoke(new Derived()));
        Show.value("unboxed and widened", () -> method(Main.class, "mix").invoke("ignored", (byte) -1, 2, 'c', 4f, true, null));
        Show.value("boxed", () -> method(Main.class, "half").invoke(null, 3L));
        Show.value("on an array", () -> Object.class.getMethod("getClass").invoke(new int[0]));
        Show.action("target throws", () -> method(Main.class, "fail").invoke(null));
        Show.action("narrowing", () -> method(Main.class, "half").invoke(null, 3.0));
        Show.failure("too few", () -> method(Main.class, "half").invoke(null));
        Show.value("null for a primitive", () -> { try { return method(Main.class, "half").invoke(null, (Object) null); } catch (IllegalArgumentException e) { return "refused"; } });
        Show.failure("wrong receiver", () -> method(Base.class, "name").invoke("text"));
        Show.failure("no receiver", () -> method(Base.class, "name").invoke(null));
        Show.value("caller", () -> ((MethodHandles.Lookup) MethodHandles.class.getMethod("lookup").invoke(null)).lookupClass());
        Show.value("caller's loader", () -> Class.class.getMethod("forName", String.class).invoke(null, "Main$Base"));
        Show.failure("signature polymorphic", () -> method(MethodHandle.class, "invoke").invoke(MethodHandles.zero(int.class), (Object) new Object[0]));

        Constructor<Derived> constructor = Derived.class.getDeclaredConstructor(long.class, String.class);
        Show.value("constructed", () -> constructor.newInstance(1, "text").name());
        Show.action("constructor throws", () -> constructor.newInstance(2, null));
        Show.action("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
        Show.action("enum", () -> Level.class.getDeclaredConstructors()[0].newInstance("HIGH", 1));
        Show.value("endless recursion", () -> {
            try { return dive(method(Main.class, "dive")); } catch (InvocationTargetException thrown) {
                Throwable root = thrown;
                while (root.getCause() != null) root = root.getCause();
                return root.getClass();
            }
        });
    }
}
