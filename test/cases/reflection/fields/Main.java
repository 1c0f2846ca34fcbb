// Field.get and Field.set: conversions, final fields and wrong receivers.
import java.lang.reflect.Field;

public class Main {
    static class Holder {
        static final String CONSTANT = new String("fixed");
        static long total = 5;
        private final int id = Integer.parseInt("1");
        byte small = -2;
        char letter = 'a';
        volatile double ratio = 0.5;
        boolean flag;
        Number number;
    }
    record Point(int x) {}

    static Field field(String name) throws Exception { return Holder.class.getDeclaredField(name); }
    static Field opened(Field field) { field.setAccessible(true); return field; }

    public static void main(String[] args) throws Exception {
        Holder holder = new Holder();
        for (Field field : Holder.class.getDeclaredFields()) Show.value(field.getName(), () -> field.get(holder));
        Show.value("widened", () -> field("small").getLong(holder) + " " + field("letter").getFloat(holder));
        Show.value("narrowed", () -> field("total").getInt(null));
        Show.value("reference as int", () -> field("number").getInt(holder));
        Show.value("set widens", () -> { field("ratio").set(holder, 'b'); field("total").setShort(null, (short) -9); return holder.ratio + " " + Holder.total; });
        Show.value("set boolean", () -> { field("flag").set(holder, true); return holder.flag; });
        Show.action("set narrows", () -> field("small").setInt(holder, 3));
        Show.action("set wrong box", () -> field("letter").set(holder, 3));
        Show.action("set null", () -> field("flag").set(holder, null));
        Show.action("set wrong class", () -> field("number").set(holder, "text"));
        Show.action("set on wrong receiver", () -> field("number").set("text", 1));
        Show.failure("get on wrong receiver", () -> field("small").get("text"));
        Show.failure("no receiver", () -> field("small").get(null));
        Show.action("final", () -> field("id").setInt(holder, 2));
        Show.value("final, opened", () -> { opened(field("id")).set(holder, 2); return holder.id; });
        Show.action("static final, opened", () -> opened(field("CONSTANT")).set(null, "other"));
        Show.action("of a record, opened", () -> opened(Point.class.getDeclaredField("x")).set(new Point(1), 2));
        Show.failure("closed module", () -> opened(String.class.getDeclaredField("value")));
        Show.failure("private", () -> String.class.getDeclaredField("value").get("text"));
        Show.value("filled at start-up", () -> System.class.getField("out").get(null) == System.out);
    }
}
