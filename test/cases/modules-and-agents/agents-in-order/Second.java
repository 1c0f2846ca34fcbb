import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

class Second {
    public static void premain(String options) { throw new AssertionError("the method with two parameters comes first"); }

    public static void premain(String options, Instrumentation instrumentation) {
        System.out.println("second: \"" + options + '"');
        String from = options.isEmpty() ? "word2" : "word1", to = options.isEmpty() ? "word3" : "word2";
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
                if (loader == null) return null;
                return new String(file, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
            }
        });
    }
}
