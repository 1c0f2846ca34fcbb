// SwitchBootstraps: switches on types, constants and enums, with guards that make the search start again.
public class Main {
    sealed interface Shape permits Circle, Pair, Unit {}
    record Circle(double radius) implements Shape {}
    record Pair(Shape left, Shape right) implements Shape {}
    enum Unit implements Shape { SMALL, LARGE { @Override public String toString() { return "large"; } }, OTHER }

    static String any(Object value) {
        return switch (value) {
            case null -> "null";
            case Integer i when i > 9 -> "big";
            case Number n -> "number " + n;
            case int[] array -> "array of " + array.length;
            case Pair(Circle(double radius), Shape right) when radius > 1 -> "wide pair with " + right;
            case Shape shape -> "shape " + shape;
            default -> "other";
        };
    }
    static String text(String value) { return switch (value) { case "a", "€" -> "listed"; case String s when s.isEmpty() -> "empty"; case String s -> "text"; }; }
    static String letter(Character value) { return switch (value) { case 'a' -> "a"; case Character c when c > 'x' -> "late"; default -> "other"; }; }
    static String number(Integer value) { return switch (value) { case -1 -> "minus one"; case Integer i when i == 0 -> "zero"; default -> "other"; }; }
    static String unit(Unit value) { return switch (value) { case LARGE -> "L"; case Unit u when u.ordinal() == 2 -> "third"; case Unit u -> "rest"; }; }
    static String shape(Shape value) { return switch (value) { case Unit.SMALL -> "S"; case Unit u -> "unit"; case Circle c -> "circle"; case Pair p -> "pair"; }; }

    public static void main(String[] args) {
        Object[] values = {null, 10, 3, 2.5, new int[2], new Pair(new Circle(2), Unit.LARGE), new Pair(new Circle(0), null), ""};
        for (Object value : values) Show.value("any", () -> any(value));
        Show.value("text", () -> new Object[] {text(new String("a")), text("€"), text(""), text("b")});
        Show.value("letter", () -> new Object[] {letter('a'), letter('z'), letter('b')});
        Show.value("number", () -> new Object[] {number(-1), number(0), number(1)});
        Show.value("enum", () -> new Object[] {unit(Unit.SMALL), unit(Unit.LARGE), unit(Unit.OTHER)});
        Show.value("qualified constant", () -> new Object[] {shape(Unit.SMALL), shape(Unit.LARGE), shape(new Circle(1))});
        Show.failure("null without a label", () -> shape(null));
    }
}
