package lib;

public class Library {
    public static String describe() {
        return "patched " + other.inner.Inner.name() + " " + loose.Helper.name() + " " + jdk.internal.misc.VM.isBooted()
            + " " + lib.added.Added.class.getModule();
    }
}
