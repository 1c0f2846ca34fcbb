// A class that only a soft reference holds stays while that reference is in use, however many loaders come and go.
import java.lang.ref.SoftReference;

public class Main extends ClassLoader {
    static byte[] garbage;

    Class<?> define(byte[] file) { return defineClass(null, file, 0, file.length); }

    public static void main(String[] args) throws Exception {
        byte[] file = getSystemResourceAsStream("Main.class").readAllBytes();
        SoftReference<Class<?>> kept = new SoftReference<>(new Main().define(file));
        for (int round = 0; round < 12_000 && kept.get() != null; round++) {
            new Main().define(file);
            garbage = new byte[2000];
        }
        System.out.println(kept.get());
    }
}
