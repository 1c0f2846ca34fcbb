import java.lang.reflect.Field;
import sun.misc.Unsafe;

// Unsafe initializes nothing, so it shows which classes are initialized before main. Constants have their values anyway.
public class Main {
    static class Untouched {
        static final String CONSTANT = "constant";
        static final Object MADE = new Object();
    }

    static void show(Unsafe unsafe, Class<?> type, String name) throws Exception {
        Field field = type.getDeclaredField(name);
        Object value = unsafe.getObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field));
        System.out.println(type.getSimpleName() + "." + name + " is " + (value == null ? "null" : "set"));
    }

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        show(unsafe, java.io.File.class, "separator");
        show(unsafe, java.net.URL.class, "handlers");
        show(unsafe, java.nio.ByteOrder.class, "BIG_ENDIAN");
        show(unsafe, java.util.Collections.class, "EMPTY_LIST");
        show(unsafe, System.class, "err");
        show(unsafe, java.math.BigInteger.class, "ONE");
        show(unsafe, Untouched.class, "CONSTANT");
        show(unsafe, Untouched.class, "MADE");
    }
}
