import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.util.*;

/** Binds a bean of its own. */
public class JacksonReload {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    public enum State { OPEN, PAID }

    public static class Order {
        @JsonProperty("number")
        public int id;
        public State state = State.PAID;
        public Date placed = new Date(0);
        public List<Order> parts = new ArrayList<>();
    }

    public static int work(int round, String folder) throws Exception {
        Order order = new Order();
        order.parts.add(new Order());
        order.parts.get(0).id = round;
        return MAPPER.readValue(MAPPER.writeValueAsBytes(order), Order.class).parts.get(0).id;
    }

    public static void clearTypeCache() {
        TypeFactory.defaultInstance().clearCache();
    }
}
