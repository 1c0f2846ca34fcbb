// A round trip through Jackson: beans, records, generics, enums and polymorphic types.
import com.fasterxml.jackson.annotation.*;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.*;
import java.math.BigDecimal;
import java.util.*;

public class Main {
    enum Status { OPEN, PAID }
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({@JsonSubTypes.Type(value = Book.class, name = "book"), @JsonSubTypes.Type(value = Gift.class, name = "gift")})
    interface Item {}
    record Book(String title, BigDecimal price) implements Item {}
    record Gift(double weight, List<String> notes) implements Item {}
    @JsonPropertyOrder({"order_id", "status", "placed", "items"})
    static class Order {
        @JsonProperty("order_id") private long id = 1L << 40;
        @JsonIgnore public String secret = "hidden";
        public Date placed = new Date(86_400_000);
        public List<Item> items = List.of(new Book("A \"title\"", new BigDecimal("9.50")), new Gift(0.25, List.of("wrap")));
        private Status status = Status.OPEN;
        public Status getStatus() { return status; }
        public void setStatus(Status status) { this.status = status; }
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper().disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
        String json = mapper.writeValueAsString(Map.of("first", new Order()));
        System.out.println(json);
        Order back = mapper.readValue(json.replace("OPEN", "PAID"), new TypeReference<Map<String, Order>>() {}).get("first");
        System.out.println(back.id + " " + back.status + " " + back.placed.getTime() + " " + back.items + " " + back.items.equals(new Order().items));
        try {
            mapper.readValue("{\"status\": \"LOST\"}", Order.class);
        } catch (JsonMappingException refused) {
            System.out.println(refused.getClass().getSimpleName() + " at " + refused.getPathReference());
        }
    }
}
