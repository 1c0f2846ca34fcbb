package acme;

/** What the example of callbacks implements. */
public interface Pricing {
    int priceOf(String item);

    default int priceOf(Receipt.Line line) {
        return line.count() * priceOf(line.item());
    }
}
