import java.lang.ref.SoftReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** A library that the plug-ins of the memory tests share. */
public class Pantry {
    public static final AtomicInteger FINALIZED = new AtomicInteger();
    public static final CountDownLatch GATE = new CountDownLatch(1);
    static final List<SoftReference<Object>> CACHE = new CopyOnWriteArrayList<>();

    public static final List<Object> SHELF = new ArrayList<>();

    public static class Table {
        public static final byte[][] ROWS = new byte[24][1 << 20];
    }

    public static class OpenLoader extends ClassLoader {
        public OpenLoader() {
            super(null);
        }

        public Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }
    }

    public static OpenLoader newLoader() {
        return new OpenLoader();
    }

    public static Object newList() {
        return new ArrayList<>();
    }

    public static Object newArray(int megabytes) {
        return new byte[megabytes << 20];
    }

    public static void cache(Object value) {
        CACHE.add(new SoftReference<>(value));
    }

    public static int cached() {
        return (int) CACHE.stream().filter(each -> each.get() != null).count();
    }

    public static void gc() {
        System.gc();
    }

    public static int finalized() {
        return FINALIZED.get();
    }

    public static void openGate() {
        GATE.countDown();
    }
}
