import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.LongSupplier;

/** What generated programs call: a source of inputs, a record of what they have seen, and what needs javac. */
public final class Support {
    /** All generated objects have this type, so that code here calls into a loader that is unloaded later. */
    public interface Shape {
        int number();

        default int scaled(int factor) {
            return number() * factor + 1;
        }

        default int skewed(int by) {
            return hidden() - by;
        }

        private int hidden() {
            return ~number();
        }
    }

    public interface Solid extends Shape {
        @Override
        default int skewed(int by) {
            return Shape.super.skewed(by) << 1;
        }
    }

    private static final int[] INTS = {0, 1, -1, 2, 7, 8, 31, 32, 33, 63, 64, 127, 128, -128, -129, 255, 256, 32767,
        32768, 65535, 65536, 16777217, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
    private static final long[] LONGS = {0, 1, -1, 64, 1L << 31, -(1L << 31), 1L << 32, (1L << 32) - 1, -(1L << 32),
        (1L << 53) + 1, 0x20000020000001L, Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1};
    private static final double[] DOUBLES = {0.0, -0.0, 1, -1, 0.5, -2.5, 0x1p31, -0x1p31, 0x1p31 - 1, -0x1p31 - 1,
        0x1p63, -0x1p63, 1e300, Float.MAX_VALUE, Float.MIN_VALUE, Double.MIN_VALUE, Double.MAX_VALUE,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    private static final String[] TEXTS = {"abcdefgh", "123456789", "caf\u00e9 cr\u00e8me \u00ff",
        "\u4e16\u754c wide \uffff", "\ud83d\ude00\ud83d\ude00 pair"};
    private static final int[] MISSES = {-1, -8, 8, 9, 16, 65536, Integer.MIN_VALUE, Integer.MAX_VALUE - 7};

    private static final long[] RECORD = new long[1024];
    private static int recorded;
    private static long sum;
    private static int detailed;
    private static long state;
    private static int round;

    // Inputs. A program is calm in its first rounds, so that the surprises come when it has been compiled.

    public static void startRound(int seed, int number) {
        state = (long) seed << 32 | number;
        round = number;
    }

    private static long next() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return state ^ state >>> 29;
    }

    public static int below(int bound) {
        return (int) (next() >>> 40) % bound;
    }

    public static boolean isLate() {
        return round >= 14;
    }

    public static boolean isRare() {
        return round >= 7 && below(8) == 0;
    }

    /** Which class to make an object of: at first there is one, then two, and then there are all. */
    public static int kind() {
        return round < 9 ? 0 : below(round < 17 ? 2 : 6);
    }

    /** What to add to an index; seldom other than zero. */
    public static int miss() {
        return isRare() ? MISSES[below(MISSES.length)] : 0;
    }

    public static int anInt() {
        int choice = below(4);
        return choice < 2 ? INTS[below(INTS.length)] : choice == 2 ? below(20) - 6 : (int) next();
    }

    public static long aLong() {
        int choice = below(4);
        return choice < 2 ? LONGS[below(LONGS.length)] : choice == 2 ? anInt() : next();
    }

    public static double aDouble() {
        return below(2) == 0 ? DOUBLES[below(DOUBLES.length)] : anInt() / 7.0;
    }

    public static float aFloat() {
        return (float) aDouble();
    }

    public static String aText() {
        return TEXTS[below(TEXTS.length)];
    }

    public static Object anObject() {
        return switch (below(round < 9 ? 2 : 10)) {
            case 0, 1 -> aText();
            case 2 -> anInt();
            case 3 -> aLong();
            case 4 -> new String[8];
            case 5 -> new int[8][];
            case 6 -> new Shape[8];
            case 7 -> new int[8];
            case 8 -> new Runnable[8][8];
            default -> null;
        };
    }

    public static Object filled(Object array) {
        for (int i = 0; i < 8; i++) {
            if (array instanceof boolean[] each) each[i] = below(2) == 0;
            else if (array instanceof byte[] each) each[i] = (byte) anInt();
            else if (array instanceof char[] each) each[i] = (char) anInt();
            else if (array instanceof short[] each) each[i] = (short) anInt();
            else if (array instanceof int[] each) each[i] = anInt();
            else if (array instanceof long[] each) each[i] = aLong();
            else if (array instanceof float[] each) each[i] = aFloat();
            else if (array instanceof double[] each) each[i] = aDouble();
            else ((Object[]) array)[i] = anObject();
        }
        return array;
    }

    // The record. It has pairs of a site and a value, and ends with a sum that also covers what found no room.

    public static void see(long value, int site) {
        sum = (sum ^ sum >>> 31) * 1000003 + value + site;
        if (recorded < RECORD.length - 2) {
            RECORD[recorded++] = site;
            RECORD[recorded++] = value;
        }
    }

    public static void see(int value, int site) {
        see((long) value, site);
    }

    public static void see(float value, int site) {
        see(Float.floatToIntBits(value), site);
    }

    public static void see(double value, int site) {
        see(Double.doubleToLongBits(value), site);
    }

    public static void see(Object value, int site) {
        see(digest(value), site);
    }

    public static long[] takeRecord() {
        RECORD[recorded++] = 0;
        RECORD[recorded++] = sum;
        long[] taken = Arrays.copyOf(RECORD, recorded);
        recorded = 0;
        detailed = 0;
        sum = 0;
        return taken;
    }

    private static int digest(Object value) {
        if (value instanceof Object[] elements) {
            int digest = kindOf(value);
            for (Object each : elements) {
                digest = digest * 31 + (each instanceof Object[] ? kindOf(each) : digest(each));
            }
            return digest;
        }
        if (value instanceof Shape shape) return kindOf(value) + shape.number();
        if (value instanceof String || value instanceof Number) return value.hashCode();
        if (value instanceof Throwable thrown) return digest(thrown);
        if (value instanceof boolean[] elements) return Arrays.hashCode(elements);
        if (value instanceof byte[] elements) return Arrays.hashCode(elements);
        if (value instanceof char[] elements) return Arrays.hashCode(elements);
        if (value instanceof short[] elements) return Arrays.hashCode(elements);
        if (value instanceof int[] elements) return Arrays.hashCode(elements);
        if (value instanceof long[] elements) return Arrays.hashCode(elements);
        if (value instanceof float[] elements) return Arrays.hashCode(elements);
        if (value instanceof double[] elements) return Arrays.hashCode(elements);
        return kindOf(value);
    }

    private static int digest(Throwable thrown) {
        int digest = kindOf(thrown);
        if (detailed++ >= 4) return digest; // a long loop may throw thousands
        String message = String.valueOf(thrown.getMessage());
        int address = message.indexOf('@');
        digest += (address < 0 ? message : message.substring(0, address)).hashCode();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            digest = digest * 31 + frame.getMethodName().hashCode() + frame.getLineNumber();
        }
        return digest;
    }

