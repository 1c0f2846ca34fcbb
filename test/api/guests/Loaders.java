package guest;

import java.io.IOException;
import java.io.InputStream;

/** A loader written in Java, and Java's view of the host's. */
public class Loaders extends ClassLoader {
    private final byte[] classFile;

    public Loaders(ClassLoader parent, byte[] classFile) {
        super("in-java", parent);
        this.classFile = classFile;
    }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!name.equals("t.FromJava")) throw new ClassNotFoundException("no " + name + " here");
        return defineClass(name, classFile, 0, classFile.length);
    }

    public static String tryToLoad(ClassLoader loader, String name) {
        try {
            return Class.forName(name, false, loader).getClassLoader().getName();
        } catch (ClassNotFoundException e) {
            return e + (e.getCause() == null ? "" : " because " + e.getCause().getMessage());
        }
    }

    public static int count(ClassLoader loader, String path) throws IOException {
        return java.util.Collections.list(loader.getResources(path)).size();
    }

    public static String resource(ClassLoader loader, String path) throws IOException {
        try (InputStream in = loader.getResource(path).openStream()) {
            return loader.getResource(path).getProtocol() + " " + new String(in.readAllBytes());
        }
    }
}
