package bench;

/** A small plug-in, with an initializer and a method to call. */
public class Plugin {
    static int base = 40;

    public static int add(int left, int right) {
        return left + right;
    }

    public static int answer() {
        return add(base, 2);
    }
}
