import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.concurrent.Callable;

// The classes that Java code defines in the system loader, and those of its class path, agree on a package's signers.
public class Main {
    static byte[] fileOf(String name) throws Exception {
        return Files.readAllBytes(Path.of("loose", name.replace('.', '/') + ".class"));
    }

    static Class<?> define(String name, ProtectionDomain domain) throws Exception {
        Method define = ClassLoader.class.getDeclaredMethod(
                "defineClass", String.class, byte[].class, int.class, int.class, ProtectionDomain.class);
        define.setAccessible(true);
        byte[] file = fileOf(name);
        return (Class<?>) define.invoke(Main.class.getClassLoader(), name, file, 0, file.length, domain);
    }

    static void show(String label, Callable<Class<?>> step) throws Exception {
        try {
            Class<?> type = step.call();
            System.out.println(label + ": " + (type.getSigners() == null ? "no signers" : "signed") + ", "
                    + (type.getProtectionDomain() == lib.Part.class.getProtectionDomain() ? "the jar's" : "another") + " domain");
        } catch (InvocationTargetException | SecurityException error) {
            System.out.println(label + ": " + (error.getCause() == null ? error : error.getCause()));
        }
    }

    public static void main(String[] args) throws Exception {
        show("lambda", () -> lib.Part.lambda().getClass());
        show("lookup", () -> lib.Part.define(fileOf("lib.Beside")));
        show("proxy", () -> lib.Part.proxy().getClass());
        show("unsigned after signed", () -> define("lib.Plain", null));
        show("signed after signed", () -> define("lib.Vouched", lib.Part.class.getProtectionDomain()));
        show("unsigned first", () -> define("other.First", null));
        show("signed after unsigned", () -> Class.forName("other.Signed"));
    }
}
