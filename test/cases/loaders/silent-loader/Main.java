// JVMS 5.3.2: a loader that answers with null, or with a class of another name, has not found the class. It threw
// nothing, so the NoClassDefFoundError has no cause.
import java.io.InputStream;

public class Main {
    static class Needed { }

    public static class User implements Runnable {
        public void run() { Needed.class.getName(); }
    }

    interface Answer { Class<?> get() throws ClassNotFoundException; }

    static void useWith(Answer answer) throws Exception {
        byte[] bytes;
        try (InputStream in = Main.class.getResourceAsStream("Main$User.class")) {
            bytes = in.readAllBytes();
        }
        Class<?> user = new ClassLoader(null) {
            Class<?> define() { return defineClass("Main$User", bytes, 0, bytes.length); }

            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                return name.equals("Main$Needed") ? answer.get() : super.loadClass(name);
            }
        }.define();
        ((Runnable) user.getConstructor().newInstance()).run();
    }

    public static void main(String[] args) {
        Show.action("null", () -> useWith(() -> null));
        Show.action("another class", () -> useWith(() -> String.class));
        Show.action("an exception", () -> useWith(() -> { throw new ClassNotFoundException("not here"); }));
    }
}
