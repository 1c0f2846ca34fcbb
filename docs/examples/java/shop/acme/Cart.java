package acme;

/** What the embedding example calls. */
public class Cart {
    public static String currency = "EUR";

    private long cents;

    /** The host knows the prices. */
    private static native int priceOf(String item);

    public void add(String item, int count) {
        if (count < 1) throw new IllegalArgumentException("count is " + count);
        cents += (long) count * priceOf(item);
    }

    public long total() {
        return cents;
    }

    public static void audit() {
        while (true) {}
    }
}
