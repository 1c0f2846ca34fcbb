// Serialization runs the constructor of the first superclass that is not serializable, and no other.
import java.io.*;
import java.util.*;
import java.util.function.Function;

public class Main {
    static class Base {
        int fromConstructor;
        Base() { fromConstructor = 9; }
    }
    static class Item extends Base implements Serializable {
        static final Object WITH_INITIALIZER = new Object();
        private final String name;
        transient int length = -1;
        double[] values = {1.5};
        Item next = this;
        Item(String name) { this.name = name; fromConstructor = 1; System.out.println("constructed"); }
        private void readObject(ObjectInputStream in) throws Exception { in.defaultReadObject(); length = name.length(); }
    }
    record Range(int from, List<String> labels) implements Serializable {}
    enum Level { LOW { @Override public String toString() { return "low"; } } }
    interface Marker {}

    @SuppressWarnings("unchecked")
    static <T> T copy(T object) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(object); }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        Item item = copy(new Item("four"));
        Show.value("object", () -> new Object[] {item.name, item.length, item.fromConstructor, item.values, item.next == item});
        Show.value("default serial version", () -> ObjectStreamClass.lookup(Base[].class).getSerialVersionUID() + " " + ObjectStreamClass.lookup(Item.class).getSerialVersionUID());
        Show.value("record", () -> copy(new Range(1, List.of("a"))));
        Show.value("enum", () -> copy(Level.LOW) == Level.LOW);
        Show.value("collections", () -> copy(new TreeMap<>(Map.of("a", new HashSet<>(Set.of(1))))));
        Show.value("throwable", () -> copy(new IOException("outer", new Error("inner"))).getCause());
        long offset = args.length + 5;
        Show.value("capturing lambda", () -> copy((Function<Integer, String> & Serializable) x -> item.name + (x + offset)).apply(1));
        Show.value("method reference", () -> copy((Function<String, Integer> & Serializable & Marker) String::length).apply("abc"));
        Show.value("interface method reference", () -> copy((Function<List<?>, Integer> & Serializable) List::size).apply(List.of(1)));
        Show.value("constructor reference", () -> copy((Function<String, StringBuilder> & Serializable) StringBuilder::new).apply("abc"));
        Show.value("the JDK's lambda", () -> copy(Map.Entry.<String, String>comparingByKey()).compare(Map.entry("a", ""), Map.entry("c", "")));
        Show.failure("plain lambda", () -> copy((Runnable) () -> {}));
    }
}
