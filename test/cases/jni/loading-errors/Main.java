import java.io.File;
import java.net.*;
import java.util.function.Consumer;

/** How System.load and System.loadLibrary find a file, and what they say if they cannot load it. */
public class Main {
    static final String HERE = new File("").getAbsolutePath();

    static void attempt(Consumer<String> load, String name) {
        try {
            load.accept(name);
            System.out.println("loaded");
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage().replace(HERE, "HERE"));
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"absent", "a/b", "0x7f0000", "0x10008", "zip"}) {
            attempt(each -> System.loadLibrary(each), name);
        }
        for (String path : new String[] {"lib0x10008.so", HERE + "/absent.so", HERE + "/inner/../lib0x10008.so", HERE + "/libtext.so"}) {
            attempt(each -> Runtime.getRuntime().load(each), path);
        }
        ClassLoader loader = new URLClassLoader(new URL[] {new File("inner/").toURI().toURL()}) {
            @Override protected String findLibrary(String name) {
                return name.equals("relative") ? "lib.so" : HERE + "/lib" + name.replace("alias", "0x10008") + ".so";
            }
        };
        var constructor = loader.loadClass("Inner").getDeclaredConstructor();
        constructor.setAccessible(true);
        for (String name : new String[] {"relative", "absent", "alias"}) {
            attempt((Consumer<String>) constructor.newInstance(), name);
        }
    }
}

class Inner implements Consumer<String> {
    @Override public void accept(String name) { System.loadLibrary(name); }
}
