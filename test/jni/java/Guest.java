import java.nio.ByteBuffer;

/** Its native half is library/guest.cpp. */
public class Guest {
    public static void load(String path) { System.load(path); }
    public static void loadNamed(String name) { System.loadLibrary(name); }

    public static native int answer();
    public static native int stopsSeen();
    public static native void countUnloadsIn(ByteBuffer counter);
    public static native boolean isAttachedInDestructor();
    public static native void leakClass();
    public static native void block(ByteBuffer flags);
    public static native void ofTheHost();
    static native void repeat(Runnable task);
    static native void runOnce(Runnable task);
    static native void repeatOnOwnThread(Runnable task);

    static void spin() {
        while (true) {}
    }

    /** Neither the native code nor this method wants to be stopped. */
    public static String stubborn(String how) {
        try {
            repeat(switch (how) {
                case "spin" -> Guest::spin;
                case "exit" -> () -> System.exit(3);
                case "host" -> Guest::ofTheHost;
                default -> () -> {};
            });
        } catch (Throwable ignored) {
        }
        return "went on";
    }

    public static void recurse() { runOnce(Guest::recurse); }

    public static void announceAndSpin() {
        repeatOnOwnThread(() -> {
            ofTheHost();
            spin();
        });
        spin();
    }

    public static void spinOnNativeThread() { repeatOnOwnThread(Guest::spin); }
}
