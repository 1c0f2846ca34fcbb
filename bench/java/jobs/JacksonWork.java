import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.*;
import java.util.concurrent.Callable;

/** Has Jackson write objects as JSON, bind them again, and read and print them as trees. */
public final class JacksonWork implements Callable<Integer> {
    public enum State { OPEN, PAID, SENT }

    public static final class Line {
        public String item;
        public int count;
        public double price;
    }

    public static final class Order {
        public State state;
        public List<Line> lines = new ArrayList<>();
        public Map<String, String> notes = new TreeMap<>();
        private long id;
        private String customer;

        public long getId() { return id; }
        public void setId(long id) { this.id = id; }
        public String getCustomer() { return customer; }
        public void setCustomer(String customer) { this.customer = customer; }
    }

    private final ObjectMapper mapper = new ObjectMapper();
    private final List<Order> orders = new ArrayList<>();

    public JacksonWork() {
        Prose prose = new Prose();
        for (int id = 0; id < 4000; id++) {
            Order order = new Order();
            order.setId(1_000_003L * id);
            order.setCustomer(prose.words(2));
            order.state = State.values()[prose.below(3)];
            order.notes.put(prose.word(), prose.words(8));
            for (int left = 1 + prose.below(6); left > 0; left--) {
                Line line = new Line();
                line.item = prose.word();
                line.count = 1 + prose.below(20);
                line.price = prose.below(10_000) / 100.0;
                order.lines.add(line);
            }
            orders.add(order);
        }
    }

    @Override
    public Integer call() throws IOException {
        int checksum = 0;
        for (Order order : orders) {
            Order copy = mapper.readValue(mapper.writeValueAsBytes(order), Order.class);
            JsonNode tree = mapper.readTree(mapper.writeValueAsString(copy));
            checksum = 31 * checksum + mapper.writerWithDefaultPrettyPrinter().writeValueAsString(tree).hashCode();
        }
        return checksum;
    }
}
