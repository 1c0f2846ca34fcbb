import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.nio.*;
import java.util.*;
import sun.misc.Unsafe;

/** A plug-in that uses sun.misc.Unsafe. */
public class Raw extends ArrayList<String> {
    static final Unsafe UNSAFE = find();
    static int counter;
    String text;
    long number = 1;

    static Unsafe find() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    public static long offsetOf(String name) throws Exception {
        return UNSAFE.objectFieldOffset(Raw.class.getDeclaredField(name));
    }

    public static long offsetOfSize() throws Exception {
        return UNSAFE.objectFieldOffset(ArrayList.class.getDeclaredField("size"));
    }

    static long addressOf(ByteBuffer buffer) throws Exception {
        return UNSAFE.getLong(buffer, UNSAFE.objectFieldOffset(Buffer.class.getDeclaredField("address")));
    }

    public static String useOwn() throws Exception {
        Raw raw = (Raw) UNSAFE.allocateInstance(Raw.class);
        UNSAFE.compareAndSwapObject(raw, offsetOf("text"), null, "set");
        UNSAFE.getAndAddLong(raw, offsetOf("number"), 5);
        Field field = Raw.class.getDeclaredField("counter");
        UNSAFE.putInt(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field), 6);
        long block = UNSAFE.reallocateMemory(UNSAFE.allocateMemory(4), 8);
        UNSAFE.setMemory(block, 8, (byte) 7);
        byte[] bytes = new byte[8];
        UNSAFE.copyMemory(null, block, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, 8);
        UNSAFE.freeMemory(block);
        ByteBuffer buffer = ByteBuffer.allocateDirect(4);
        UNSAFE.putByte(addressOf(buffer) + 3, (byte) 8);
        return raw.text + raw.number + counter + bytes[7] + buffer.get(3);
    }

    public static long allocate() {
        return UNSAFE.allocateMemory(8);
    }

    public static int peek(Object base, long offset) {
        return UNSAFE.getInt(base, offset);
    }

    public static Object make() {
        return new Raw();
    }

    /** The class file is empty, so whoever gets past the guard gets a ClassFormatError. */
    public static void defineBeside(String name) throws Exception {
        MethodHandles.privateLookupIn(Class.forName(name), MethodHandles.lookup()).defineClass(new byte[0]);
    }

    public static void overstep(String how) throws Exception {
        ByteBuffer buffer = ByteBuffer.allocateDirect(16);
        switch (how) {
            case "instance" -> UNSAFE.allocateInstance(String.class);
            case "thread" -> UNSAFE.allocateInstance(new Thread() {}.getClass());
            case "offset" -> offsetOfSize();
            case "static" -> UNSAFE.staticFieldBase(Integer.class.getDeclaredField("digits"));
            case "readOnly" -> UNSAFE.putByte(addressOf(buffer.asReadOnlyBuffer()), (byte) 1);
            case "pastSlice" -> UNSAFE.getLong(addressOf(buffer.slice(0, 4)));
            case "factory" -> sun.reflect.ReflectionFactory.getReflectionFactory();
            default -> throw new IllegalArgumentException(how);
        }
        java.lang.ref.Reference.reachabilityFence(buffer);
    }
}
