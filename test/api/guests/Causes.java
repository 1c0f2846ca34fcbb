package guest;

public class Causes {
    public static void inCycle() {
        RuntimeException first = new RuntimeException("first");
        first.initCause(new IllegalStateException("second", first));
        throw first;
    }
}
