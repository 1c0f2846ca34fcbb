import java.lang.invoke.MethodHandles;

// Agents start in order, and each transformer gets what the one before it gave.
public class Main {
    public static class Word { public static String get() { return "word0"; } }
    static class Cut {}
    static class Renamed {}
    static class Unsound { static int get() { return 1; } }
    static class Last {}
    static class Unseen { static String get() { return "word0"; } }

    static class Own extends ClassLoader {
        Own() { super("own", null); }
        Class<?> define(String name, byte[] file) { return defineClass(name, file, 0, file.length); }
    }

    static Object wordOf(Class<?> type) throws Exception { return type.getMethod("get").invoke(null); }

    public static void main(String[] args) throws Exception {
        byte[] word = Main.class.getResourceAsStream("Main$Word.class").readAllBytes();
        Show.value("system loader", () -> Word.get());
        Show.value("own loader", () -> wordOf(new Own().define("Main$Word", word)));
        Show.value("with no name", () -> wordOf(new Own().define(null, word)));
        Show.value("hidden", () -> wordOf(MethodHandles.lookup().defineHiddenClass(word, true).lookupClass()));
        Show.failure("cut short", () -> Class.forName("Main$Cut"));
        Show.failure("renamed", () -> Class.forName("Main$Renamed"));
        Show.failure("unsound", () -> Class.forName("Main$Unsound"));
        new Last();
        Show.value("after removal", () -> Unseen.get());
    }
}
