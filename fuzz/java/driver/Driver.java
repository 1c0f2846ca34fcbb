import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Calls the methods of a class with simple arguments of whatever types they take. */
public class Driver {
    // One of each for a round. The first rounds repeat, so that the odd values meet code that has been linked.
    private static final int[] INTS = {2, 2, 3, 0, -1, 70};
    private static final long[] LONGS = {7, 7, 1L << 33, 0, Long.MIN_VALUE, -5};
    private static final double[] DOUBLES = {2.5, 2.5, 0.125, -0.0, Double.POSITIVE_INFINITY, -1e10};
    private static final String[] TEXTS = {"Text 12", "Text 12", "34", "", "\u4e16 \u00e9", null};

    private final Class<?> type;
    private final Method[] methods;
    private Object instance;

    public Driver(Class<?> type) {
        this.type = type;
        this.methods = type.getDeclaredMethods();
    }

    public static void drawHashes(int count) {
        for (int i = 0; i < count; i++) new Object().hashCode();
    }

    public int methods() {
        return methods.length;
    }

    /** Returns the result and the arguments after the call, as text. */
    public String call(int index, int round) throws ReflectiveOperationException {
        Method method = methods[index];
        if (instance == null && !Modifier.isStatic(method.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            instance = constructor.newInstance(samplesOf(constructor.getParameterTypes(), round));
        }
        method.setAccessible(true);
        Object[] arguments = samplesOf(method.getParameterTypes(), round);
        StringBuilder text = new StringBuilder(method.getName());
        describe(method.invoke(instance, arguments), 1, text);
        describe(arguments, 2, text);
        return text.toString();
    }

    private static void describe(Object value, int depth, StringBuilder text) {
        text.append(' ');
        if (value instanceof Double || value instanceof Float) {
            text.append(Double.doubleToLongBits(((Number) value).doubleValue())); // quicker than its digits
        } else if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte
                || value instanceof Character || value instanceof Boolean || value instanceof String || value == null) {
            text.append(value);
        } else if (value.getClass().isArray() && depth > 0) {
            int length = Array.getLength(value);
            text.append('[').append(length);
            for (int i = 0; i < Math.min(length, 8); i++) describe(Array.get(value, i), depth - 1, text);
            text.append(']');
        } else if (!value.getClass().isHidden()) {
            text.append(value.getClass().getName());
        }
    }

    private static Object[] samplesOf(Class<?>[] types, int round) {
        Object[] samples = new Object[types.length];
        for (int i = 0; i < types.length; i++) samples[i] = sampleOf(types[i], round);
        return samples;
    }

    private static Object sampleOf(Class<?> type, int round) {
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), 4);
            if (!type.getComponentType().isArray()) {
                for (int i = 0; i < 4; i++) {
                    Array.set(array, i, sampleOf(type.getComponentType(), (round + i) % INTS.length));
                }
            }
            return array;
        }
        if (type == boolean.class) return round % 3 != 2;
        if (type == byte.class) return (byte) INTS[round];
        if (type == char.class) return (char) ('a' + INTS[round]);
        if (type == short.class) return (short) INTS[round];
        if (type == int.class) return INTS[round];
        if (type == long.class) return LONGS[round];
        if (type == float.class) return (float) DOUBLES[round];
        if (type == double.class) return DOUBLES[round];
        return type.isAssignableFrom(String.class) ? TEXTS[round] : null;
    }
}
