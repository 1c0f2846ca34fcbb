import java.io.File;
import java.io.IOException;
import java.util.TreeSet;
import java.util.zip.ZipFile;

/** Does what bench/scan.cpp does by loading each class, without linking it: Subtypes CLASS_PATH TYPE */
public class Subtypes {
    public static void main(String[] args) throws IOException, ClassNotFoundException {
        Class<?> type = Class.forName(args[1]);
        TreeSet<String> found = new TreeSet<>();
        for (String jar : args[0].split(File.pathSeparator)) {
            try (ZipFile zip = new ZipFile(jar)) {
                for (var entries = zip.entries(); entries.hasMoreElements(); ) {
                    String path = entries.nextElement().getName();
                    if (!path.endsWith(".class") || path.startsWith("META-INF/")) continue;
                    String name = path.substring(0, path.lastIndexOf('.')).replace('/', '.');
                    if (isSubtype(name, type)) found.add(name);
                }
            }
        }
        System.out.println(String.join("\n", found));
    }

    private static boolean isSubtype(String name, Class<?> type) {
        try {
            return type.isAssignableFrom(Class.forName(name, false, ClassLoader.getSystemClassLoader()));
        } catch (ClassNotFoundException | LinkageError missingSupertype) {
            return false;
        }
    }
}
