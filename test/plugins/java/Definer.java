import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.net.*;
import java.util.*;

/** A plug-in that defines classes without end. */
public class Definer {
    static final List<Object> KEPT = new ArrayList<>();

    public static class Sample {}

    static byte[] sample() throws Exception {
        try (InputStream in = Definer.class.getResourceAsStream("Definer$Sample.class")) {
            return in.readAllBytes();
        }
    }

    static Object defineOne(String how, byte[] file) throws Exception {
        return switch (how) {
            case "loader" -> new Pantry.OpenLoader().define(file);
            case "library" -> Pantry.newLoader().define(file);
            case "hidden" -> MethodHandles.lookup().defineHiddenClass(file, false).lookupClass();
            default -> Proxy.newProxyInstance(
                    new URLClassLoader(new URL[0], null), new Class<?>[] {Runnable.class}, (a, b, c) -> null);
        };
    }

    /** Gives the message of the OutOfMemoryError, or "done". */
    public static String define(String how, int count, boolean keeps) throws Exception {
        byte[] file = sample();
        try {
            for (int i = 0; i < count; i++) {
                Object made = defineOne(how, file);
                if (keeps) KEPT.add(made);
            }
            return "done";
        } catch (OutOfMemoryError error) {
            return error.getMessage();
        }
    }

    public static void letGo() {
        KEPT.clear();
    }

    public static void cacheSoftly() {
        Pantry.cache(new ArrayList<>(List.of(new Sample())));
    }
}
