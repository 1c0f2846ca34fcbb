package demo;

public class Checksum {
    static {
        System.loadLibrary("checksum");
    }

    public static native int of(String text);
}
