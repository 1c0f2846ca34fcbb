import com.google.gson.Gson;
import java.util.List;

/** Binds JSON to an object with Gson, and writes it again. */
public class GsonJob {
    public static class Order {
        public String item;
        public int count;
        public List<Double> prices;
    }

    public static String answer() throws Exception {
        Gson gson = new Gson();
        Order order = gson.fromJson("{\"item\": \"tea\", \"count\": 2, \"prices\": [1.5, 2.25]}", Order.class);
        order.count++;
        return gson.toJson(order);
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(answer());
    }
}
