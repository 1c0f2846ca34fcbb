package guest;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Things for the host to call, read and write. */
public class Values implements IntUnaryOperator {
    public static final String NAME = "values";
    public static long counter = 5;

    public final int step;
    private String label = "first";
    public Values next;

    public Values() { this(1); }
    public Values(int step) { this.step = step; }

    public static class Doubling extends Values {
        @Override public int applyAsInt(int n) { return 2 * n; }
    }

    public static class Failure extends IllegalStateException {
        public Failure(String message) { super(message); }
    }

    @Override public int applyAsInt(int n) { return n + step; }
    @Override public String toString() { return label; }

    public static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d) {
        return z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d;
    }
    public static Object same(Object value) { return value; }
    public static String typeOf(Object value) { return value == null ? "null" : value.getClass().getSimpleName(); }
    public static byte[] bytes(byte[] bytes) { return bytes; }
    public static long sum(long[] numbers) { return Arrays.stream(numbers).sum(); }
    public static String[][] table(String[][] rows) { return rows; }
    public static int length(String text) { return text.length(); }
    public static long big() { return 1L << 40; }
    public static int count() { return (int) ++counter; }

    public static String pick(int n) { return "int"; }
    public static String pick(long n) { return "long"; }
    public static String pick(double n) { return "double"; }
    public static String pick(Object n) { return "Object"; }
    public static String pick(CharSequence n) { return "CharSequence"; }
    public static String pick(int[] n) { return "int[]"; }

    public static int stepOf(Values values) { return values.step; }
    public static ClassLoader context() { return Thread.currentThread().getContextClassLoader(); }
    public String allocate(int n) { return new String(new char[n]).replace('\0', 'x'); }

    public static void fail() { throw new IllegalArgumentException("outer", new Failure("inner")); }
}
