import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import sun.misc.Unsafe;

/** Natives and call sites with a shortcut give one answer, whether the shortcut does the work or gives up. */
public class Main implements Cloneable {
    Object held = "text";
    long wide = 1L << 40;
    byte narrow = -3;
    String name;
    final int fixed = 4;

    static final class Uncloneable {
        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    /** Prints each different outcome of many tries, in which the thread's cells run out several times. */
    static void show(String name, Callable<Object> work) {
        Set<String> outcomes = new LinkedHashSet<>();
        for (int round = 0; round < 300; round++) {
            try {
                outcomes.add(String.valueOf(work.call()));
            } catch (Exception error) {
                outcomes.add(error.getClass().getName());
            }
        }
        System.out.println(name + " " + outcomes);
    }

    public static void main(String[] arguments) throws Exception {
        copies();
        classes();
        numbers();
        texts();
        handles();
        fields();
        memory();
    }

    static void copies() {
        show("object", () -> {
            Main copy = (Main) new Main().clone();
            return List.of(copy.held, copy.wide, copy.narrow);
        });
        show("uncloneable", () -> new Uncloneable().copy());
        show("bytes", () -> Arrays.toString(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9}.clone()));
        show("references", () -> Arrays.toString(new String[] {"a", null, "c"}.clone()));
        show("null array", () -> ((int[]) null).clone());
        for (int length : new int[] {0, 3, 509, 510, -1, Integer.MIN_VALUE}) {
            show("new array " + length, () -> Array.getLength(Array.newInstance(String.class, length)));
        }
        show("array of void", () -> Array.newInstance(void.class, 1));
        show("array of null", () -> Array.newInstance(null, 1));
        show("length of no array", () -> Array.getLength("text"));
    }

    static void classes() {
        for (Class<?> type : new Class<?>[] {Object.class, ArrayList.class, List.class, int.class, int[].class, null}) {
            show("class " + type, () -> Arrays.asList(type.isInstance(new ArrayList<>()), type.isInstance(null), type.isArray(),
                type.isInterface(), type.isPrimitive(), type.getSuperclass(), type.isAssignableFrom(ArrayList.class),
                type.getModifiers()));
        }
        show("assignable from null", () -> Object.class.isAssignableFrom(null));
        WeakReference<Object> weak = new WeakReference<>(Main.class);
        show("refers to", () -> List.of(weak.refersTo(Main.class), weak.refersTo(null)));
    }

    static void numbers() {
        for (double value : new double[] {-0.5, -0.0, 0.5, -2.5, 1e300, Double.MIN_VALUE, Double.NEGATIVE_INFINITY, Double.NaN}) {
            show("round " + value, () -> List.of(Math.floor(value), Math.ceil(value), Math.fma(value, 0.1, 0.05),
                Math.fma((float) value, 0.1f, -0.0f)));
        }
    }

    static void texts() {
        for (String text : new String[] {"", "\u00e9", "\u20ac", null}) {
            for (char letter : new char[] {0xFF, 0x100}) {
                long number = Long.MIN_VALUE + letter;
                show("join", () -> ("<" + text + letter + number + (int) -letter + '>').chars().boxed().toList());
            }
        }
        // Each kind of piece meets the end of the shortcut's buffer.
        show("long joins", () -> {
            int hash = 0;
            for (int length = 248; length < 260; length++) {
                String text = "x".repeat(length);
                hash = 31 * hash + (text + (char) length + length + "end").hashCode() + (text + length).hashCode();
            }
            return hash;
        });
    }

    static void handles() throws Exception {
        VarHandle held = MethodHandles.lookup().findVarHandle(Main.class, "held", Object.class);
        VarHandle wide = MethodHandles.lookup().findVarHandle(Main.class, "wide", long.class);
        VarHandle element = MethodHandles.arrayElementVarHandle(Object[].class);
        show("get", () -> (String) held.get(new Main()));
        show("get as another class", () -> (Integer) held.get(new Main()));
        show("get of null", () -> (Object) held.get((Main) null));
        show("exchange as another class", () -> {
            Main holder = new Main();
            try {
                return (Integer) held.getAndSet(holder, (Object) 7);
            } catch (ClassCastException expected) {
                return "failed, and left " + holder.held;
            }
        });
        show("add", () -> {
            Main holder = new Main();
            wide.getAndAdd(holder, 1L);
            return (long) wide.getAndAdd(holder, 2L) + " " + holder.wide;
        });
        show("element of another class", () -> element.compareAndSet((Object[]) new String[1], 0, (Object) null, (Object) 1));
        show("element past the end", () -> (Object) element.getAcquire(new Object[1], 1));
        VarHandle exact = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN).withInvokeExactBehavior();
        show("exact view", () -> {
            byte[] bytes = new byte[4];
            exact.set(bytes, 1, (short) -2);
            return Arrays.toString(bytes) + (short) exact.get(bytes, 1);
        });
        show("exact view of an Object", () -> (short) exact.get((Object) new byte[4], 1));
        show("exact view as an int", () -> (int) exact.get(new byte[4], 1));
        show("view past the end", () -> (short) exact.get(new byte[4], 3));
    }

    static void fields() throws Exception {
        Field name = Main.class.getDeclaredField("name");
        Field wide = Main.class.getDeclaredField("wide");
        Field fixed = Main.class.getDeclaredField("fixed");
        show("fields", () -> {
            Main holder = new Main();
            name.set(holder, "new");
            wide.setLong(holder, -5);
            return List.of(name.get(holder), wide.getLong(holder), wide.getDouble(holder), wide.get(holder), fixed.getInt(holder));
        });
        show("field of another class", () -> name.get("text"));
        show("field of null", () -> name.get(null));
        show("long as an int", () -> wide.getInt(new Main()));
        show("value of another class", () -> {
            name.set(new Main(), 1);
            return "set";
        });
        show("final field", () -> {
            fixed.setInt(new Main(), 1);
            return "set";
        });
    }

    static void memory() throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long wide = unsafe.objectFieldOffset(Main.class.getDeclaredField("wide"));
        show("unaligned", () -> {
            byte[] bytes = new byte[12];
            unsafe.putLong(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1L, -2);
            return Arrays.toString(bytes) + unsafe.getShort(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1L);
        });
        show("swap", () -> {
            Main holder = new Main();
            return List.of(unsafe.compareAndSwapLong(holder, wide, 0, 1), unsafe.compareAndSwapLong(holder, wide, 1L << 40, 5), holder.wide);
        });
        long address = unsafe.allocateMemory(16);
        show("address", () -> {
            unsafe.putDouble(address + 8, 2.5);
            unsafe.putByte(address, (byte) -1);
            return unsafe.getDouble(address + 8) + " " + unsafe.getByte(address);
        });
        unsafe.freeMemory(address);
        show("null Unsafe", () -> ((Unsafe) null).getInt(new int[1], (long) Unsafe.ARRAY_INT_BASE_OFFSET));
        ByteBuffer direct = ByteBuffer.allocateDirect(16);
        show("direct", () -> direct.putLong(3, 0x0102030405060708L).getInt(5));
    }
}
