package shop;

// AspectJ's load-time weaver applies Audit to this class.
public class Main {
    int total;

    int add(String item, int price) {
        if (price < 0) throw new IllegalArgumentException("no refunds");
        return total += price;
    }

    public static void main(String[] args) {
        Main cart = new Main();
        System.out.println(cart.add("tea", 30));
        try {
            cart.add("cake", -1);
        } catch (IllegalArgumentException refusal) {
            System.out.println(refusal.getMessage());
        }
    }
}
