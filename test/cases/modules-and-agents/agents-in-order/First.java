import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Arrays;

public class First {
    static class Helper {
        static byte[] replace(byte[] file, String from, String to) {
            return new String(file, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    public static void premain(String options, Instrumentation instrumentation) {
        System.out.println("first: " + options + " on " + Thread.currentThread().getName());
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
                if (!"Main$Word".equals(name)) return null;
                throw new IllegalStateException("this is ignored");
            }
        });
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
                if (loader == null || (name != null && !name.startsWith("Main") && !name.startsWith("First"))) return null;
                Object location = domain.getCodeSource().getLocation();
                System.out.println("  sees " + name + " of " + loader.getName() + ", unnamed " + (module == loader.getUnnamedModule())
                        + ", from classes " + String.valueOf(location).endsWith("/classes/") + ", redefining " + old);
                if ("Main$Cut".equals(name)) return Arrays.copyOf(file, 20);
                if ("Main$Renamed".equals(name)) return Helper.replace(file, "Renamed", "Another");
                if ("Main$Unsound".equals(name)) return Helper.replace(file, "()I", "()F");
                if ("Main$Last".equals(name)) System.out.println("  removed " + instrumentation.removeTransformer(this));
                return Helper.replace(file, "word0", "word1");
            }
        });
    }
}
