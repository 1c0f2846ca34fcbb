import java.io.File;
import java.net.*;

/** JVMS 5.6: a native library belongs to one loader, finds classes through it, and goes with it. */
public class Main {
    static URLClassLoader loader() throws Exception {
        return new URLClassLoader(new URL[] {new File("plugin/").toURI().toURL()});
    }

    static void use(ClassLoader loader) throws Exception {
        ((Runnable) loader.loadClass("Adder").getConstructor().newInstance()).run();
    }

    public static void main(String[] args) throws Exception {
        URLClassLoader first = loader();
        use(first);
        try {
            use(loader());
        } catch (UnsatisfiedLinkError e) {
            System.out.println("taken: " + e.getMessage().contains("another classloader"));
        }
        java.lang.ref.Reference.reachabilityFence(first);
        first = null;
        for (int tries = 0; tries < 100; tries++) {
            System.gc();
            Thread.sleep(50);
            try {
                use(loader());
                return;
            } catch (UnsatisfiedLinkError stillTaken) {
            }
        }
    }
}
