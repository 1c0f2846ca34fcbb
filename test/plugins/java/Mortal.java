import java.io.*;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

/** A plug-in whose objects have finalizers. */
@SuppressWarnings({"deprecation", "removal"})
public class Mortal implements Cloneable, Serializable {
    static final List<Object> KEPT = new CopyOnWriteArrayList<>();
    final String deed;

    Mortal(String deed) {
        this.deed = deed;
    }

    @Override
    protected void finalize() throws Exception {
        Pantry.FINALIZED.incrementAndGet();
        if (deed.equals("throw")) throw new IllegalStateException();
        if (deed.equals("block")) Pantry.GATE.await();
        if (deed.equals("revive")) KEPT.add(this);
        while (deed.equals("spin")) {}
    }

    static class Heir extends Mortal {
        Heir() {
            super("");
        }
    }

    static class Excused extends Mortal {
        Excused() {
            super("");
        }

        @Override
        protected void finalize() {}
    }

    static String fail() {
        throw new IllegalStateException();
    }

    public static void drop(String deed) {
        new Mortal(deed);
    }

    public static void keep() {
        KEPT.add(new Mortal(""));
    }

    static void collect() {
        System.gc();
        System.runFinalization();
    }

    /** How many finalizers run for an object that is made in this way. */
    public static int finalizersOf(String how) throws Exception {
        Mortal original = new Mortal("");
        KEPT.add(original);
        int before = Pantry.finalized();
        make(how, original);
        collect();
        return Pantry.finalized() - before;
    }

    static void make(String how, Mortal original) throws Exception {
        switch (how) {
            case "new" -> new Mortal("");
            case "subclass" -> new Heir();
            case "empty override" -> new Excused();
            case "clone" -> original.clone();
            case "reflection" -> Heir.class.getDeclaredConstructor().newInstance();
            case "deserialization" -> {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                new ObjectOutputStream(bytes).writeObject(original);
                new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
            }
            default -> {
                try {
                    new Mortal(fail());
                } catch (IllegalStateException expected) {
                }
            }
        }
    }

    /** Whether a weak and a phantom reference are cleared, at each step of a life with a revival. */
    public static String revive() {
        Mortal mortal = new Mortal("revive");
        Reference<Object> weak = new WeakReference<>(mortal);
        Reference<Object> phantom = new PhantomReference<>(mortal, new ReferenceQueue<>());
        mortal = null;
        collect();
        String steps = weak.refersTo(null) + " " + phantom.refersTo(null) + " " + KEPT.size();
        KEPT.clear();
        collect();
        return steps + ", " + phantom.refersTo(null) + " " + Pantry.finalized();
    }

    public static void dropExecutors(int count) throws Exception {
        for (int i = 0; i < count; i++) Executors.newSingleThreadExecutor().submit(() -> {}).get();
    }
}