    public static int kindOf(Object value) {
        return value == null ? 0 : value.getClass().getName().hashCode();
    }

    // Helpers.

    /** Java does not say which NaN arithmetic gives, so its bits must not be looked at. */
    public static float withoutNaN(float value) {
        return value == value ? value : 3;
    }

    public static double withoutNaN(double value) {
        return value == value ? value : 3;
    }

    public static String clipped(String text) {
        return text.length() > 20 ? text.substring(text.length() - 12) : text;
    }

    public static int scale(Shape shape, int factor) {
        return shape.scaled(factor) - shape.number();
    }

    public static IntBinaryOperator operator(Shape shape, long captured) {
        return switch (kind()) {
            case 0 -> (left, right) -> left + shape.scaled(right);
            case 1 -> Math::max;
            case 2 -> (left, right) -> (int) (captured >> left) ^ right;
            default -> Integer::rotateLeft;
        };
    }

    public static LongSupplier capturing(boolean z, byte b, char c, short s, long j, float f, double d, Object o) {
        return () -> (z ? b : c) + 3L * s + j + (long) f + (long) d + kindOf(o);
    }

    public static String joined(int number, String text, long wide) {
        return clipped(number + text + wide);
    }

    public static boolean isOverflowDue() {
        return round == 20 && detailed++ < 2;
    }

    /** Gives its argument back, after a stack overflow whose depth does not matter. */
    public static long afterOverflow(long value) {
        try {
            return descend(value, 0.5);
        } catch (StackOverflowError expected) {
            return value;
        }
    }

    private static long descend(long value, double other) {
        return descend(value + 1, other) + (long) other;
    }

    /** The methods that are on the stack, as a number. */
    public static int callers() {
        return digest(new Throwable());
    }

    /** Handles that are made only for the programs that use them. */
    public static final class Handles {
        public static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
        public static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
        public static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);

        public static MethodHandle find(MethodHandles.Lookup lookup, Class<?> owner, String name, String descriptor,
                int isStatic, int disguise) throws ReflectiveOperationException {
            MethodType type = MethodType.fromMethodDescriptorString(descriptor, owner.getClassLoader());
            MethodHandle handle =
                    isStatic != 0 ? lookup.findStatic(owner, name, type) : lookup.findVirtual(owner, name, type);
            return switch (disguise) {
                case 0 -> MethodHandles.insertArguments(MethodHandles.dropArguments(handle, 0, long.class), 0, 5L);
                case 1 -> MethodHandles.guardWithTest(
                        lookup.findStatic(Support.class, "isLate", MethodType.methodType(boolean.class)),
                        handle, handle);
                default -> handle;
            };
        }
    }
}
