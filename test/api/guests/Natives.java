package guest;

/** Calls the host, and tells what came back. */
public class Natives {
    public static boolean handlerRan;
    public final int base = Integer.parseInt("10");

    public static native void host();
    public static native String join(String[] words, long times, String separator);
    public static native int descend(int depth);
    public static native int width(int n);
    public static native int width(long n);
    public native int plusBase(int n);

    public static String caught() {
        try {
            host();
            return "nothing";
        } catch (Throwable thrown) {
            return thrown.toString();
        }
    }

    public static void guarded() {
        synchronized (Natives.class) {
            try {
                host();
            } finally {
                handlerRan = true;
            }
        }
    }

    public static synchronized boolean canLock() { return true; }
    public static int bounce(int depth) { return depth == 0 ? 0 : 1 + descend(depth - 1); }
    public static int passNull() { return join(null, 1, "").length(); }

    public static void onNewThread() throws InterruptedException {
        Thread thread = new Thread(Natives::host);
        thread.start();
        thread.join();
    }
}
