import java.io.InputStream;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;

public class Main {
    public static class Base {}
    public static class Derived extends Base {}

    /** Gives `answer` when it is asked for Base. */
    static class Odd extends ClassLoader {
        final Class<?> answer;

        Odd(Class<?> answer) { this.answer = answer; }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.equals("Main$Base") ? answer : super.loadClass(name, resolve);
        }

        Class<?> defineDerived() throws Exception {
            try (InputStream in = getResourceAsStream("Main$Derived.class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    public static void main(String[] args) {
        Show.value("null for a superclass", () -> new Odd(null).defineDerived());
        Show.value("another class for a superclass", () -> new Odd(String.class).defineDerived());
        Show.value("null for forName", () -> Class.forName("Main$Base", false, new Odd(null)));
        Show.value("an empty name", () -> Class.forName(""));
        Show.value("an array's code source", () -> Main[].class.getProtectionDomain().getCodeSource());
        Show.value("counts of classes", () -> {
            ClassLoadingMXBean counts = ManagementFactory.getClassLoadingMXBean();
            long total = counts.getTotalLoadedClassCount();
            long unloaded = counts.getUnloadedClassCount();
            new Odd(Base.class).defineDerived();
            System.gc();
            return (counts.getTotalLoadedClassCount() > total) + " " + (counts.getUnloadedClassCount() > unloaded);
        });
    }
}
