// ObjectMethods: equals, hashCode and toString of records; and what reflection says of records and enums.
import java.lang.reflect.RecordComponent;
import java.util.*;

public class Main {
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, List<Integer> list) {}
    record Empty() {}
    record Pair<T>(T first, T second) {}
    record Noisy(String name) {
        @Override public boolean equals(Object other) { System.out.println("equals " + name); return true; }
        @Override public int hashCode() { throw new IllegalStateException(name); }
        @Override public String toString() { return null; }
    }
    enum Level { LOW, HIGH { @Override int weight() { return 2; } }; int weight() { return 1; } }

    static All all(float f, double d) { return new All(true, (byte) -1, 'é', (short) -2, -3, -4L << 33, f, d, null, List.of(1)); }

    public static void main(String[] args) {
        Show.value("toString", () -> all(1e10f, -0.0).toString().replace('é', 'e') + " " + new Empty() + " " + new Pair<>(new Empty(), null));
        Show.value("hashCode", () -> all(1.5f, 2.5).hashCode() + " " + all(Float.intBitsToFloat(0x7fc00001), Double.NaN).hashCode() + " " + new Empty().hashCode());
        Show.value("NaN equals NaN", () -> all(Float.NaN, Double.NaN).equals(all(Float.intBitsToFloat(0x7fc00001), Double.NaN)));
        Show.value("zeros differ", () -> all(0f, 0.0).equals(all(0f, -0.0)));
        Show.value("other things", () -> new Empty().equals(null) + " " + new Empty().equals("") + " " + new Empty().equals(new Empty()));
        Show.value("null component", () -> new Pair<>(null, "a").equals(new Pair<>("b", "a")) + " " + new Pair<>("b", "a").equals(new Pair<>(null, "a")));
        Show.value("component's equals", () -> new Pair<>(new Noisy("a"), null).equals(new Pair<>(new Noisy("b"), null)));
        Show.value("component throws", () -> new Pair<>(new Noisy("a"), 1).hashCode());
        Show.value("component's text is null", () -> new Pair<>(new Noisy("a"), 1));
        for (RecordComponent component : Pair.class.getRecordComponents()) {
            Show.value(component.getName(), () -> component.getGenericType() + " " + component.getAccessor().invoke(new Pair<>(1, 2)));
        }
        Show.value("isRecord", () -> Empty.class.isRecord() + " " + Record.class.isRecord() + " " + Main.class.getRecordComponents());
        Show.value("constants", () -> new Object[] {Level.class.getEnumConstants(), EnumSet.complementOf(EnumSet.of(Level.LOW)), Level.valueOf("HIGH").weight()});
        Show.value("unknown constant", () -> Level.valueOf("NONE"));
    }
}
