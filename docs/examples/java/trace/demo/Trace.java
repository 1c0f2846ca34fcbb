package demo;

/** What the instrumented code calls. The host implements it. */
public class Trace {
    public static native void enter(String method);

    public static native void leave();
}
