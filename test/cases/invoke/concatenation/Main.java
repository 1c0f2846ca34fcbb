// StringConcatFactory: every type of operand, text beyond Latin-1, and the recipe's own tags as text.
public class Main {
    static String escaped(String text) {
        StringBuilder out = new StringBuilder();
        text.chars().forEach(c -> out.append(c >= ' ' && c < 127 ? Character.toString(c) : "<" + Integer.toHexString(c) + ">"));
        return out.toString();
    }

    public static void main(String[] args) {
        byte b = Byte.MIN_VALUE; short s = Short.MIN_VALUE; int i = Integer.MIN_VALUE; long j = Long.MIN_VALUE;
        float f = 1e10f; double d = -0.0; boolean z = true; char latin = 'é', wide = '€';
        String none = null, empty = "", euro = "€";
        Object nullText = new Object() { @Override public String toString() { return null; } };
        Object failing = new Object() { @Override public String toString() { throw new IllegalStateException("no text"); } };
        Show.value("primitives", () -> b + " " + s + " " + i + " " + j + " " + f + " " + d + " " + z);
        Show.value("characters", () -> escaped(latin + "|" + wide + "|" + latin + i));
        Show.value("wide text", () -> escaped("é" + euro + "\ud83d" + empty + "\ude00\u0000"));
        Show.value("stays compact", () -> ("x" + latin).equals("xé") && ("x" + wide).equals("x€"));
        Show.value("nulls", () -> none + nullText + (Object) null + (char[]) null);
        Show.value("tags", () -> escaped("\u0001" + z + "\u0002" + z));
        Show.value("a new object", () -> (euro + empty) != euro);
        Show.value("toString throws", () -> "a" + failing);
    }
}
