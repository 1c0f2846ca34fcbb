import java.io.*;
import java.lang.invoke.*;
import java.nio.charset.Charset;
import java.nio.file.*;
import java.util.*;

// What the JDK has settled before main stays, whatever becomes of the properties.
public class Main {
    public static void main(String[] args) throws Throwable {
        String folder = System.getProperty("user.dir");
        System.setProperty("file.separator", "\\");
        System.getProperties().put("path.separator", ";");
        System.getProperties().putAll(Map.of("line.separator", "|", "user.language", "tr", "user.country", "TR",
                "user.dir", "/elsewhere", "file.encoding", "UTF-16", "java.lang.invoke.MethodHandle.DEBUG_NAMES", "true"));

        System.out.println(File.separator + File.pathSeparator + new File("a", "b") + " " + Path.of("a", "b"));
        System.out.println(new File("").getAbsolutePath().equals(folder) + " " + Path.of("").toAbsolutePath().toString().equals(folder));
        System.out.println(Locale.getDefault() + " " + "title".toUpperCase() + " " + String.format("%.1f%n", 0.5).length());
        System.out.println(Charset.defaultCharset() + " " + new InputStreamReader(System.in).getEncoding());
        System.out.println(MethodHandles.constant(int.class, 1));
        System.out.println(System.getProperty("file.separator") + System.getProperty("user.language", "none"));
    }
}
