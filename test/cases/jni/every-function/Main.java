import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.Arrays;

/** Every function of JNI's table but FatalError, and the invocation interface. */
public class Main {
    static class Base {
        boolean fieldBoolean;
        static boolean staticBoolean;
        boolean echo(boolean value) { say("base " + value); return value; }
        static boolean echoStatic(boolean value) { say("static " + value); return value; }
        byte fieldByte;
        static byte staticByte;
        byte echo(byte value) { say("base " + value); return value; }
        static byte echoStatic(byte value) { say("static " + value); return value; }
        char fieldChar;
        static char staticChar;
        char echo(char value) { say("base " + (int) value); return value; }
        static char echoStatic(char value) { say("static " + (int) value); return value; }
        short fieldShort;
        static short staticShort;
        short echo(short value) { say("base " + value); return value; }
        static short echoStatic(short value) { say("static " + value); return value; }
        int fieldInt;
        static int staticInt;
        int echo(int value) { say("base " + value); return value; }
        static int echoStatic(int value) { say("static " + value); return value; }
        long fieldLong;
        static long staticLong;
        long echo(long value) { say("base " + value); return value; }
        static long echoStatic(long value) { say("static " + value); return value; }
        float fieldFloat;
        static float staticFloat;
        float echo(float value) { say("base " + value); return value; }
        static float echoStatic(float value) { say("static " + value); return value; }
        double fieldDouble;
        static double staticDouble;
        double echo(double value) { say("base " + value); return value; }
        static double echoStatic(double value) { say("static " + value); return value; }
        Object fieldObject;
        static Object staticObject;
        Object echo(Object value) { say("base " + value); return value; }
        static Object echoStatic(Object value) { say("static " + value); return value; }
        void run(int value) { say("base runs " + value); }
        static void runStatic(int value) { say("static runs " + value); }
    }

    static class Derived extends Base {
        Derived(int i, double d, String s) { say("made " + i + " " + d + " " + s); }
        @Override boolean echo(boolean value) { say("derived"); return value; }
        @Override byte echo(byte value) { say("derived"); return value; }
        @Override char echo(char value) { say("derived"); return value; }
        @Override short echo(short value) { say("derived"); return value; }
        @Override int echo(int value) { say("derived"); return value; }
        @Override long echo(long value) { say("derived"); return value; }
        @Override float echo(float value) { say("derived"); return value; }
        @Override double echo(double value) { say("derived"); return value; }
        @Override Object echo(Object value) { say("derived"); return value; }
        @Override void run(int value) { say("derived runs " + value); }
    }

    static void say(Object what) { System.out.println(what); }
    static void fail() { throw new IllegalStateException("from Java"); }
    static void greet() {
        say(Thread.currentThread().getName() + " " + Thread.currentThread().isDaemon());
        attached = Thread.currentThread();
    }
    static int down(int depth) { return depth == 0 ? 0 : up(depth - 1) + 1; }
    static Thread attached;

    static native void members();
    static native void arrays();
    static native void strings(String text);
    static native void classes(byte[] late, ClassLoader loader);
    static native void references();
    static native void exceptions();
    static native void threads();
    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer heap);
    static native int up(int depth);
    static native synchronized boolean holdsLock();
    static native int overloaded(int[] numbers, String text);
    static native int overloaded(long number);
    static native int under_score$é();
    static native int rebound();
    static native void rebind(boolean on);
    static native double many(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, int i2,
            float f2, double d2, float f3, double d3, float f4, double d4, float f5, long j2);
    static native byte negativeByte();
    static native char highChar();
    static native void absent();

    public static void main(String[] args) throws Exception {
        System.loadLibrary("every");
        System.loadLibrary("every");
        members();
        arrays();
        strings("a\0é\ud83d\ude00z");
        classes(Files.readAllBytes(Path.of("Late.bin")), Main.class.getClassLoader());
        references();
        try {
            exceptions();
        } catch (IllegalStateException e) {
            say(e);
        }
        threads();
        say(attached.isAlive());

        ByteBuffer direct = ByteBuffer.allocateDirect(8).put(new byte[] {1, 2, 3, 4});
        ByteBuffer wrapped = buffers(direct.position(2).slice(), ByteBuffer.allocate(1)).slice();
        System.gc();
        byte[] bytes = new byte[wrapped.capacity()];
        wrapped.get(bytes);
        say(direct.get(3) + " " + wrapped.isDirect() + " " + Arrays.toString(bytes));

        say(down(100) + " " + holdsLock() + " " + overloaded(null, "") + " " + overloaded(0) + " " + under_score$é());
        say(many(true, (byte) -1, '\uffff', (short) -2, 3, 1L << 40, .5f, .25, "", 4, 5, 6, 7, 8, 9, 10, 11, 12));
        say(negativeByte() + " " + (int) highChar());
        for (boolean on : new boolean[] {false, true, false}) {
            rebind(on);
            say(rebound());
        }
        try {
            absent();
        } catch (UnsatisfiedLinkError e) {
            say(e.getMessage());
        }
    }
}

class Late {
    @Override public String toString() { return "defined late"; }
}
