import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;

/** A plug-in that takes memory in many ways. A method that hoards gives the megabytes that it got. */
public class Hoarder {
    static final List<Object> KEPT = new ArrayList<>();
    static final ThreadLocal<List<Object>> LOCAL = ThreadLocal.withInitial(ArrayList::new);
    final List<Object> own = new ArrayList<>();

    public static int fill(List<Object> list, int megabytes) {
        int taken = 0;
        try {
            for (; taken < megabytes; taken++) {
                for (int piece = 0; piece < 1024; piece++) list.add(new byte[1000]);
            }
        } catch (OutOfMemoryError expected) {
        }
        return taken;
    }

    public static int inLocals(int megabytes) {
        return fill(new ArrayList<>(), megabytes);
    }

    public static int inStatics(int megabytes) {
        return fill(KEPT, megabytes);
    }

    public static int inThreadLocal(int megabytes) {
        return fill(LOCAL.get(), megabytes);
    }

    public static int onOwnThread(int megabytes) throws Exception {
        FutureTask<Integer> task = new FutureTask<>(() -> inThreadLocal(megabytes));
        Thread thread = new Thread(task);
        thread.start();
        thread.join();
        return task.get();
    }

    public static int onCommonPool(int megabytes) throws Exception {
        FutureTask<Integer> task = new FutureTask<>(() -> inLocals(megabytes));
        ForkJoinPool.commonPool().execute(task);
        return task.get();
    }

    public static int inDirectBuffers(int megabytes) {
        try {
            while (KEPT.size() < megabytes) KEPT.add(ByteBuffer.allocateDirect(1 << 20));
        } catch (OutOfMemoryError expected) {
        }
        return KEPT.size();
    }

    public static int inSharedLibrary(int megabytes) {
        return fill(Pantry.SHELF, megabytes);
    }

    public static int inProperties(int megabytes) {
        int count = 0;
        try {
            for (; count < megabytes * 64; count++) System.setProperty("hoard" + count, "x".repeat(1 << 14));
        } catch (OutOfMemoryError expected) {
        }
        return count / 64;
    }

    public static void useLocales() {
        for (String tag : "de fr ja ru es it ko pl zh ar".split(" ")) {
            java.text.DateFormatSymbols.getInstance(Locale.forLanguageTag(tag)).getZoneStrings();
        }
    }

    public static void shelveOne() {
        Pantry.SHELF.add(new byte[1000]);
    }

    public static void wasteSome() {
        for (int i = 0; i < 10; i++) Objects.requireNonNull(new byte[1000]);
    }

    public int inItself(int megabytes) {
        return fill(own, megabytes);
    }

    public static Object megabyte() {
        return new ArrayList<>(List.of(new byte[1 << 20]));
    }

    public static void keep(Object object) {
        KEPT.add(object);
    }

    public static void keepSharedTable() {
        KEPT.add(Pantry.Table.ROWS);
    }

    public static void letGo() {
        KEPT.clear();
        LOCAL.remove();
        Pantry.SHELF.clear();
        for (int i = 0; System.clearProperty("hoard" + i) != null; i++) {}
    }

    static class Finalizable {
        final byte[] load = new byte[1 << 20];

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            load[0]++;
        }
    }

    /** Makes garbage, and gives the number of collections that it has seen. */
    public static int churn(String kind, int megabytes) {
        int collections = 0;
        Reference<Object> witness = new WeakReference<>(new Object());
        for (int i = 0; i < megabytes * 16; i++) {
            if (kind.equals("arrays")) Objects.requireNonNull(new byte[1 << 16]);
            if (kind.equals("buffers")) ByteBuffer.allocateDirect(1 << 16);
            if (kind.equals("soft")) KEPT.add(new SoftReference<>(new byte[1 << 16]));
            if (kind.equals("finalizable") && i % 16 == 0) new Finalizable();
            if (witness.get() != null) continue;
            collections++;
            witness = new WeakReference<>(new Object());
        }
        return collections;
    }

    public static long maxMemory() {
        return Runtime.getRuntime().maxMemory();
    }

    public static long freeMemory() {
        return Runtime.getRuntime().freeMemory();
    }
}
