import java.io.*;
import java.nio.charset.Charset;
import java.nio.file.*;
import java.util.*;

// A program that has thrown the properties away can still use what HotSpot has started before main.
public class Main {
    interface Step { Object run() throws Throwable; }

    static void show(String what, Step step) {
        try {
            System.out.println(what + ": " + step.run());
        } catch (Throwable e) {
            System.out.println(what + ": " + e);
        }
    }

    public static void main(String[] args) {
        Properties few = new Properties();
        // HotSpot reads this one before main only if the class path has a jar.
        few.put("sun.jnu.encoding", "UTF-8");
        System.setProperties(few);
        show("charset", Charset::defaultCharset);
        show("locale", Locale::getDefault);
        show("file", () -> new File("classes", "Main.class").isFile() + File.pathSeparator);
        show("path", () -> Files.isDirectory(Path.of("classes")));
        show("code source", () -> Main.class.getProtectionDomain().getCodeSource().getLocation().getProtocol());
        show("layer", () -> ModuleLayer.boot().findModule("java.sql"));
        show("thread", () -> new Thread().getContextClassLoader().getName());
        show("properties", () -> System.getProperties().size());
        System.setProperties(null);
        show("restored", () -> System.getProperty("user.country"));
    }
}
