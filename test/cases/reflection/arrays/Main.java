// java.lang.reflect.Array.
import java.lang.reflect.Array;

public class Main {
    public static void main(String[] args) {
        short[] shorts = {-3, 4};
        Number[] numbers = {1, null};
        Show.value("get", () -> new Object[] {Array.get(shorts, 0), Array.getDouble(shorts, 1), Array.get(numbers, 1)});
        Show.value("set", () -> { Array.set(shorts, 0, (byte) -1); Array.setByte(shorts, 1, (byte) 9); Array.set(numbers, 1, 2L); return new Object[] {shorts, numbers}; });
        Show.value("narrowing get", () -> Array.getByte(shorts, 0));
        Show.action("narrowing set", () -> Array.setInt(shorts, 0, 1));
        Show.action("wrong box", () -> Array.set(shorts, 0, 'c'));
        Show.action("null for a primitive", () -> Array.set(shorts, 0, null));
        Show.action("wrong class", () -> Array.set(numbers, 0, "text"));
        Show.value("primitive from references", () -> Array.getInt(numbers, 0));
        Show.value("past the end", () -> Array.get(shorts, 2));
        Show.action("before the start", () -> Array.set(numbers, -1, 1));
        Show.value("no array", () -> Array.getLength("text"));
        Show.failure("null", () -> Array.getLength(null));
        Show.value("new", () -> new Object[] {Array.newInstance(boolean.class, 2), Array.newInstance(long[].class, 2, 1), Array.newInstance(int.class, 0, 5)});
        Show.value("negative", () -> Array.newInstance(int.class, 0, -2));
        Show.value("void", () -> Array.newInstance(void.class, 1));
        Show.value("no dimensions", () -> Array.newInstance(int.class));
        Show.value("too many dimensions", () -> Array.newInstance(int[].class, new int[255]));
    }
}
