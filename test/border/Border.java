import java.io.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;

/** What the tests of the border call. */
public class Border {
    public enum Level { LOW, HIGH { @Override public String toString() { return "special"; } } }
    public record Line(String item, int count) {}
    public record Order(long id, List<Line> lines, Map<Level, Set<Long>> tags, Optional<String> note) {}
    public record Box<T>(T content) {}
    public record Node(List<Node> children) {}

    public static List<Long> numbers;
    public static Function<Long, Long> twice = n -> 2 * n;

    public static String describe(Object value) { return value.getClass().getSimpleName() + " " + value; }
    public static Object same(Object value) { return value; }
    public static long sum(Collection<Long> values) { long sum = 0; for (long each : values) sum += each; return sum; }
    public static String nested(Map<String, List<Set<Short>>> map) { short first = map.get("a").get(0).iterator().next(); return first + " " + map; }
    public static String sorted(SortedMap<String, Integer> map) { return map.lastKey(); }
    public static int count(List<Line> lines) { return lines.size(); }
    public static int countArray(Line[] lines) { return lines.length; }
    public static Order echo(Order order) { return order; }
    public static long unbox(Box<Long> box) { return box.content(); }
    public static Level flip(Level level) { return level == Level.LOW ? Level.HIGH : Level.LOW; }
    public static int keys(Map<Float, String> map) { return map.size(); }
    public static Map<Number, String> clashing() { return Map.of(1, "int", 1L, "long"); }
    public static List<Object> mixed() { return Arrays.asList(1, "two", null); }
    public static Iterable<String> letters() { return () -> List.of("a", "b").iterator(); }
    public static Node cycle() { Node node = new Node(new ArrayList<>()); node.children().add(node); return node; }

    public static String pick(List<String> values) { return "list"; }
    public static String pick(String[] values) { return "array"; }
    public static String pick(Set<String> values) { return "set"; }
    public static String pick(Collection<String> values) { return "collection"; }
    public static String pickWith(List<String> values, Runnable then) { return "list"; }
    public static String pickWith(String[] values, Runnable then) { return "array"; }
    public static String text(Level level) { return "enum"; }
    public static String text(Object text) { return "object"; }

    public static String vary(String only) { return "fixed"; }
    public static String vary(String first, Object... rest) { return "objects " + rest.length; }
    public static String vary(String first, String... rest) { return "strings " + rest.length; }
    public static long add(long... values) { return Arrays.stream(values).sum(); }
    public static int lines(Line... lines) { return lines.length; }

    public static String or(Optional<Long> value) { return value == null ? "null" : value.map(n -> "is " + (n + 1)).orElse("empty"); }
    public static Optional<String> maybe(boolean has) { return has ? Optional.of("yes") : Optional.empty(); }
    public static OptionalInt next(OptionalInt value) { return value.stream().map(n -> n + 1).findFirst(); }

    public static String run(Runnable task) { task.run(); return "runnable"; }
    public static String run(Callable<Long> task) throws Exception { long result = task.call(); return "callable " + result; }
    public static Line make(Function<String, Line> maker) { return maker.apply("tea"); }
    public static long again(UnaryOperator<Long> step) { return step.apply(step.apply(1L)); }
    public static Comparator<String> byLength() { return Comparator.comparing(String::length); }
    public static Function<Line, String> namer() { return Line::item; }
    public static Object keep(Runnable task) { return task; }

    public static class Store<T> { public String save(List<T> values) { return values.get(0).getClass().getSimpleName(); } }
    public static class LineStore extends Store<Line> {}

    public static Duration longer(Duration time) { return time.multipliedBy(2); }
    public static List<Duration> times(List<Duration> times) { return times; }

    interface Greeter {
        String name();
        void note(int number);
        void note(String text);
        default String greet() { return "hello " + name(); }
        boolean equals(Object other);
    }
    public static String use(Greeter greeter) { greeter.note(1); greeter.note("one"); return greeter.greet(); }

    public abstract static class Shape implements Cloneable {
        final String label;
        protected Shape(String name) { label = name + " of " + sides(); }
        abstract int sides();
        public String label() { return label; }
        public Shape copy() throws CloneNotSupportedException { return (Shape) clone(); }
    }

    static native void fill(int[] values);
    static native long visit(LongUnaryOperator step);
    static native List<Level> levels();
    public static int[] filled() { int[] values = new int[3]; fill(values); return values; }
    public static long visited() { return visit(n -> n + 1); }
    public static Level firstLevel() { return levels().get(0); }

    public static String readAll(InputStream in) throws IOException { return new String(in.readAllBytes(), "ISO-8859-1"); }
    public static void write(OutputStream out, String text) throws IOException { out.write('>'); out.write(text.getBytes("ISO-8859-1")); out.flush(); }
}
