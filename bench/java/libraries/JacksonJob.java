import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;

/** Binds JSON to an object with Jackson, and writes it again. */
public class JacksonJob {
    public static class Order {
        public String item;
        public int count;
        public List<Double> prices;
    }

    public static String answer() throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        Order order = mapper.readValue("{\"item\": \"tea\", \"count\": 2, \"prices\": [1.5, 2.25]}", Order.class);
        order.count++;
        return mapper.writeValueAsString(order);
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(answer());
    }
}
